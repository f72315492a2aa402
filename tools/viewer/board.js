// The board between its two players, each with a name and a reserve.

const SQUARE = 100, RIM = 22, LONGEST_SHORT_NAME = 16;
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

/** A tile centred on (0, 0). Its shadow falls the same way whichever way it points. */
function drawPiece(position, piece, turned) {
  const { name, tile: drawing } = position.kind(piece), side = sideOf(piece), turn = turned ? "rotate(180)" : "";
  return svg("g", { class: `piece side${side}`, "data-piece": piece },
    svg("title", {}, `${name}, ${SIDE_NAMES[side]}`),
    svg("use", { href: "#tile", class: "shadow", transform: `translate(0 4) ${turn}` }),
    svg("use", { href: `#${drawing}`, transform: turn }));
}

const tile = (position, piece) => svg("svg", { viewBox: "-50 -50 100 104", "aria-hidden": "true" }, drawPiece(position, piece, false));

/** A disc for the first player and a diamond for the second, wherever a side is named or plotted. */
const sideMark = (side) => html("span", { class: `side-mark side${side}`, role: "img", "aria-label": SIDE_NAMES[side] });

class BoardView {
  constructor() {
    this.flipped = false;
    this.pieces = new Map();
    this.layers = { squares: svg("g"), highlights: svg("g"), pieces: svg("g"), marks: svg("g") };
    this.picture = svg("svg", { class: "board", role: "img" }, Object.values(this.layers));
    this.seats = [0, 1].map((side) => {
      const parts = { name: html("span", { class: "name" }), reserve: html("span", { class: "reserve" }), badge: html("span", { class: "badge" }) };
      return { ...parts, element: html("div", { class: `seat side${side}` }, sideMark(side), Object.values(parts)) };
    });
    /** What lies between the seats: the picture, or something that holds it. */
    this.frame = this.picture;
    this.element = html("div", { class: "table" });
    this.arrange();
  }

  arrange() {
    this.element.classList.toggle("flipped", this.flipped);
    fill(this.element, this.seats[+!this.flipped].element, this.frame, this.seats[+this.flipped].element);
  }

  setPlayers(names) {
    this.seats.forEach(({ name }, side) => (name.textContent = names[side]));
    this.element.classList.toggle("long-names", names.some((name) => name.length > LONGEST_SHORT_NAME));
  }

  flip() {
    this.flipped = !this.flipped;
    this.arrange();
    if (this.position) this.show(this.position, { ...this.marks, slide: false });
  }

  centre(square) {
    const { files, squares } = this.position.variant, place = this.flipped ? squares.length - 1 - square : square;
    return [((place % files) + 0.5) * SQUARE, (Math.floor(place / files) + 0.5) * SQUARE];
  }

  /** `marks` may have an `arrow` ({from, to}), a `judgement` of the last move, the square in `check`, and `slide` to animate it. */
  show(position, marks = {}) {
    Object.assign(this, { position, marks });
    // What has not changed is left alone, or the whole board would be painted again.
    const { files, ranks, zone } = position.variant, ground = [files, ranks, zone, this.flipped].join();
    if (ground !== this.ground) this.drawGround();
    this.ground = ground;
    assign(this.picture, { "aria-label": this.describe(), "data-sfen": position.sfen() });
    fill(this.layers.highlights, this.drawHighlights());
    this.placePieces(marks.slide);
    fill(this.layers.marks, marks.arrow && this.drawArrow(marks.arrow), marks.judgement && this.drawJudgement(marks.judgement));
    this.seats.forEach((seat, side) => {
      const held = position.held(side).map(([piece, number]) => [position.kind(piece).tile, piece, number]).join();
      seat.element.classList.toggle("to-move", side === position.turn);
      if (held === seat.held) return;
      seat.held = held;
      fill(seat.reserve, position.held(side).map(([piece, number]) =>
        fill(this.holder(piece, number), tile(position, piece), number > 1 && html("b", {}, number))));
    });
  }

  /** What a piece in reserve is drawn in. */
  holder(piece, number) {
    return html("span", { role: "img", "aria-label": `${number} ${this.position.kind(piece).name} in reserve` });
  }

  drawGround() {
    const { files, ranks, zone, squares } = this.position.variant, [width, height] = [files * SQUARE + 2 * RIM, ranks * SQUARE + 2 * RIM];
    this.element.style.setProperty("--shape", width / height);
    assign(this.picture, { viewBox: `${-RIM} ${-RIM} ${width} ${height}` });
    fill(this.layers.squares, svg("rect", { class: "rim", x: -RIM, y: -RIM, width, height, rx: 14 }), squares.map((name, square) => {
      const [x, y] = this.centre(square), row = Math.floor(square / files);
      return [
        this.drawBox(square, Math.min(row, ranks - 1 - row) < zone ? "square zone" : "square", 0),
        y < SQUARE && svg("text", { x, y: -RIM / 2 }, name[0]),
        x > (files - 1) * SQUARE && svg("text", { x: files * SQUARE + RIM / 2, y }, name[1]),
      ];
    }));
  }

  drawHighlights() {
    const { last } = this.position, { check = this.position.check() } = this.marks;
    return [[last?.from, "origin", 12, 12], [last?.to, "target", 2, 6], [check, "check", 2, 6]]
      .filter(([square]) => known(square) && square >= 0).map((box) => this.drawBox(...box));
  }

  drawBox(square, style, inset, rx) {
    const [x, y] = this.centre(square);
    return svg("rect", { class: style, x: x - 50 + inset, y: y - 50 + inset, width: SQUARE - 2 * inset, height: SQUARE - 2 * inset, rx });
  }

  /** Pieces that stay are left in place, since drawing them is most of a move's cost. */
  placePieces(slide) {
    const { cells, last } = this.position, before = this.pieces;
    const place = (square, scale = 0.92) => `translate(${this.centre(square).join("px,")}px) scale(${scale})`;
    this.pieces = new Map();
    cells.forEach((piece, square) => {
      if (!piece) return;
      const turned = !!sideOf(piece) !== this.flipped, key = [this.position.kind(piece).tile, piece, turned, place(square)].join();
      const element = before.get(key) ?? this.layers.pieces.appendChild(drawPiece(this.position, piece, turned));
      before.delete(key);
      this.pieces.set(key, element);
      element.style.transform = place(square);
      if (square !== last?.to || !slide || CALM.matches) return;
      const origin = last.from < 0 ? place(square, 1.35) : place(last.from);
      element.animate({ transform: [origin, place(square)] }, { duration: 130, easing: "ease-out" });
    });
    before.forEach((element) => element.remove());
  }

  /** A drop has no origin, so its piece is shown faintly in a ring. */
  drawArrow({ from, to, piece }) {
    const [x, y] = this.centre(to);
    if (from < 0) {
      return svg("g", { class: "hint", transform: `translate(${x} ${y})` }, svg("circle", { r: 43 }),
        svg("g", { transform: "scale(.6)" }, drawPiece(this.position, piece, !!sideOf(piece) !== this.flipped)));
    }
    const [left, top] = this.centre(from), tip = Math.hypot(x - left, y - top) - 8;
    const transform = `translate(${left} ${top}) rotate(${(Math.atan2(y - top, x - left) * 180) / Math.PI})`;
    return svg("path", { class: "arrow", transform, d: `M26-7H${tip - 28}V-19L${tip} 0L${tip - 28} 19V7H26Z` });
  }

  drawJudgement({ name, mark }) {
    const [x, y] = this.centre(this.position.last.to);
    return svg("g", { class: `judgement ${name}`, transform: `translate(${x + 38} ${y - 38})` }, svg("circle", { r: 18 }), svg("text", {}, mark));
  }

  describe() {
    const { position } = this;
    const sides = [0, 1].map((side) => `The ${SIDE_NAMES[side]} has ` + position.cells.flatMap((piece, square) =>
      (piece && sideOf(piece) === side ? `${position.kind(piece).name} ${position.variant.squares[square]}` : [])).join(", "));
    return `${sides.join(". ")}. The ${SIDE_NAMES[position.turn]} is to move.`;
  }
}
