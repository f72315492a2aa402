// The live page: it keeps the server's newest events, and draws from them.

const RETRY_MILLISECONDS = 1000, SILENCE_MILLISECONDS = 30000, LINGER_MILLISECONDS = 3000;
const state = { connected: false, skew: 0, run: null, results: null, games: new Map() };
const cards = [];
const serverTime = () => Date.now() / 1000 + state.skew;

async function getJson(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

// Finished games. Their list is fetched only while it is looked at.

const gamePath = (number, suffix) => `games/game-${number}.${suffix}`;
const archive = new Archive((number) => getJson(gamePath(number, "json")), (number) => ({ PGN: gamePath(number, "pgn"), KIF: gamePath(number, "kif") }));
let listing = Promise.resolve(), listedEdition;

function updateArchive(navigated) {
  const update = async () => {
    if (!state.results || byId("games-view").hidden) return;
    const { edition, games } = state.results, isNew = edition !== listedEdition;
    if (isNew || games > archive.rows.length) {
      const rows = await getJson(`games/from-${isNew ? 1 : archive.rows.length + 1}`);
      if (isNew) Object.assign(archive, { rows: [], shown: null });
      listedEdition = edition;
      archive.add(rows);
    }
    if (navigated || isNew || !archive.message.hidden) await archive.followAddress();
  };
  listing = listing.then(update).catch(() => archive.say("The server does not answer."));
}

// Games in progress. A new game takes the place of one that has ended, so that nothing jumps.

function showCards() {
  const ids = state.run?.games ?? [], isOver = (card) => !ids.includes(card.game.id);
  if (!byId("live-view").hidden) {
    for (const game of ids.map((id) => state.games.get(id)).filter(Boolean)) {
      let card = cards.find((each) => each.game.id === game.id) ?? cards.find(isOver);
      if (!card) cards.push((card = new GameCard()));
      if (!card.element.isConnected) byId("playing").append(card.element);
      card.show(game);
      card.seen = Date.now();
    }
  }
  for (const card of [...cards]) {
    card.showClocks(state.connected && !isOver(card) ? serverTime() : null);
    card.element.classList.toggle("over", isOver(card));
    if (!isOver(card) || Date.now() - card.seen < LINGER_MILLISECONDS) continue;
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
  Stopped: "The match is not running. This page follows it when it is resumed.",
  Finished: "The match is over. Its results and games are in the other tabs.",
  Reconnecting: "The server does not answer. This page keeps trying.",
};
const SERVER_ENDED = "The match is over, and the server has stopped. The games are in the match's report.html.";

function showStatus() {
  const { connected, run, results } = state, games = results?.games ?? 0, total = Math.max(games, run?.total ?? results?.total ?? 0);
  const finished = results && !run && (results.decided || (games > 0 && games >= total));
  const name = finished ? "Finished" : !connected ? "Reconnecting" : run ? "Live" : results ? "Stopped" : "Waiting";
  byId("state").className = `state ${name.toLowerCase()}`;
  setText(byId("state"), name);
  setText(byId("idle"), finished && !connected ? SERVER_ENDED : STATES[name]);
  const capped = results?.sprt ? "at most " : "", played = run ? games - run.resumed : 0;
  setText(byId("played"), !results ? "" : finished ? `${count(games)} games` : `${count(games)} of ${capped}${count(total)} games`);
  byId("progress").value = finished ? 1 : games / (total || 1);
  const left = played > 0 && ((serverTime() - run.began) / played) * (total - games);
  setText(byId("time-left"), left > 0 ? `${capped || "about "}${durationText(left)} left` : "");
}

function showList(id, items) {
  fill(byId(id), items).parentElement.hidden = !items.length;
}

const listeners = {
  time(now) {
    state.skew = now - Date.now() / 1000;
    state.connected = true;
  },
  game(game) {
    state.games.set(game.id, game);
  },
  run(run) {
    state.run = run;
    for (const id of state.games.keys()) if (!run?.games.includes(id)) state.games.delete(id);
    showList("upcoming", (run?.upcoming ?? []).map(({ stage, round, first, second }) => html("li", {}, html("div", {},
      html("span", { class: "pair" }, html("span", { class: "name" }, first), html("small", {}, "vs"), html("span", { class: "name" }, second)),
      html("small", {}, stage && `${stage} · `, `round ${round}`)))));
  },
  results(results) {
    state.results = results;
    document.title = document.querySelector("h1").textContent = results.title;
    byId("subtitle").textContent = results.subtitle;
    // The server has escaped every name in it.
    keepingScroll(byId("results-view"), (view) => (view.innerHTML = results.sections));
    keepingScroll(byId("beside"), (beside) => fill(beside, [...byId("results-view").querySelectorAll(".beside")].map((card) => card.cloneNode(true))));
    const before = results.games - results.latest.length;
    showList("latest", results.latest.map((row, index) => archive.item(readRow(JSON.parse(row), before + index + 1))).reverse());
    updateArchive(false);
  },
};

/** So that a wide table does not spring back under its reader after each game. */
function keepingScroll(element, redraw) {
  const offsets = [...element.querySelectorAll(".wide")].map((table) => table.scrollLeft);
  redraw(element);
  element.querySelectorAll(".wide").forEach((table, index) => offsets[index] && (table.scrollLeft = offsets[index]));
}

let source, retry, frame;

function draw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    showCards();
    showStatus();
  });
}

// EventSource gives up after some failures and misses a dead line, so we reconnect ourselves.
// A hidden page lets go, since a browser has only six connections for each server.
function connect() {
  const retryIn = (milliseconds) => {
    clearTimeout(retry);
    retry = setTimeout(() => {
      state.connected = false;
      connect();
    }, milliseconds);
  };
  source?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  retryIn(SILENCE_MILLISECONDS);
  source = new EventSource("events");
  source.onerror = () => {
    source.close();
    state.connected = false;
    retryIn(RETRY_MILLISECONDS);
  };
  for (const [name, listener] of Object.entries(listeners)) {
    source.addEventListener(name, (event) => {
      retryIn(SILENCE_MILLISECONDS);
      listener(JSON.parse(event.data));
      draw();
    });
  }
}

onKey((key) => {
  if (key === "f" && !byId("live-view").hidden) cards.forEach((card) => card.flip());
});
followViews("live", () => updateArchive(true));
document.onvisibilitychange = connect;
setInterval(draw, 100);
connect();
