// Positions, and a game as a tree of moves. Python has checked every move, so none is checked here.
// A side is 0 or 1, and a piece is its letters in SFEN.

const VARIANTS = pageData("variants");
const SIDE_NAMES = ["first player", "second player"];
const sideOf = (piece) => +(piece !== piece.toUpperCase());
const owned = (letter, side) => (side ? letter.toLowerCase() : letter.toUpperCase());

class Position {
  static fromSfen(variant, sfen) {
    const [board, turn, held, number] = sfen.split(" ");
    const cells = board.match(/\d|\+?[a-z]/gi).flatMap((x) => (/\d/.test(x) ? Array(+x).fill("") : [x]));
    const reserves = {};
    for (const [, number, letter] of held.matchAll(/(\d*)([a-z])/gi)) reserves[letter] = +number || 1;
    return Object.assign(new Position(), { variant, cells, reserves, turn: +(turn === "w"), number: +number });
  }

  kind(piece) {
    return this.variant.pieces[piece.toUpperCase()];
  }

  /** A USI move's squares and piece. A drop comes from -1. */
  read(move) {
    const [from, to] = [0, 2].map((at) => this.variant.squares.indexOf(move.slice(at, at + 2)));
    return { from, to, piece: from < 0 ? owned(move[0], this.turn) : this.cells[from] };
  }

  after(move) {
    const { variant, turn } = this, cells = [...this.cells], reserves = { ...this.reserves };
    const { from, to, piece } = this.read(move), captured = owned(cells[to].replace("+", ""), turn);
    if (captured) reserves[captured] = (reserves[captured] ?? 0) + 1;
    if (from < 0) reserves[piece] -= 1;
    else cells[from] = "";
    cells[to] = (move.endsWith("+") ? "+" : "") + piece;
    return Object.assign(new Position(), { variant, cells, reserves, turn: 1 - turn, number: this.number + 1, last: { from, to } });
  }

  /** The side's reserve, as [piece, how many]. */
  held(side) {
    return this.variant.reserve.map((letter) => owned(letter, side))
      .map((piece) => [piece, this.reserves[piece]]).filter(([, number]) => number);
  }

  /** Whether the piece on a square has a step to the target. */
  reaches(square, target) {
    const { files } = this.variant, piece = this.cells[square], sign = sideOf(piece) ? -1 : 1;
    return this.kind(piece).steps.some(([right, down]) =>
      (square % files) + sign * right === target % files && square + sign * (down * files + right) === target);
  }

  /** The square of the koropokkuru that is to move, if it is attacked. */
  check() {
    const target = this.cells.indexOf(owned(this.variant.koropokkuru, this.turn));
    const attacks = (piece, square) => piece && sideOf(piece) !== this.turn && this.reaches(square, target);
    return target >= 0 && this.cells.some(attacks) ? target : null;
  }

  sfen() {
    const { files, ranks } = this.variant;
    const rows = Array.from({ length: ranks }, (_, row) =>
      this.cells.slice(row * files, (row + 1) * files).map((cell) => cell || ".").join(""));
    const held = [0, 1].flatMap((side) => this.held(side)).map(([piece, number]) => (number > 1 ? number : "") + piece);
    return `${rows.join("/").replace(/\.+/g, (run) => run.length)} ${"bw"[this.turn]} ${held.join("") || "-"} ${this.number}`;
  }
}

/** A move with its notes: `score` (the mover's), `depth`, `seconds`, `nags`, `comment` and `opening`. */
class MoveNode {
  constructor(parent, notes) {
    Object.assign(this, notes, { parent, children: [], ply: parent ? parent.ply + 1 : 0 });
    if (!parent) return;
    this.side = parent.position.turn;
    this.position = parent.position.after(this.move);
    this.onMainLine = parent.onMainLine && !parent.children.length;
    parent.children.push(this);
  }

  static root(variant, sfen, notes = {}) {
    return new this(null, { ...notes, position: Position.fromSfen(VARIANTS[variant], sfen), onMainLine: true });
  }

  /** This node and those after it, along the first move of each. */
  line() {
    const nodes = [];
    for (let node = this; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  /** The moves that lead here from the start. */
  path() {
    const nodes = [];
    for (let node = this; node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** Takes a review's finding. Its `punishment` is no child, or it would lengthen a game that ends here. */
  blame(fault) {
    const [first, ...rest] = fault.punishment;
    Object.assign(this, { fault, better: this.parent.children.find((other) => other.move === fault.better) });
    if (!first) return;
    this.punishment = Object.assign(new MoveNode(this, { move: first }), { onMainLine: false });
    this.children.pop();
    rest.reduce((parent, move) => new MoveNode(parent, { move }), this.punishment);
  }

  /** A review's, or else the record's own. */
  get judgement() {
    return JUDGEMENTS[this.fault?.nag ?? this.nags?.find((nag) => nag in JUDGEMENTS)];
  }
}

// By PGN's numbers.
const JUDGEMENTS = {
  1: { mark: "!", name: "good" },
  2: { mark: "?", name: "mistake" },
  3: { mark: "!!", name: "brilliant" },
  4: { mark: "??", name: "blunder" },
  5: { mark: "!?", name: "interesting" },
  6: { mark: "?!", name: "inaccuracy" },
};
const ASSESSMENTS = { 7: "□", 10: "=", 13: "∞", 14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+" };

/** The root of a game in the form of a match's record. */
function treeOfRecord({ variant, sfen, moves, scores, depths, times, opening_plies }) {
  const root = MoveNode.root(variant, sfen);
  moves.reduce((parent, move, index) => new MoveNode(parent,
    { move, score: scores[index], depth: depths[index], seconds: times[index], opening: index < opening_plies }), root);
  return root;
}

// A score is centipawns or {mate: plies}. Pages show every score from the first player's view.

const scoreSign = ({ score, side }) => (known(score.mate) ? (score.mate > 0 ? 1 : -1) : Math.sign(score)) * (side ? -1 : 1);

function scoreText(node) {
  if (!known(node?.score)) return "";
  const { score } = node, size = known(score.mate) ? `M${Math.abs(score.mate)}` : (Math.abs(score) / 100).toFixed(2);
  return ["−", "", "+"][scoreSign(node) + 1] + size;
}

const secondsText = (seconds) => (seconds < 1 ? `${Math.round(1000 * seconds) || "<1"} ms` : `${+seconds.toFixed(1)} s`);
/** The side that won, or else -1. */
const winnerOf = (result) => ["1-0", "0-1"].indexOf(result);
const resultText = (result) => result.replaceAll("1/2", "½").replace("-", "–");
const resultBadge = (result) => html("span", { class: "result" }, resultText(result));
const reasonText = (reason) => reason.replaceAll("_", " ");
