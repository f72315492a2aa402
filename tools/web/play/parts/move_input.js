// Turns taps and drags into one of the moves that Python has listed.

class MoveInput {
  /** `onMove(move, dragged)` is given a legal move, and `say` the reason why another is not. `onLift(kind, isHeld)` may be left out. */
  constructor({ onMove, say, onLift }) {
    Object.assign(this, { onMove, say, onLift, moves: [], explaining: new Errand() });
    this.board = new TouchBoard(this);
  }

  /** Shows a node, where nothing can be played until `allow`. */
  show(node, marks) {
    Object.assign(this, { node, moves: [] });
    Object.assign(this.board, { selected: null, targets: [] });
    this.explaining.end();
    this.board.show(node.position, marks);
    this.board.element.classList.remove("awaiting");
  }

  allow(legal) {
    this.moves = legal.map((move) => {
      const { from, to, piece } = this.node.position.read(move);
      return { move, to, from: from < 0 ? piece : from };
    });
    this.board.element.classList.toggle("awaiting", legal.length > 0);
    this.board.select(null);
  }

  canLift(place) {
    const piece = this.board.pieceAt(place);
    return this.moves.length > 0 && !!piece && sideOf(piece) === this.node.position.turn;
  }

  lift(place) {
    const targets = this.moves.filter(({ from }) => from === place).map(({ to }) => to);
    this.board.select(place, targets);
    if (targets.length && this.board.element.querySelector(".reserve :focus")) this.board.focusOn(targets[0]);
    this.onLift?.(this.node.position.kind(this.board.pieceAt(place)), !isSquare(place));
  }

  tap(place) {
    const { selected } = this.board;
    if (place === selected) this.board.select(null);
    else if (this.canLift(place)) this.lift(place);
    else if (selected !== null && isSquare(place)) this.put(selected, place, false);
  }

  async put(from, to, dragged = true) {
    const { node } = this, fitting = this.moves.filter((move) => move.from === from && move.to === to).map(({ move }) => move);
    if (!fitting.length) return to === null ? this.board.select(null) : this.explain(from, to);
    const move = fitting.length > 1 ? await this.choosePromotion(fitting, node.position.cells[from]) : fitting[0];
    // A clock may have run out meanwhile.
    if (move && node === this.node && this.moves.length) this.onMove(move, dragged);
  }

  choosePromotion(moves, piece) {
    const { position } = this.node, option = (close, promotes, letters, label) =>
      html("button", { class: "button", onclick: () => close(moves.find((move) => move.endsWith("+") === promotes)) }, tile(position, letters), label(position.kind(letters).name));
    return dialog(WORDS.promote, (close) =>
      html("div", { class: "promotions" }, option(close, true, `+${piece}`, WORDS.becomes), option(close, false, piece, WORDS.stays)));
  }

  explain(from, to) {
    const { squares } = this.node.position.variant, move = (isSquare(from) ? squares[from] : `${from.toUpperCase()}*`) + squares[to];
    link.ask("check_move", { ...gameAt(this.node), move }, { signal: this.explaining.begin() }).catch(({ message }) => this.say(WORDS.illegal(message)));
  }
}
