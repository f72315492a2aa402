// What an engine thinks of the position on the board: its lines, the book, and the evaluation bar.

const LINE_COUNT = 3, ARROW_COUNT = 3, USUAL_SECONDS = 20, LONG_SECONDS = 600;
// A line whose expected result is this much below the best gets no arrow.
const ARROW_MARGIN = 0.15;

class LinesPanel {
  /** `onPlay` is given a move to play from the present node. */
  constructor(board, onPlay) {
    Object.assign(this, { board, onPlay, errand: new Errand() });
    this.toggle = html("input", { type: "checkbox", role: "switch", checked: recall("lines") ?? true, "aria-label": WORDS.engineOn, onchange: () => this.restart() });
    this.engines = html("select", { "aria-label": WORDS.engine, onchange: () => this.restart() });
    this.state = html("span", { class: "faint" });
    this.deeper = button(WORDS.deeper, () => this.show(this.node, LONG_SECONDS), { style: "small" });
    this.rows = html("div", { class: "lines" });
    this.book = html("div", { class: "book" });
    this.footnote = html("p", { class: "faint footnote" });
    this.solver = html("div", { class: "solver", hidden: true });
    this.bar = html("div", { class: "evaluation", role: "meter", "aria-label": WORDS.evaluation, "aria-valuemin": 0, "aria-valuemax": 100 }, html("div"));
    this.element = html("section", { class: "card engine" },
      html("header", {}, html("label", {}, this.toggle, html("b", {}, WORDS.engine)), this.engines, this.state, this.deeper),
      this.rows, this.book, this.footnote, this.solver);
    this.offerSolving();
  }

  restart() {
    remember("lines", this.toggle.checked);
    this.show(this.node);
  }

  stop() {
    this.errand.end();
  }

  /** `node.outcome` is there if the game is over. */
  async show(node, seconds = USUAL_SECONDS) {
    const signal = this.errand.begin();
    this.node = node;
    this.listEngines();
    this.bar.style.visibility = this.toggle.checked ? "" : "hidden";
    this.element.classList.toggle("off", !this.toggle.checked || !!node.outcome);
    this.deeper.hidden = true;
    this.draw({ lines: [] });
    if (node.outcome) this.setBar(known(node.outcome.winner) ? 1 - node.outcome.winner : 0.5);
    if (!this.toggle.checked || node.outcome) return;
    try {
      const question = { ...gameAt(node), engine: this.engines.value, seconds, count: LINE_COUNT };
      const answer = await link.ask("analyse", question, { signal, onNews: (news) => this.draw(news) });
      this.draw(answer);
      this.deeper.hidden = !!answer.exact || known(answer.lines[0]?.score.mate);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(this.rows, html("p", { class: "note" }, `${capitalised(error.message)}.`));
    }
  }

  listEngines() {
    const size = sizeOf(this.node.position.variant), chosen = this.engines.value;
    const names = link.offer.guests.filter(({ analyses, boards }) => analyses && boards.includes(size)).map(({ name }) => name);
    fill(this.engines, new Option(OWN_ENGINE, ""), names.map((name) => new Option(name, name, false, name === chosen)));
    this.engines.hidden = !names.length;
  }

  draw({ lines, book = [], exact, solvable }) {
    const { position } = this.node, [best] = lines, scoreOf = ({ score }) => scoreText({ score, side: position.turn });
    // A row is kept while its line changes, or a tap or the focus would be lost with it.
    while (this.rows.children.length > lines.length || this.rows.querySelector(".note")) this.rows.lastChild.remove();
    lines.forEach((line, index) => {
      const row = this.rows.children[index] ?? this.rows.appendChild(html("button", {}, html("b"), html("span", { class: "move" }), html("span", { class: "faint rest" })));
      const [move, ...others] = line.moves, plies = line.score.mate ?? 0;
      row.onclick = () => this.onPlay(move);
      const [value, label, rest] = row.children;
      value.className = exact ? `value ${["loss", "draw", "win"][Math.sign(plies) + 1]}` : "value";
      setText(value, exact ? WORDS.exactValue(plies) : scoreOf(line));
      if (label.textContent !== move) fill(label, moveLabel(new MoveNode(new MoveNode(null, { position }), { move })));
      setText(rest, others.join(" "));
    });
    if (this.book.dataset.moves !== book.map(({ moves }) => moves[0]).join()) {
      this.book.dataset.moves = book.map(({ moves }) => moves[0]).join();
      fill(this.book, book.length > 0 && html("b", {}, WORDS.book), book.map((line) =>
        button([line.moves[0], " ", html("small", {}, scoreOf(line))], () => this.onPlay(line.moves[0]), { style: "small" })));
    }
    setText(this.state, exact ? WORDS.exact : best?.depth ? WORDS.depth(best.depth) : "");
    if (!best) return this.board.showArrows([]);
    setText(this.footnote, exact ? WORDS.exactView : WORDS.scoreView);
    this.solver.hidden = !(link.offer.solves && solvable);
    this.board.showArrows(lines.slice(0, ARROW_COUNT).filter(({ expected }) => best.expected - expected < ARROW_MARGIN).map(({ moves }) => moves[0]));
    this.setBar(position.turn ? 1 - best.expected : best.expected);
  }

  /** `share` is the first player's expected result. */
  setBar(share) {
    this.bar.ariaValueNow = Math.round(100 * share);
    this.bar.style.setProperty("--share", share);
  }

  offerSolving(note = WORDS.solveNote) {
    refill(this.solver, button(WORDS.solve, () => this.solve(), { style: "small" }), html("span", { class: "faint" }, note));
  }

  /** It goes on while other positions and views are looked at. */
  async solve() {
    const bar = progressBar(WORDS.solving);
    fill(this.solver, html("span", {}, WORDS.solving), bar);
    try {
      await link.ask("solve", {}, { onNews: ({ share }) => (bar.value = share) });
      this.offerSolving();
      if (this.element.isConnected) this.show(this.node);
    } catch ({ message }) {
      this.offerSolving(`${capitalised(message)}.`);
    }
  }
}
