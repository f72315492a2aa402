"use strict";
// Names and other text from the record reach the page only through textContent.
const byId = (id) => document.getElementById(id);
const shared = JSON.parse(byId("shared").textContent);
const games = byId("records").textContent.split("\n").filter(Boolean)
  .map((line, index) => ({ ...JSON.parse(line), number: index + 1 }));
const PAGE = 10;
const GRAPH = { left: 50, width: 540, middle: 100, reach: 90 };
const view = { listed: games, offset: 0, game: null, positions: [], ply: 0 };

const movesOf = (game) => game.moves.split(" ").filter(Boolean);
const owned = (letter, side) => (side ? letter.toLowerCase() : letter.toUpperCase());

function html(tag, text, parent) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function svg(tag, attributes, parent, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

// Positions. The referee has checked every move, so none is checked here.

function readSfen(sfen) {
  const [board, turn, held, number] = sfen.split(" ");
  const cells = board.match(/\d|\+?[a-z]/gi).flatMap((x) => (/\d/.test(x) ? Array(+x).fill("") : [x]));
  const reserves = {};
  for (const [, count, letter] of held.matchAll(/(\d*)([a-z])/gi)) reserves[letter] = +count || 1;
  return { cells, reserves, turn: +(turn === "w"), number: +number, moved: [] };
}

function writeSfen({ cells, reserves, turn, number }) {
  const rows = Array.from({ length: shared.ranks }, (_, row) =>
    cells.slice(row * shared.files, (row + 1) * shared.files).map((cell) => cell || ".").join(""));
  const held = [0, 1].flatMap((side) => shared.reserve.map((letter) => owned(letter, side)))
    .filter((piece) => reserves[piece])
    .map((piece) => (reserves[piece] > 1 ? reserves[piece] : "") + piece);
  const board = rows.join("/").replace(/\.+/g, (run) => run.length);
  return `${board} ${"bw"[turn]} ${held.join("") || "-"} ${number}`;
}

function afterMove(position, move) {
  const { turn } = position, cells = [...position.cells], reserves = { ...position.reserves };
  const [from, to] = [0, 2].map((at) => shared.squares.indexOf(move.slice(at, at + 2)));
  if (move[1] === "*") {
    cells[to] = owned(move[0], turn);
    reserves[cells[to]] -= 1;
  } else {
    const captured = owned(cells[to].replace("+", ""), turn);
    if (captured) reserves[captured] = (reserves[captured] || 0) + 1;
    cells[to] = (move.endsWith("+") ? "+" : "") + cells[from];
    cells[from] = "";
  }
  return { cells, reserves, turn: 1 - turn, number: position.number + 1, moved: [from, to] };
}

// Drawing.

function drawBoard({ cells, reserves, moved }) {
  const { files, ranks, size, zone } = shared, board = byId("board");
  const top = 1.15 * size, bottom = top + ranks * size;
  const place = (piece, x, y, scale) => {
    const transform = `translate(${x} ${y}) scale(${scale})`;
    svg("g", { transform }, board).innerHTML = shared.pieces[piece] ?? "";
  };
  board.replaceChildren();
  board.setAttribute("viewBox", `-1 0 ${(files + 0.35) * size} ${bottom + 0.9 * size}`);
  cells.forEach((piece, square) => {
    const row = Math.floor(square / files), column = square % files;
    const x = column * size, y = top + row * size, [file, rank] = shared.squares[square];
    const style = moved.includes(square) ? "moved" : Math.min(row, ranks - 1 - row) < zone ? "zone" : "";
    svg("rect", { x, y, width: size, height: size, class: style }, board);
    if (piece) place(piece, x, y, 1);
    if (row === 0) svg("text", { x: x + size / 2, y: y - 8 }, board, file);
    if (column === files - 1) svg("text", { x: x + 1.17 * size, y: y + 0.57 * size }, board, rank);
  });
  [bottom + 0.1 * size, 0].forEach((y, side) => {
    const held = shared.reserve.map((letter) => owned(letter, side)).filter((piece) => reserves[piece]);
    held.forEach((piece, index) => {
      const x = index * 1.1 * size;
      place(piece, x, y, 0.75);
      if (reserves[piece] > 1) svg("text", { x: x + 0.9 * size, y: y + 0.5 * size }, board, `×${reserves[piece]}`);
    });
  });
}

// A mate is stored as [plies]. Large scores are squeezed, so that small ones stay visible.
const height = (score) => (Array.isArray(score) ? (score[0] > 0 ? 1 : -1) : 0.95 * Math.tanh(score / 800));
const scoreText = (score) => (!Array.isArray(score) ? `score ${score > 0 ? "+" : ""}${score}`
  : `${score[0] > 0 ? "wins" : "loses"} in ${Math.abs(score[0])} plies`);

function drawGraph() {
  const { game, positions, ply } = view, graph = byId("graph");
  const x = (at) => GRAPH.left + (GRAPH.width * at) / Math.max(1, positions.length - 1);
  const y = (value) => GRAPH.middle - GRAPH.reach * value;
  graph.replaceChildren();
  for (const [level, label] of [[[1], "mate"], [400, "+400"], [0, "0"], [-400, "-400"], [[-1], "mate"]]) {
    const at = y(height(level));
    svg("line", { class: "axis", x1: GRAPH.left, x2: GRAPH.left + GRAPH.width, y1: at, y2: at }, graph);
    svg("text", { x: GRAPH.left - 6, y: at + 4, "text-anchor": "end" }, graph, label);
  }
  for (const side of [0, 1]) {
    const points = game.scores.flatMap((score, index) => (score === null || positions[index].turn !== side
      ? [] : [`${x(index + 1)},${y(height(score) * (side ? -1 : 1))}`]));
    svg("polyline", { class: `side${side}`, points: points.join(" ") }, graph);
  }
  svg("line", { class: "cursor", x1: x(ply), x2: x(ply), y1: 0, y2: 2 * GRAPH.middle }, graph);
}

function moveText(game, index) {
  if (index < 0) return "Start position";
  const [score, depth, time] = [game.scores, game.depths, game.ms].map((list) => list[index] ?? null);
  const notes = [index < game.book && "opening", score !== null && scoreText(score),
    depth !== null && `depth ${depth}`, time !== null && `${time} ms`];
  return [`${index + 1}. ${movesOf(game)[index]}`, ...notes.filter(Boolean)].join(", ");
}

function showPly(ply) {
  if (!view.game) return;
  view.ply = Math.max(0, Math.min(ply, view.positions.length - 1));
  drawBoard(view.positions[view.ply]);
  drawGraph();
  byId("move-info").textContent = moveText(view.game, view.ply - 1);
  byId("sfen").textContent = writeSfen(view.positions[view.ply]);
  const moves = byId("moves");
  [...moves.children].forEach((button, index) => button.classList.toggle("current", index + 1 === view.ply));
  moves.scrollTop = (moves.querySelector(".current")?.offsetTop ?? 0) - moves.clientHeight / 2;
}

function showGame(game, ply) {
  if (!game) return;
  view.game = game;
  view.positions = [readSfen(game.sfen)];
  byId("moves").replaceChildren();
  movesOf(game).forEach((move, index) => {
    view.positions.push(afterMove(view.positions[index], move));
    const button = html("button", `${index + 1}. ${move}`, byId("moves"));
    button.classList.toggle("book", index < game.book);
    button.onclick = () => showPly(index + 1);
  });
  byId("replay").hidden = false;
  byId("number").value = game.number;
  byId("bottom-player").textContent = `First player: ${shared.names[game.players[0]]}`;
  byId("top-player").textContent = `Second player: ${shared.names[game.players[1]]}`;
  const detail = game.detail && ` (${game.detail})`;
  byId("verdict").textContent = `Game ${game.number}: ${game.result}, ${game.reason}${detail}`;
  showPly(ply ?? game.book);
  showList(view.offset);
}

function showList(offset) {
  view.offset = offset;
  const shown = view.listed.slice(offset, offset + PAGE);
  byId("list").replaceChildren();
  for (const game of shown) {
    const row = html("tr", "", byId("list")), names = game.players.map((index) => shared.names[index]);
    for (const cell of [game.number, game.round, ...names, game.result, game.reason, movesOf(game).length]) {
      html("td", cell, row);
    }
    row.classList.toggle("current", game === view.game);
    row.onclick = () => showGame(game);
  }
  byId("range").textContent = shown.length ? `${offset + 1}–${offset + shown.length} of ${view.listed.length}` : "none";
  byId("earlier").disabled = offset === 0;
  byId("later").disabled = offset + PAGE >= view.listed.length;
}

function applyFilters() {
  const engine = byId("engine-filter").value, reason = byId("reason-filter").value;
  view.listed = games.filter((game) => (!engine || game.players.includes(+engine)) && (!reason || game.reason === reason));
  showList(0);
  showGame(view.listed[0]);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  showGame(games[asked.get("game") - 1] ?? games[0], asked.has("ply") ? +asked.get("ply") || 0 : undefined);
}

shared.names.forEach((name, index) => (html("option", name, byId("engine-filter")).value = index));
new Set(games.map((game) => game.reason)).forEach((reason) => html("option", reason, byId("reason-filter")));
byId("engine-filter").onchange = byId("reason-filter").onchange = applyFilters;
byId("earlier").onclick = () => showList(view.offset - PAGE);
byId("later").onclick = () => showList(view.offset + PAGE);
byId("number").onchange = (event) => showGame(games[event.target.value - 1]);
byId("start").onclick = () => showPly(0);
byId("back").onclick = () => showPly(view.ply - 1);
byId("forward").onclick = () => showPly(view.ply + 1);
byId("end").onclick = () => showPly(Infinity);
byId("graph").onclick = (event) => {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("graph").getScreenCTM().inverse());
  showPly(Math.round(((point.x - GRAPH.left) / GRAPH.width) * (view.positions.length - 1)));
};
document.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.altKey && !event.target.matches("input, select")) showPly(view.ply + step);
};
window.onhashchange = followAddress;
showList(0);
followAddress();
