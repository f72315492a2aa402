// The language: the one chosen on this page, else the browser's first that we speak.

/** The levels at which the name of a level changes. */
const LEVEL_STEPS = [0, 2, 5, 9, 13, 17, 20];

/** French puts a blank before some marks, and a line must not break there. */
function unbroken(words) {
  if (typeof words === "string") return words.replace(/ (?=[:;!?])/g, "\u00a0");
  if (typeof words === "function") return (...parts) => unbroken(words(...parts));
  return Array.isArray(words) ? words.map(unbroken) : Object.fromEntries(Object.entries(words).map(([key, value]) => [key, unbroken(value)]));
}

const WORDS = [recall("language"), ...navigator.languages, "en"]
  .map((language) => [ENGLISH, unbroken(FRENCH)].find(({ code }) => language?.split("-")[0] === code)).find(Boolean);

// The viewer's board and list of moves take their names from these.
SIDE_NAMES.splice(0, 2, ...WORDS.sides);
for (const kind of Object.values(VARIANTS).flatMap(({ pieces }) => Object.values(pieces))) kind.name = WORDS.pieceName(kind.name);

const sizeOf = (variant) => `${variant.files}x${variant.ranks}`;

/** A move in a sentence, for a screen reader or a hint. */
function moveWords(position, move) {
  const { from, to, piece } = position.read(move), { squares } = position.variant;
  const name = (letters) => letters && position.kind(letters).name;
  return WORDS.moveWords({
    side: position.turn, piece: name(piece), from: squares[from], to: squares[to],
    captured: name(position.cells[to]), promoted: move.endsWith("+") && name(`+${piece}`),
  });
}

function stepWords({ name, steps }) {
  const ways = Object.keys(WORDS.ways).filter((way) => steps.some(([right, down]) => way === `${Math.abs(right)},${down}`));
  const isDiagonal = ways.join(" ") === "1,-1 1,1";
  return WORDS.goes(name, steps.length === 8 ? WORDS.anyWay : isDiagonal ? WORDS.diagonally
    : new Intl.ListFormat(WORDS.code, { type: "disjunction" }).format(ways.map((way) => WORDS.ways[way])));
}

/** Who won and why, as a heading and a sentence. `you` is the side of the only person, if any. */
function outcomeWords({ winner, reason }, names, you) {
  if (!known(winner)) return [WORDS.draw, reason === "try" ? WORDS.bothTries : WORDS.endings[reason]()];
  const loser = 1 - winner, why = (loser === you && WORDS.ownEndings[reason]) || WORDS.endings[reason](names[loser]);
  return [winner === you ? WORDS.youWin : WORDS.wins(names[winner]), why];
}
