// The report's games, unpacked from the file as they are asked for. packing.py has the format.

const ONE_BYTE = 224;
const { variant, blockGames, japaneseNames } = pageData("report");

async function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
const signed = (code) => (code % 2 ? -(code + 1) / 2 : code / 2);

function readBlock(bytes, rows) {
  let at = bytes.indexOf(10) + 1;
  const head = parse(bytes.subarray(0, at));
  const next = () => {
    const byte = bytes[at++];
    return byte >= ONE_BYTE ? byte + (256 - ONE_BYTE) * next() : byte;
  };
  const column = (read) => rows.map(({ plies }) => Array.from({ length: plies }, (_, ply) => read(next(), ply)));
  const optional = (scale) => (head.effort ? column((code) => (code ? (code - 1) / scale : null)) : []);
  const moves = column((code) => head.moves[code]);
  let expected;
  const scores = column((code, ply) => {
    expected = ply ? -expected : 0;
    if (code < 2) return code ? { mate: signed(next()) } : null;
    return (expected += signed(code - 2));
  });
  const depths = optional(1), times = optional(1000);
  return head.games.map(([sfen, opening_plies, place, own], index) =>
    ({ variant, sfen, opening_plies, heads: head.heads[place], own, moves: moves[index], scores: scores[index], depths: depths[index] ?? [], times: times[index] ?? [] }));
}

function downloads(row, record) {
  const filledIn = (head) => head.replace(/^(\[?(\w+)(?: "|：))\?/gm, (all, start, name) => (name in record.own ? start + record.own[name] : all));
  const [pgn, kif] = record.heads.map(filledIn), nodes = treeOfRecord(record).line();
  const addressOf = (text) => `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
  return { pgn: addressOf(pgnText(pgn, row, nodes)), kif: addressOf(kifText(kif, row, nodes, japaneseNames)) };
}

const archive = new Archive(async (number) => {
  const block = Math.floor((number - 1) / blockGames), start = block * blockGames;
  return readBlock(await unpack(byId(`block-${block}`)), archive.rows.slice(start, start + blockGames))[number - 1 - start];
}, downloads);

unpack(byId("index")).then((bytes) => {
  archive.add(parse(bytes));
  followViews("results", () => archive.followAddress());
});
