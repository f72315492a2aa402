// The page of a review or a book: one game at a time, out of those that the file holds.

const games = pageData("games");
const replay = new Replay(byId("replay"), (step) => openGame(replay.game.number + step));
const chooser = html("select", { class: "chooser", "aria-label": "Game", onchange: () => openGame(+chooser.value) },
  games.map(({ players, result }, index) => html("option", { value: index + 1 }, `${index + 1}. ${players.join(" vs ")}, ${resultText(result)}`)));

function openGame(number) {
  if (games[number - 1]) location.hash = `game=${number}`;
}

function followAddress() {
  const asked = address(), number = games[asked.get("game") - 1] ? +asked.get("game") : 1, game = games[number - 1];
  const nodes = [];
  for (const notes of game.nodes) {
    nodes.push(nodes.length ? new MoveNode(nodes[notes.parent], notes) : MoveNode.root(game.variant, game.sfen, notes));
  }
  chooser.value = number;
  replay.open({ ...game, number, root: nodes[0], reviewed: true, others: games.length > 1 }, Replay.find(nodes[0], asked));
}

if (games.length > 1) byId("replay").before(chooser);
window.onhashchange = followAddress;
followAddress();
