// The book's page. A move's replies are looked up by position, as they are asked for.

const book = pageData("book");
const keyOf = (position) => position.sfen().replace(/ \d+$/, "");

/** The position's moves, as [move, score]. The book has only one of two mirror images. */
function bookMoves(position) {
  const { files } = position.variant, cells = position.cells.map((_, square, all) => all[square + files - 1 - 2 * (square % files)]);
  const mirrored = book.positions[keyOf(Object.assign(new Position(), position, { cells }))] ?? [];
  return book.positions[keyOf(position)] ?? mirrored.map(([move, score]) => [move.replace(/\d/g, (file) => files + 1 - file), score]);
}

class BookNode extends MoveNode {
  get children() {
    if (!this.replies) {
      this.replies = [];
      const imposed = book.opening[this.ply], isCut = this.ply - book.opening.length === book.plies;
      for (const [move, score] of imposed ? [[imposed]] : isCut ? [] : bookMoves(this.position)) {
        const reply = new BookNode(this, { move, score, opening: !!imposed });
        if (reply.repeats()) reply.onMainLine = false;
      }
    }
    return this.replies;
  }

  set children(none) {}

  get comment() {
    return this.children.length ? "" : "The book ends here.";
  }

  repeats() {
    const key = keyOf(this.position);
    return !this.opening && this.path().some(({ parent }) => keyOf(parent.position) === key);
  }

  /** The best moves may go in a circle. */
  line() {
    const [next] = this.children;
    return [this, ...(next && !next.repeats() ? next.line() : [])];
  }
}

const replay = new Replay(byId("replay"), () => {}), root = BookNode.root(book.variant, book.sfen);
window.onhashchange = () =>
  replay.open({ number: 1, root, players: ["First player", "Second player"], result: "*", about: [], explored: true }, Replay.find(root, address()));
window.onhashchange();
