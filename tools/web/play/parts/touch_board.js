// The viewer's board, with a button over each square and each piece in reserve.
// A place is a square's number, or the letter of a piece in reserve.

const DRAG_PIXELS = 8;
const isSquare = (place) => typeof place === "number";

class TouchBoard extends BoardView {
  /** `hand` says whether a place `canLift`, and hears of each `tap(place)`, `lift(place)` and `put(from, to)`. */
  constructor(hand) {
    super();
    Object.assign(this, { hand, cells: [], selected: null, targets: [] });
    // In a picture of their own, arrows can change without the pieces being painted again.
    this.arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
    this.picture.setAttribute("aria-hidden", "true");
    this.grid = html("div", { class: "squares", role: "grid", "aria-label": WORDS.board, onkeydown: (event) => this.steer(event) });
    this.frame = html("div", { class: "frame" }, this.picture, this.arrows, this.grid);
    this.arrange();
  }

  turnTo(side) {
    if (this.flipped !== !!side) this.flip();
  }

  show(position, marks = {}) {
    // The pieces in reserve may be replaced, and with them the focus.
    const held = this.element.querySelector(".reserve :focus")?.dataset.place;
    super.show(position, { check: null, ...marks });
    this.arrows.classList.toggle("threat", !!marks.isThreat);
    this.showArrows(marks.arrows);
    this.mark();
    if (held) (this.element.querySelector(`[data-place="${held}"]`) ?? this).focus();
  }

  /** The first move is the best, and is drawn on top of the others. */
  showArrows(moves = []) {
    const drawing = [this.flipped, this.position.sfen(), moves].join();
    this.marks.arrows = moves;
    if (drawing === this.drawing) return;
    this.drawing = drawing;
    fill(this.arrows, moves.map((move, index) => svg("g", { class: index ? "lesser" : "best" }, this.drawArrow(this.position.read(move)))).reverse());
  }

  showCheck(square) {
    if (square !== this.marks.check) this.show(this.position, { ...this.marks, check: square, slide: false });
  }

  select(place, targets = []) {
    Object.assign(this, { selected: place, targets });
    if (this.position) this.mark();
  }

  pieceAt(place) {
    return isSquare(place) ? this.position.cells[place] : place;
  }

  drawGround() {
    super.drawGround();
    const { files, ranks, squares } = this.position.variant;
    this.arrows.setAttribute("viewBox", this.picture.getAttribute("viewBox"));
    this.cells = squares.map((name, square) => this.placeButton(square, { role: "gridcell", tabindex: -1, "data-square": name }));
    const ordered = this.flipped ? this.cells.toReversed() : this.cells;
    ordered.at(-Math.ceil(files / 2)).tabIndex = 0;
    fill(this.grid, Array.from({ length: ranks }, (_, row) => html("div", { role: "row" }, ordered.slice(row * files, (row + 1) * files))));
    this.grid.style.inset = [ranks, files].map((length) => `${(100 * RIM) / (length * SQUARE + 2 * RIM)}%`).join(" ");
  }

  holder(piece, number) {
    const label = WORDS.inReserve(number, this.position.kind(piece).name, sideOf(piece));
    return this.placeButton(piece, { "aria-label": label, "data-place": piece });
  }

  placeButton(place, attributes) {
    return html("button", {
      ...attributes,
      // A click leaves the focus alone, so that the arrow keys go on walking through the moves.
      onmousedown: (event) => event.preventDefault(),
      onpointerdown: (event) => this.press(event, place),
      onclick: (event) => (event.detail && this.hasDragged) || this.hand.tap(place),
    });
  }

  mark() {
    const { position, selected, targets } = this;
    this.cells.forEach((cell, square) => {
      const piece = position.cells[square], isTarget = targets.includes(square);
      const label = WORDS.square(position.variant.squares[square], piece && position.kind(piece).name, sideOf(piece));
      cell.className = [isTarget && (piece ? "prey" : "reachable"), this.hand.canLift(square) && "liftable"].filter(Boolean).join(" ");
      cell.setAttribute("aria-label", isTarget ? `${label}, ${WORDS.reachable}` : label);
      cell.setAttribute("aria-selected", square === selected);
    });
    for (const held of this.element.querySelectorAll(".reserve button")) {
      held.classList.toggle("liftable", this.hand.canLift(held.dataset.place));
      held.setAttribute("aria-pressed", held.dataset.place === selected);
    }
  }

  focus() {
    this.cells.find((cell) => !cell.tabIndex).focus({ preventScroll: true });
  }

  focusOn(square) {
    this.cells.forEach((cell, other) => (cell.tabIndex = other === square ? 0 : -1));
    this.focus();
  }

  steer(event) {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const { files, ranks } = this.position.variant, square = this.cells.indexOf(event.target), sign = this.flipped ? -1 : 1;
    const [column, row] = [(square % files) + sign * step[0], Math.floor(square / files) + sign * step[1]];
    if (column >= 0 && column < files && row >= 0 && row < ranks) this.focusOn(row * files + column);
  }

  /** A press that moves is a drag. One that does not is left to become a click. */
  press(down, place) {
    this.hasDragged = false;
    if (down.button || !down.isPrimary || !this.hand.canLift(place)) return;
    const pressing = new AbortController(), { position } = this;
    const listen = (name, act) => addEventListener(name, (event) => event.pointerId === down.pointerId && act(event), { signal: pressing.signal });
    const piece = this.pieceAt(place);
    const ghost = svg("svg", { class: "ghost", viewBox: "-54 -54 108 108", width: this.cells[0].offsetWidth }, drawPiece(position, piece, !!sideOf(piece) !== this.flipped));
    const end = () => {
      pressing.abort();
      ghost.remove();
      this.element.classList.remove("dragging");
    };
    listen("pointermove", ({ clientX, clientY }) => {
      if (!ghost.isConnected) {
        if (Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PIXELS) return;
        this.hasDragged = true;
        this.hand.lift(place);
        this.element.classList.add("dragging");
        document.body.append(ghost);
      }
      ghost.style.translate = `calc(${clientX}px - 50%) calc(${clientY}px - 50%)`;
    });
    listen("pointercancel", end);
    listen("pointerup", ({ clientX, clientY }) => {
      end();
      const square = this.cells.indexOf(document.elementFromPoint(clientX, clientY));
      if (this.hasDragged && square !== place && position === this.position) this.hand.put(place, square < 0 ? null : square);
    });
  }
}
