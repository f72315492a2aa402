// The page of a review: one game at a time, out of those that the file holds.

const games = pageData("games");
const replay = new Replay(byId("replay"), (step) => openGame(askedGame() + step));
const askedGame = () => +(address().get("game") ?? 1), missing = html("p", { class: "card empty" });
const chooser = dropdown({ class: "chooser", "aria-label": "Game" }, () => openGame(+chooser.value),
  games.map(({ players, result }, index) => html("option", { value: index + 1 }, `${index + 1}. ${players.join(" vs ")}, ${resultText(result)}`)));

function openGame(number) {
  if (games[number - 1]) location.hash = `game=${number}`;
}

function nodesOf(game) {
  const nodes = [];
  for (const notes of game.nodes) {
    nodes.push(nodes.length ? new MoveNode(nodes[notes.parent], notes) : MoveNode.root(game.variant, game.sfen, notes));
  }
  for (const fault of game.faults) nodes[fault.node].blame(fault);
  return nodes;
}

function turningPoints(game, index) {
  const found = game.faults.length ? nodesOf(game).filter((node) => node.fault?.is_turning_point) : [];
  return found.map((node) => {
    const href = `#game=${index + 1}&ply=${node.ply}`;
    // The address may lag behind the board, and then the link alone would change nothing.
    const onclick = () => { history.replaceState(null, "", href); followAddress(); byId("replay").scrollIntoView(); };
    return html("p", {}, games.length > 1 && `Game ${index + 1}. `, `The ${SIDE_NAMES[node.side]}'s turning point: `,
      html("a", { href, onclick }, `${node.parent.position.number}. ${node.move}${node.judgement.mark}`),
      ` (${scoreText(node)}). ${node.fault.sentence} Better was ${node.fault.better}.`);
  });
}

function followAddress() {
  const asked = address(), number = askedGame(), game = games[number - 1];
  chooser.value = number;
  missing.hidden = !!game;
  byId("replay").hidden = !game;
  if (!game) return fill(missing, `This page has no game ${asked.get("game")}. `, html("a", { href: "#game=1" }, "Open the first."));
  const nodes = nodesOf(game);
  replay.open({ ...game, number, root: nodes[0], reviewed: true, others: games.length > 1 }, Replay.find(nodes[0], asked));
}

if (games.length > 1) byId("replay").before(chooser);
byId("replay").before(missing);
const turns = games.flatMap(turningPoints);
if (turns.length) byId("replay").after(html("section", { class: "card summary" }, html("h2", {}, "Summary"), turns));
window.onhashchange = followAddress;
followAddress();
