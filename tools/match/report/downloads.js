// A report's game as PGN and as KIF. Python has written what precedes the moves: see packing.py.

const WIDE_DIGITS = "０１２３４５６７８９", NUMERALS = "〇一二三四五六七八九";
const XBOARD_MATE = 100000, LINE_WIDTH = 79;
const LOSS_WORDS = { resign: "投了", time: "切れ負け", illegal_move: "反則負け", forfeit: "不戦敗", checkmate: "詰み", capture: "詰み", no_moves: "詰み" };

/** XBoard's dialect, in which a promotion ends in + and a declined one in =. */
function algebraic({ move, parent: { position } }) {
  const { files, ranks, zone, pieces } = position.variant, { from, to, piece } = position.read(move), letter = piece.toUpperCase();
  const row = (square) => Math.floor(square / files), name = (square) => "abcde"[square % files] + (ranks - row(square));
  if (from < 0) return `${letter}@${name(to)}`;
  const rivals = position.cells.flatMap((other, square) => (other === piece && square !== from && position.reaches(square, to) ? name(square) : []));
  const origin = rivals.length ? [...name(from)].find((part) => rivals.every((rival) => !rival.includes(part))) ?? name(from) : "";
  const mayPromote = `+${letter}` in pieces && [from, to].some((square) => (position.turn ? ranks - 1 - row(square) : row(square)) < zone);
  return letter + origin + (position.cells[to] ? "x" : "") + name(to) + (move.endsWith("+") ? "+" : mayPromote ? "=" : "");
}

function pgnComment({ opening, score, depth, seconds }) {
  if (opening) return "book";
  const value = known(score?.mate) ? (score.mate > 0 ? 1 : -1) * (XBOARD_MATE + Math.ceil(Math.abs(score.mate) / 2))
    : Math.max(1 - XBOARD_MATE, Math.min(score, XBOARD_MATE - 1));
  const clock = `${Math.floor(seconds / 3600)}:${twoDigits(Math.floor(seconds / 60) % 60)}:${(seconds % 60).toFixed(3).padStart(6, "0")}`;
  return [known(score) && `${value < 0 ? "" : "+"}${(value / 100).toFixed(2)}/${depth ?? 0}`, known(seconds) && `[%emt ${clock}]`].filter(Boolean).join(" ");
}

function pgnText(head, { result }, nodes) {
  const tokens = nodes.slice(1).flatMap((node) => {
    const comment = pgnComment(node), number = Math.floor((node.parent.position.number + 1) / 2);
    return [`${number}${node.side ? "..." : "."} ${algebraic(node)}`, ...(comment ? [`{${comment}}`] : [])];
  });
  const lines = [];
  for (const token of [...tokens, result]) {
    lines.push(lines.at(-1)?.length + token.length < LINE_WIDTH ? `${lines.pop()} ${token}` : token);
  }
  return `${head}\n\n${lines.join("\n")}\n\n`;
}

function japanese({ move, parent: { position } }, pieceNames) {
  const { from, to, piece } = position.read(move), { squares } = position.variant;
  const numbers = (square) => [+squares[square][0], parseInt(squares[square][1], 36) - 9], [file, rank] = numbers(to);
  const start = (to === position.last?.to ? "同　" : WIDE_DIGITS[file] + NUMERALS[rank]) + pieceNames[piece.toUpperCase()];
  return from < 0 ? `${start}打` : `${start}${move.endsWith("+") ? "成" : ""}(${numbers(from).join("")})`;
}

function kifText(head, { result, reason }, nodes, pieceNames) {
  const spent = [0, 0], numbered = (position, text) => `${String(position.number).padStart(4)} ${text}`;
  const minutes = (seconds) => Math.floor(seconds / 60);
  const lines = nodes.slice(1).flatMap((node) => {
    const { score, depth, seconds, side } = node, own = Math.round(seconds), all = Math.round((spent[side] += seconds ?? 0));
    const clock = `   (${String(minutes(own)).padStart(2)}:${twoDigits(own % 60)}/${[Math.floor(all / 3600), minutes(all) % 60, all % 60].map(twoDigits).join(":")})`;
    const notes = !known(score) ? [] : [
      known(score.mate) ? `**詰み=${scoreSign(node) > 0 ? "先" : "後"}手勝ち:${Math.abs(score.mate)}手` : `**評価値=${side ? -score : score}`, known(depth) && `**深さ=${depth}`];
    return [numbered(node.parent.position, japanese(node, pieceNames)) + (known(seconds) ? clock : ""), ...notes, node.opening && "*book"];
  });
  const end = nodes.at(-1).position, winner = winnerOf(result);
  const word = winner < 0 ? reason === "repetition" && "千日手" : winner !== end.turn && LOSS_WORDS[reason];
  const verdict = winner < 0 ? word || "引き分け" : `${"先後"[winner]}手の勝ち`;
  return [head, ...lines, word && numbered(end, word), `まで${end.number - 1}手で${verdict}`].filter(Boolean).join("\n") + "\n";
}
