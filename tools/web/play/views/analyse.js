// A board on which both sides can be moved, with a tree of side lines and an engine beside it.

const MATE_SECONDS = 10;

class AnalyseView {
  constructor() {
    this.errand = new Errand();
    this.input = new MoveInput({ onMove: (move, dragged) => this.add(move, !dragged), say: (text) => this.say(text) });
    this.board = this.input.board;
    this.lines = new LinesPanel(this.board, (move) => this.add(move));
    this.board.frame.append(this.lines.bar);
    this.list = new GrowingList((node) => this.go(node));
    this.list.element.dataset.empty = WORDS.noMoves;
    this.stepper = new Stepper(this);
    this.note = html("p", { class: "note", role: "status" });
    this.comment = html("p", { class: "comment" });
    this.edits = {
      promote: button(WORDS.makeMain, () => this.promote(), { picture: "up", style: "small" }),
      remove: button(WORDS.deleteMove, () => this.remove(), { picture: "cross", style: "small" }),
    };
    this.reviewButton = button(WORDS.review, () => this.review(), { picture: "graph" });
    this.element = html("div", { class: "screen analyse" }, html("div", { class: "stage" }, this.board.element, this.stepper.element),
      html("div", { class: "panel" }, this.note, this.lines.element,
        html("section", { class: "card record" }, this.comment, this.list.element, html("div", { class: "offers" }, Object.values(this.edits))),
        html("div", { class: "actions six" },
          button(WORDS.open, () => this.askToOpen(), { picture: "open" }),
          button(WORDS.save, () => askToSave(this.root, this.node), { picture: "save" }),
          button(WORDS.edit, () => showView("editor"), { picture: "edit" }),
          button(WORDS.findMate, () => this.findMate(), { picture: "target" }),
          this.reviewButton,
          button(WORDS.playFromHere, () => views.play.askToStart(this.node), { picture: "play" }))));
    this.node = recall("study", ({ tree, moves }) => follow(unpackTree(tree), moves)) ?? newTree(BOARDS[1]);
  }

  get root() {
    return rootOf(this.node);
  }

  /** The node's tree takes the place of the present one. */
  open(node, flipped = false) {
    this.node = node;
    this.board.turnTo(+flipped);
    this.store();
  }

  store() {
    remember("study", { tree: packTree(this.root), moves: gameAt(this.node).moves });
  }

  enter() {
    this.board.setPlayers(playersOf(this.root));
    return this.go(this.node, { slide: false, hasChanged: true });
  }

  leave() {
    this.errand.end();
    this.lines.stop();
  }

  say(text) {
    setText(this.note, text);
  }

  async go(node, { slide = node.parent === this.node, hasChanged = false } = {}) {
    const signal = this.errand.begin();
    if (node !== this.node && node.parent) announce(moveWords(node.parent.position, node.move));
    this.node = node;
    this.lines.stop();
    this.input.show(node, { slide, judgement: node.parent && node.judgement });
    this.say("");
    noteAddress();
    const asking = link.ask("position", gameAt(node), { signal });
    this.list.show(this.root, node, hasChanged);
    this.store();
    const facts = await asking;
    node.outcome = facts.outcome;
    this.lines.show(node);
    this.board.showCheck(facts.check);
    this.input.allow(facts.legal);
    if (facts.outcome) this.say(outcomeWords(facts.outcome, playersOf(this.root)).join(". "));
    setText(this.comment, (node.onMainLine && node.parent ? "" : node.comment) ?? "");
    setAvailable(this.edits.promote, !node.onMainLine);
    setAvailable(this.edits.remove, !!node.parent);
    setAvailable(this.reviewButton, this.root.children.length > 0);
  }

  add(move, slide = true) {
    this.go(this.edit(() => follow(this.node, [move])), { slide });
  }

  /** Gives what `change` gives. A result belongs to the main line's last move, and goes when another takes its place. */
  edit(change) {
    const { root } = this, end = root.line().at(-1), changed = change();
    markMainLine(root);
    if (root.line().at(-1) !== end) ["Result", "Termination"].forEach((name) => delete root.headers[name]);
    return changed;
  }

  promote() {
    this.edit(() => this.node.path().forEach((node) => (node.parent.children = [node, ...node.parent.children.filter((other) => other !== node)])));
    this.go(this.node, { hasChanged: true });
  }

  remove() {
    const { node } = this, { parent } = node;
    if (!parent) return;
    this.edit(() => (parent.children = parent.children.filter((other) => other !== node)));
    this.go(parent, { hasChanged: true });
  }

  async findMate() {
    const { node } = this;
    if (!this.input.moves.length) return;
    this.say(WORDS.seekingMate);
    const { status, moves } = await link.ask("mate", { ...gameAt(node), seconds: MATE_SECONDS }, { signal: this.lines.errand.begin() });
    this.edit(() => follow(node, moves));
    await this.go(node, { hasChanged: true });
    this.say(status === "mate" ? WORDS.mateFound(Math.ceil(moves.length / 2)) : WORDS[status]);
  }

  review() {
    if (!this.root.children.length) return;
    views.review.open(this.root, this.board.flipped);
    showView("review");
  }

  async askToOpen(source) {
    const record = await askToOpen(source);
    if (!record) return;
    this.open(unpackTree(record.tree).line().at(-1));
    await showView("analyse");
    if (record.warnings.length) this.say([WORDS.doubts, ...record.warnings].join("\n"));
  }
}
