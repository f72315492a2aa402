// A bot in JavaScript that takes the most valuable piece that it can. It knows no rules.
// Try it with: yokai match "node examples/greedy.js proto=json" depth=2

const VALUES = { "": 0, P: 1, C: 1, K: 100, L: 100 };

function gain(rows, move) {
  // In "2c2b" the target is 2b. Files count from the right, and ranks from "a" at the top.
  const row = rows[move.charCodeAt(3) - "a".charCodeAt(0)];
  const piece = row[row.length - Number(move[2])];
  return VALUES[piece.toUpperCase()] ?? 4;
}

function choose({ rows, legal }) {
  const scores = legal.map((move) => gain(rows, move) + Math.random());
  return legal[scores.indexOf(Math.max(...scores))];
}

// Only the move goes to standard output. Use console.error for anything else.
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(choose(JSON.parse(line))));
