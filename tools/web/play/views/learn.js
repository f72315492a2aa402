// Lessons of one move each, and the pieces with their steps.

const WRONG_MOVE_MILLISECONDS = 900;

class LearnView {
  constructor() {
    this.errand = new Errand();
    this.done = recall("lessons", (names) => new Set(names)) ?? new Set();
    this.index = Math.max(0, SETTING.lessons.findIndex(({ name }) => !this.done.has(name)));
    this.input = new MoveInput({ onMove: (move, dragged) => this.play(move, !dragged), say: (text) => setText(this.note, text) });
    this.board = this.input.board;
    this.board.setPlayers([WORDS.you, WORDS.colours[1]]);
    this.text = html("div", { class: "status", role: "status" });
    this.note = html("p", { class: "note", role: "status" });
    this.offers = html("div", { class: "offers" });
    this.dots = SETTING.lessons.map(({ name }, index) =>
      html("button", { "aria-label": `${index + 1}. ${WORDS.lessons[name][0]}`, title: WORDS.lessons[name][0], onclick: () => this.open(index) }, index + 1));
    const tipsNote = html("span", { class: "faint", role: "status" });
    const showTips = () => {
      views.play.coach.forget();
      setText(tipsNote, WORDS.tipsAreBack);
    };
    this.element = html("div", { class: "screen learn" },
      html("section", { class: "card state lesson" }, html("nav", { class: "dots", "aria-label": WORDS.lessonList }, this.dots), this.text, this.note, this.offers),
      html("div", { class: "stage" }, this.board.element),
      html("div", { class: "panel" },
        html("section", { class: "card" }, html("h2", {}, WORDS.thePieces), BOARDS.map(drawGallery)),
        html("section", { class: "card" }, html("h2", {}, WORDS.moreRules), html("ul", {}, WORDS.rules.map((rule) => html("li", {}, rule))),
          html("div", { class: "offers" }, button(WORDS.tipsAgain, showTips), tipsNote))));
  }

  get lesson() {
    return SETTING.lessons[this.index];
  }

  enter() {
    this.open(this.index);
  }

  leave() {
    this.errand.end();
  }

  async open(index, note = "") {
    this.index = index;
    const { name, variant, sfen, solutions } = this.lesson, [title, task] = WORDS.lessons[name], root = newTree(variant, sfen);
    this.describe(title, task, note, button(WORDS.showMe, () => this.board.showArrows(solutions.slice(0, 1)), { picture: "hint" }));
    this.input.show(root);
    const { legal, check } = await link.ask("position", gameAt(root), { signal: this.errand.begin() });
    this.board.showCheck(check);
    this.input.allow(legal);
  }

  async play(move, slide) {
    const { name, solutions } = this.lesson, next = this.index + 1;
    this.input.show(follow(this.input.node, [move]), { slide });
    if (!solutions.includes(move)) {
      await pause(WRONG_MOVE_MILLISECONDS, this.errand.begin());
      return this.open(this.index, WORDS.notQuite);
    }
    remember("lessons", [...this.done.add(name)]);
    const onward = next < SETTING.lessons.length ? [WORDS.nextLesson, () => this.open(next)] : [WORDS.playAGame, () => views.play.askToStart()];
    this.describe(WORDS.wellDone, WORDS.lessons[name][2], "", button(...onward, { style: "primary" }));
    if (this.board.element.contains(document.activeElement)) this.offers.firstChild.focus();
  }

  describe(title, text, note, offer) {
    fill(this.text, html("small", { class: "faint" }, WORDS.lessonNumber(this.index + 1, SETTING.lessons.length)), html("h2", {}, title), html("p", {}, text));
    setText(this.note, note);
    refill(this.offers, offer);
    this.dots.forEach((dot, index) => {
      dot.ariaCurrent = index === this.index ? "step" : null;
      dot.classList.toggle("done", this.done.has(SETTING.lessons[index].name));
    });
  }
}

/** Each of a board's pieces, amid the squares that it can reach. */
function drawGallery(name) {
  const { position } = newTree(name);
  return [html("h3", {}, WORDS.boards[sizeOf(position.variant)][0]), html("div", { class: "gallery" }, Object.entries(position.variant.pieces).map(([piece, kind]) =>
    html("figure", {}, svg("svg", { viewBox: "-100 -100 200 200", role: "img", "aria-label": stepWords(kind) },
      svg("rect", { class: "square", x: -99, y: -99, width: 198, height: 198, rx: 18 }), drawPiece(position, piece, false),
      kind.steps.map(([right, down]) => svg("circle", { cx: 73 * right, cy: 73 * down, r: 13 }))), html("figcaption", {}, kind.name))))];
}
