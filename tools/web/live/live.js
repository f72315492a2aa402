// The live page: it keeps the server's newest events, and draws from them.

const RESULT_MILLISECONDS = 2500, OVERDUE_MILLISECONDS = 6000;
const state = { connected: false, closed: false, skew: 0, run: null, results: null, games: new Map() };
const cards = [];
const serverTime = () => Date.now() / 1000 + state.skew;

async function getJson(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

// Finished games. Their list is fetched only while it is looked at.

const gamePath = (number, suffix) => `games/game-${number}.${suffix}`;

function unanswered(number) {
  if (stateName() === "Finished") return `The server has stopped. In the match's folder, ${number ? `report.html#game=${number} has this game` : "report.html has the games"}.`;
  return state.closed ? SERVER_ENDED.Stopped : STATES.Reconnecting;
}

const archive = new Archive((number) => getJson(gamePath(number, "json")), ({ number }) => ({ pgn: gamePath(number, "pgn"), kif: gamePath(number, "kif") }), unanswered);
let listing = Promise.resolve(), listedEdition;

function updateArchive(navigated) {
  const update = async () => {
    if (!state.results || byId("games-view").hidden) return;
    const { edition, recorded } = state.results, isNew = edition !== listedEdition;
    if (isNew || recorded > archive.rows.length) {
      const rows = await getJson(`games/from-${isNew ? 1 : archive.rows.length + 1}`);
      listedEdition = edition;
      if (isNew) archive.replace(rows);
      else archive.add(rows);
    }
    if (navigated || isNew || !archive.message.hidden) await archive.followAddress();
  };
  listing = listing.then(update).catch(() => archive.say(unanswered(address().get("game"))));
}

// Games in progress. A new game takes the place of one that has ended, so that nothing jumps.

function showCards() {
  const ids = state.run?.games ?? [], now = Date.now(), isShown = !byId("live-view").hidden;
  const isOver = (card) => !!card.game.result || !ids.includes(card.game.id);
  // The result comes a little after the game has left the runner's list, or never if the runner was stopped.
  const isFree = (card) => (card.game.result ? now - card.shownAt > RESULT_MILLISECONDS : isOver(card) && now - card.seen > OVERDUE_MILLISECONDS);
  for (const card of cards) {
    if (isShown) card.show(state.games.get(card.game.id) ?? card.game);
    if (!isOver(card)) card.seen = now;
  }
  const playing = ids.map((id) => state.games.get(id)).filter((game) => game && !game.result);
  for (const game of isShown ? playing.filter((each) => !cards.some((card) => card.game.id === each.id)) : []) {
    let card = cards.find(isFree);
    if (!card && cards.length >= ids.length) break;
    if (!card) cards.push((card = new GameCard()));
    if (!card.element.isConnected) byId("playing").append(card.element);
    card.show(game);
    card.seen = now;
  }
  for (const card of [...cards]) {
    card.showClocks(state.connected && !isOver(card) ? serverTime() : null);
    card.element.classList.toggle("abandoned", !card.game.result && !state.run);
    if (!isFree(card) || (state.run && cards.length === 1)) continue;
    card.element.remove();
    cards.splice(cards.indexOf(card), 1);
  }
  byId("idle").hidden = cards.length > 0;
}

function durationText(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${5 * Math.ceil(seconds / 5)} s`;
  if (minutes > 48 * 60) return `${count(Math.round(minutes / (24 * 60)))} days`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const STATES = {
  Live: "The next game is about to begin.",
  Waiting: "The match has not begun.",
  Starting: "The match is starting its engines and choosing an opening.",
  Stopped: "The match is not running. This page follows it when it is resumed.",
  Finished: "The match is over. Its results and games are in the other tabs.",
  Reconnecting: "The server does not answer. This page keeps trying.",
};
const SERVER_ENDED = {
  Finished: "The match is over, and the server has stopped. The games are in the match's report.html.",
  Stopped: "The match was stopped, and its server with it. To see its games so far, run yokai watch on its folder.",
};

function stateName() {
  const { connected, closed, run, results } = state;
  if (results?.finished && !run) return "Finished";
  if (!connected) return closed ? "Stopped" : "Reconnecting";
  return run ? (run.starting ? "Starting" : "Live") : results ? "Stopped" : "Waiting";
}

/** By the pace up to the last result, so that it does not grow while no game ends. */
function secondsLeft(total) {
  const { run, results } = state, played = results.games - run.resumed;
  if (played <= 0 || results.time <= run.began) return 0;
  const pace = (results.time - run.began) / played;
  return pace * (total - results.games) - Math.min(serverTime() - results.time, pace / 2);
}

function showStatus() {
  const { connected, run, results } = state, games = results?.games ?? 0, total = Math.max(games, run?.total || (results?.total ?? 0));
  const name = stateName(), finished = name === "Finished", capped = results?.sprt ? "at most " : "";
  byId("state").className = `state ${name.toLowerCase()}`;
  setText(byId("state"), name);
  setText(byId("idle"), (!connected && SERVER_ENDED[name]) || STATES[name]);
  setText(byId("played"), !results ? "" : `${count(games)}${finished ? "" : ` of ${capped}${count(total)}`} games`);
  byId("progress").value = finished ? 1 : games / (total || 1);
  const left = name === "Live" && results ? secondsLeft(total) : 0;
  setText(byId("time-left"), left > 0 ? `${capped || "about "}${durationText(left)} left` : "");
}

function showList(id, items) {
  fill(byId(id), items).parentElement.hidden = !items.length;
}

const listeners = {
  time(now) {
    state.skew = now - Date.now() / 1000;
    Object.assign(state, { connected: true, closed: false });
  },
  closed() {
    Object.assign(state, { connected: false, closed: true });
    listeners.run(null); // A runner that was killed still seems to be at work.
  },
  game(game) {
    state.games.set(game.id, game);
  },
  run(run) {
    state.run = run;
    for (const id of state.games.keys()) if (!run?.games.includes(id) && !cards.some((card) => card.game.id === id)) state.games.delete(id);
    showList("upcoming", (run?.upcoming ?? []).map(({ stage, round, first, second }) => html("li", {}, html("div", {},
      pairOf([first, second]),
      html("small", {}, stage && `${stage} · `, `round ${round}`)))));
  },
  results(results) {
    state.results = results;
    document.title = document.querySelector("h1").textContent = results.title;
    byId("subtitle").textContent = results.subtitle;
    // The server has escaped every name in it.
    byId("results-view").innerHTML = results.sections;
    const copies = (selector) => [...byId("results-view").querySelectorAll(selector)].map((card) => card.cloneNode(true));
    fill(byId("beside"), copies(".beside"));
    fill(byId("headlines"), copies(".headline"));
    const before = results.recorded - results.latest.length;
    showList("latest", results.latest.map((row, index) => archive.item(readRow(JSON.parse(row), before + index + 1))).reverse());
    updateArchive(false);
  },
};

let frame;

function draw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    showCards();
    showStatus();
  });
}

onKey((key) => {
  if (key === "f" && !byId("live-view").hidden) cards.forEach((card) => card.board.flip());
});
followViews("live", () => updateArchive(true));
setInterval(draw, 100);
listen(Object.keys(listeners), (name, data) => {
  listeners[name](data);
  draw();
}, () => (state.connected = false));
