// A game's graph, its turning point, and for each fault a sentence and its punishment on the board.

const SHOWN_MOVE_MILLISECONDS = 1100;

class ReviewView {
  constructor() {
    this.tab = "analyse";
    this.reviewing = new Errand();
    this.showing = new Errand();
    this.board = new TouchBoard({ canLift: () => false, tap() {} });
    this.graph = new ScoreGraph((node) => this.go(node));
    this.graph.picture.ariaLabel = WORDS.graph;
    this.stepper = new Stepper(this);
    this.status = html("div", { class: "status", role: "status" });
    this.offers = html("div", { class: "offers" });
    this.tally = html("div", { class: "faults" });
    this.seekers = [[WORDS.previousFault, -1, "back"], [WORDS.nextFault, 1, "forward"]].map(([label, way, picture]) =>
      button(label, () => this.faultBeside(way) && this.go(this.faultBeside(way)), { picture, style: "small" }));
    this.element = html("div", { class: "screen review" }, html("div", { class: "stage" }, this.board.element, this.stepper.element),
      html("div", { class: "panel" }, html("section", { class: "card state" }, this.status, this.offers),
        html("section", { class: "card" }, this.graph.element, this.tally, html("div", { class: "offers even" }, this.seekers)),
        html("div", { class: "offers" }, button(WORDS.analyseGame, () => this.analyse(), { picture: "search" }),
          button(WORDS.save, () => askToSave(this.annotated(), this.node), { picture: "save" }))));
    recall("review", ({ tree, flipped, settings }) => this.open(unpackTree(tree), flipped, settings));
  }

  /** It works on a copy. `settings` are those of a game that was played here. */
  open(source, flipped, settings) {
    const tree = packTree(source), root = unpackTree(tree);
    Object.assign(this, { tree, root, settings, node: root.line().at(-1), isDone: false, tab: settings ? "play" : "analyse" });
    for (const node of allNodes(root)) Object.assign(node, { nags: [], score: null });
    this.board.turnTo(+flipped);
    remember("review", { tree, flipped, settings });
  }

  async enter() {
    this.board.setPlayers(playersOf(this.root));
    this.go(this.node);
    if (this.isDone) return;
    const bar = progressBar(WORDS.reviewing), nodes = this.root.line().slice(1);
    fill(this.status, html("h2", {}, WORDS.reviewing));
    fill(this.offers, bar);
    const question = { ...gameAt(nodes.at(-1)), winner: winnerOf(this.root.headers.Result) };
    const { moves, turning_point } = await link.ask("review", question, { signal: this.reviewing.begin(), onNews: ({ share }) => (bar.value = share) });
    moves.forEach(({ score, depth, fault }, index) => Object.assign(nodes[index], { score, depth, verdict: fault, nags: fault ? [fault.nag] : [] }));
    Object.assign(this, { isDone: true, turningPoint: nodes[turning_point] });
    this.go(this.turningPoint ?? this.node);
    if (document.activeElement === document.body) this.offers.querySelector("button").focus({ preventScroll: true });
  }

  leave() {
    this.reviewing.end();
    this.showing.end();
  }

  get faults() {
    return this.root.line().filter(({ verdict }) => verdict);
  }

  faultBeside(way) {
    return this.faults[way < 0 ? "findLast" : "find"](({ ply }) => Math.sign(ply - this.node.ply) === way);
  }

  go(node) {
    this.showing.end();
    const { verdict, judgement } = node, names = playersOf(this.root);
    // What a move allowed begins with the reply to it.
    this.board.show(node.position, { slide: node.parent === this.node, judgement, isThreat: true, arrows: verdict && !verdict.missed ? verdict.line.slice(1, 2) : [] });
    this.node = node;
    noteAddress();
    this.graph.show(this.root.line(), { current: node, joined: true });
    this.seekers.forEach((seeker, index) => setAvailable(seeker, !!this.faultBeside(2 * index - 1)));
    fill(this.tally, this.isDone && this.drawTally());
    if (!this.isDone) return;
    const heading = node === this.turningPoint ? WORDS.turningPoint : verdict ? WORDS.judgements[judgement.name] : WORDS.review;
    const calm = !this.faults.length ? WORDS.noFault : node.parent ? WORDS.fineMove : WORDS.startPosition;
    this.sentence = html("p", { class: "sentence" }, verdict ? verdict.sentences[WORDS.code] : calm);
    fill(this.status, html("h2", { class: judgement?.name }, verdict && html("b", { class: "mark", "aria-hidden": "true" }, judgement.mark), heading),
      node.parent && html("p", { class: "faint who" }, sideMark(node.side), html("span", { class: "name" }, WORDS.moveBy(node.parent.position.number, names[node.side])), html("span", { class: "move" }, moveLabel(node))),
      this.sentence);
    refill(this.offers, verdict && [button(WORDS.showWhy, () => this.showWhy(), { picture: "play", style: "primary" }), button(WORDS.showBetter, () => this.showBetter(), { picture: "hint" })],
      button(WORDS.tryFromHere, () => this.playOn(), { picture: "undo" }));
  }

  drawTally() {
    const kinds = ["blunder", "mistake", "inaccuracy"];
    return html("table", {}, html("tr", {}, html("td"), kinds.map((name) => html("th", { class: name, scope: "col" }, WORDS.judgements[name]))),
      WORDS.colours.map((name, side) => html("tr", {}, html("th", { scope: "row" }, html("span", { class: "who" }, sideMark(side), html("span", { class: "name" }, name))),
        kinds.map((kind) => html("td", {}, this.faults.filter((node) => node.side === side && node.judgement.name === kind).length)))));
  }

  /** Plays the line on the board, from the position before the fault, and leaves its end there. */
  async showWhy() {
    const signal = this.showing.begin();
    let { position } = this.node.parent;
    this.board.element.scrollIntoView({ block: "nearest" });
    this.board.show(position);
    for (const move of this.node.verdict.line) {
      this.board.showArrows([move]);
      await pause(SHOWN_MOVE_MILLISECONDS / 2, signal);
      announce(moveWords(position, move));
      this.board.show((position = position.after(move)), { slide: true });
      await pause(SHOWN_MOVE_MILLISECONDS / 2, signal);
    }
  }

  showBetter() {
    const { parent: { position }, verdict: { better } } = this.node;
    this.go(this.node);
    this.board.show(position, { arrows: [better] });
    this.sentence.after(html("p", { class: "note" }, WORDS.better(moveWords(position, better))));
  }

  /** From before a person's fault, so that it can be avoided, and from after an engine's, so that it can be punished. */
  playOn() {
    const { settings, node: shown } = this, { play } = views, isEngines = settings && settings.opponent !== "friend" && settings.side !== shown.side;
    const node = (shown.verdict && !isEngines) || !shown.children.length ? shown.parent : shown;
    if (settings && play.outcome) play.start(node, settings);
    else play.askToStart(node);
  }

  /** The game as it came, with the review's scores, marks, sentences and better moves beside its own notes. */
  annotated() {
    const root = unpackTree(this.tree), reviewed = this.root.line();
    root.line().slice(1).forEach((node) => {
      const { score, depth, verdict } = reviewed[node.ply], sentence = verdict?.sentences[WORDS.code];
      if (!known(node.score)) Object.assign(node, { score, depth });
      if (!verdict) return;
      if (!node.judgement) node.nags = [verdict.nag, ...(node.nags ?? [])];
      if (!node.comment?.includes(sentence)) node.comment = [node.comment, sentence].filter(Boolean).join("\n");
      follow(node.parent, verdict.missed ? verdict.line : [verdict.better]);
    });
    return root;
  }

  analyse() {
    views.analyse.open(this.annotated().line()[this.node.ply], this.board.flipped);
    showView("analyse");
  }
}
