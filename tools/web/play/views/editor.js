// Sets up a position. Anything may be put anywhere, and Python says what is impossible.

const ERASER = "erase";

class EditorView {
  constructor() {
    this.tab = "analyse";
    this.errand = new Errand();
    this.board = new TouchBoard(this);
    this.board.setPlayers(WORDS.colours);
    this.verdict = html("p", { class: "note", role: "status" });
    this.form = html("form", { onsubmit: (event) => event.preventDefault() });
    this.sfen = html("input", { spellcheck: "false", autocapitalize: "off", maxlength: 200, onchange: () => this.readSfen() });
    this.exits = [button(WORDS.analyseGame, () => this.node && this.analyse(), { picture: "search", style: "primary" }),
      button(WORDS.playFromHere, () => this.node && views.play.askToStart(this.node), { picture: "play" })];
    this.element = html("div", { class: "screen editor" }, html("div", { class: "stage" }, this.board.element),
      html("div", { class: "panel" }, this.verdict, html("section", { class: "card" }, this.form),
        html("div", { class: "offers" }, this.exits, button(WORDS.cancel, () => showView("analyse")))));
  }

  /** An unfinished position outlasts a reload, as long as the analysis that it began from does. */
  enter() {
    const { root, node } = views.analyse;
    this.origin = node.position.sfen();
    const isResumed = recall("draft", ({ origin, variant, sfen }) => origin === this.origin && (this.load(variant, sfen), true));
    if (!isResumed) this.load(root.variant, this.origin);
  }

  leave() {
    this.errand.end();
    remember("draft", null, THIS_TAB);
  }

  load(variant, sfen = SETTING.starts[variant]) {
    const position = Object.assign(Position.fromSfen(VARIANTS[variant], sfen), { number: 1 }), { pieces, reserve } = position.variant;
    const focused = [...this.form.elements].indexOf(document.activeElement) - this.form.elements.length;
    const hadFocus = this.form.contains(document.activeElement);
    Object.assign(this, { variant, position });
    const name = (piece) => capitalised(WORDS.pieceOf(position.kind(piece).name, sideOf(piece)));
    const tool = (value, label, picture) => html("label", { title: label },
      html("input", { type: "radio", name: "tool", value, "aria-label": label, checked: value === Object.keys(pieces)[0] }), html("span", {}, picture));
    const counter = (piece) => html("label", {}, tile(position, piece), html("input", {
      type: "number", name: `held ${piece}`, min: 0, max: 9, inputmode: "numeric", "aria-label": `${WORDS.reserves}, ${name(piece)}`,
      oninput: ({ target }) => this.change(() => (position.reserves[piece] = Math.max(0, Math.min(9, Math.floor(+target.value))))),
    }));
    const size = sizeOf(position.variant);
    fill(this.form, html("h2", {}, WORDS.editTitle), html("p", { class: "faint" }, WORDS.editHelp),
      html("fieldset", { class: "palette", "aria-label": WORDS.pieces }, [0, 1].map((side) => html("div", {},
        Object.keys(pieces).map((letter) => owned(letter, side)).map((piece) => tool(piece, name(piece), tile(position, piece))),
        side === 1 && tool(ERASER, WORDS.eraser, icon("cross"))))),
      html("fieldset", { class: "counters" }, html("legend", {}, WORDS.reserves), html("div", {}, [0, 1].map((side) => reserve.map((letter) => counter(owned(letter, side)))))),
      html("div", { class: "pair" },
        assign(choice(WORDS.turn, "turn", WORDS.colours.map((colour, side) => [side, colour]), position.turn), { onchange: ({ target }) => this.change(() => (position.turn = +target.value)) }),
        assign(choice(WORDS.boardSize, "size", BOARDS.map((each) => [each, sizeOf(VARIANTS[each]).replace("x", " × ")]), BOARDS.find((each) => each.endsWith(size))), { onchange: ({ target }) => this.load(target.value) })),
      labelled(WORDS.position, this.sfen),
      html("div", { class: "offers" }, button(WORDS.usualStart, () => this.load(variant), { style: "small" }),
        button(WORDS.clear, () => this.change(() => Object.assign(position, { cells: position.cells.map(() => ""), reserves: {} })), { style: "small" })));
    // The controls that load a position are the last ones, whatever the board.
    if (hadFocus) [...this.form.elements].at(focused).focus();
    this.change(() => {});
  }

  async change(act) {
    act();
    const { position, variant } = this, sfen = (this.sfen.value = position.sfen());
    remember("draft", { origin: this.origin, variant, sfen }, THIS_TAB);
    this.board.show(position);
    for (const counter of this.form.querySelectorAll("[type=number]:not(:focus)")) counter.value = position.reserves[counter.name.at(-1)] ?? 0;
    if (await this.check(variant, sfen)) this.node = newTree(variant, sfen);
    noteAddress();
  }

  /** Gives the SFEN in our dialect, or else says what is wrong. */
  async check(variant, sfen) {
    this.node = null;
    const { sfen: checked, message } = await link.ask("position", { variant, sfen }, { signal: this.errand.begin() }).catch((error) => error);
    setText(this.verdict, checked ? WORDS.possible : WORDS.impossible(message));
    this.verdict.classList.toggle("alarm", !checked);
    this.exits.forEach((exit) => setAvailable(exit, !!checked));
    return checked;
  }

  async readSfen() {
    const ranks = this.sfen.value.split("/").length, fits = (name) => VARIANTS[name].ranks === ranks;
    const variant = [this.variant, ...BOARDS].find(fits) ?? this.variant, sfen = await this.check(variant, this.sfen.value);
    if (sfen) this.load(variant, sfen);
  }

  analyse() {
    views.analyse.open(this.node);
    showView("analyse");
  }

  // What the board asks of a hand.

  canLift(place) {
    return !!this.board.pieceAt(place);
  }

  lift() {}

  tap(place) {
    const { cells, reserves } = this.position, tool = this.form.elements.tool.value;
    this.change(() => {
      if (!isSquare(place)) reserves[place] -= 1;
      else cells[place] = tool === ERASER || tool === cells[place] ? "" : tool;
    });
  }

  put(from, to) {
    const { cells, reserves } = this.position, piece = this.board.pieceAt(from);
    this.change(() => {
      if (isSquare(from)) cells[from] = "";
      else reserves[from] -= 1;
      if (to !== null) cells[to] = piece;
    });
  }
}
