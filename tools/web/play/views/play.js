// A game against an engine or a friend. It is stored after every move.

// An answer that came at once would be missed by a child who is still looking at their own move.
const REPLY_MILLISECONDS = 500;
const HINT_SECONDS = 0.5;

class PlayView {
  constructor() {
    this.errand = new Errand();
    this.hinting = new Errand();
    this.coach = new Coach();
    this.input = new MoveInput({
      onMove: (move, dragged) => this.play(move, !dragged),
      onLift: (kind, isHeld) => this.describe(this.isAttacked ? "" : isHeld ? WORDS.dropIt(kind.name) : stepWords(kind)),
      say: (text) => this.describe(text),
    });
    this.board = this.input.board;
    this.clock = new GameClock(this.board.seats.map(({ badge }) => badge), (side) => this.concede(side, "time"));
    this.list = new GrowingList((node) => this.go(node));
    this.stepper = new Stepper(this);
    this.status = html("div", { class: "status", role: "status" });
    this.offers = html("div", { class: "offers" });
    this.actions = {
      hint: button(WORDS.hint, () => this.hint(), { picture: "hint" }),
      takeBack: button(WORDS.takeBack, () => this.takeBack(), { picture: "undo" }),
      resign: button(WORDS.resign, () => this.resign(), { picture: "flag" }),
      newGame: button(WORDS.newGame, () => this.askToStart(), { picture: "plus" }),
    };
    for (const name of ["hint", "takeBack", "resign"]) setAvailable(this.actions[name], false);
    this.element = html("div", { class: "screen play" }, html("div", { class: "stage" }, this.board.element),
      html("div", { class: "panel" },
        html("section", { class: "card state" }, this.status, this.offers),
        html("div", { class: "actions" }, Object.values(this.actions)),
        this.coach.element,
        html("section", { class: "card record" }, this.list.element, this.stepper.element,
          html("div", { class: "offers" }, button(WORDS.analyseGame, () => this.study("analyse"), { picture: "search" }),
            button(WORDS.save, () => askToSave(this.record(), this.node), { picture: "save" })))));
    addEventListener("pagehide", () => this.isShown && this.store());
    recall("game", (game) => this.restore(game)) ?? this.begin(newTree(USUAL_CHOICES.variant), settingsOf(USUAL_CHOICES));
  }

  /** `last` is the game's last move, and `node` the one on the board. */
  begin(last, settings) {
    Object.assign(this, { root: rootOf(last), last, node: last, settings, conceded: null, outcome: null, failure: null, began: last.ply });
    last.secondsLeft = settings.clock && [settings.clock[0], settings.clock[0]];
    this.clock.set(last.secondsLeft);
    this.board.turnTo(this.you ?? 0);
    return this;
  }

  restore({ variant, sfen, moves, settings, conceded, began, clocks, clock }) {
    this.begin(follow(newTree(variant, sfen), moves), settings).root.line().forEach((node, ply) => (node.secondsLeft = clocks[ply]));
    this.clock.set(clock);
    return Object.assign(this, { conceded, began });
  }

  store() {
    const { settings, conceded, began } = this;
    remember("game", { ...gameAt(this.last), settings, conceded, began, clocks: this.root.line().map((node) => node.secondsLeft), clock: this.clock.read() });
  }

  /** With a `node`, the new game goes on from it. */
  async askToStart(node) {
    const choices = await askForGame(node, this.last.ply > this.began && !this.outcome && !this.conceded);
    if (choices) this.start(node ?? newTree(choices.variant), settingsOf(choices));
  }

  start(node, settings) {
    const { variant, sfen, moves } = gameAt(node);
    this.begin(follow(newTree(variant, sfen), moves), settings);
    showView("play");
    if (document.activeElement.matches(":focus-visible, body")) this.board.focus();
  }

  /** The side of the only person, or null when two play. */
  get you() {
    return this.settings.opponent === "friend" ? null : this.settings.side;
  }

  get names() {
    const { guest, level } = this.settings;
    return WORDS.colours.map((colour, side) => (this.you === null ? colour : side === this.you ? WORDS.you : guest || WORDS.ownEngine(level)));
  }

  get opponentName() {
    return this.settings.guest || OWN_ENGINE;
  }

  isPerson(side) {
    return this.you === null || side === this.you;
  }

  get isAttacked() {
    return known(this.facts?.check);
  }

  get awaitsPerson() {
    return this.node === this.last && this.input.moves.length > 0;
  }

  enter() {
    this.isShown = true;
    this.board.setPlayers(this.names);
    this.proceed();
  }

  /** The game waits, and so do its clocks. */
  leave() {
    this.isShown = false;
    this.errand.end();
    this.hinting.end();
    this.clock.run(null);
    this.store();
  }

  onLinkChange() {
    this.runClock();
  }

  runClock() {
    const runs = this.facts && !this.outcome && !this.failure && link.state === "ready" && this.last.ply > this.began;
    this.clock.run(runs ? this.last.position.turn : null);
  }

  play(move, slide = true) {
    const { turn } = this.last.position, increment = this.settings.clock?.[1];
    announce(moveWords(this.last.position, move));
    if (this.isPerson(turn)) this.coach.dismiss();
    this.last = follow(this.last, [move]);
    this.last.secondsLeft = this.clock.read()?.map((left, side) => left + (side === turn ? increment : 0)) ?? null;
    this.clock.set(this.last.secondsLeft);
    this.proceed(slide);
  }

  /** Shows the last move, asks the rules how things stand, and lets whoever is to move do so. */
  async proceed(slide = false) {
    const signal = this.errand.begin();
    this.hinting.end();
    Object.assign(this, { facts: null, outcome: null, failure: null, node: this.last });
    this.input.show(this.node, { slide });
    this.store();
    noteAddress();
    if (link.state !== "ready") fill(this.status, html("h2", {}, WORDS.oneMoment));
    try {
      this.facts = await link.ask("position", gameAt(this.last), { signal });
      this.outcome = this.facts.outcome ?? this.conceded;
      this.runClock();
      this.go(this.node);
      if (this.outcome) this.coach.clear();
      else if (this.awaitsPerson) this.coach.offer(["aim", ...this.facts.topics, "steps"], this.node.position.variant);
      else if (!this.isPerson(this.last.position.turn)) await this.askEngine(signal);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.failure = error.message;
      this.runClock();
      this.describe();
    }
  }

  async askEngine(signal) {
    const { guest, level, clock } = this.settings, [first, second] = this.clock.read() ?? [];
    const question = { ...gameAt(this.last), engine: guest, level, clock: clock && { first, second, increment: clock[1] } };
    const [{ move }] = await Promise.all([link.ask("move", question, { signal }), pause(CALM.matches ? 0 : REPLY_MILLISECONDS, signal)]);
    if (signal.aborted) return;
    if (move) this.play(move);
    else this.concede(this.last.position.turn, "resign");
  }

  /** Looks at a move of the game, which goes on meanwhile. */
  go(node) {
    if (node !== this.input.node) this.input.show(node, { slide: node.parent === this.node });
    this.node = node;
    const isLive = node === this.last && this.facts;
    if (isLive) this.board.showCheck(this.facts.check);
    this.input.allow(isLive && !this.outcome && this.isPerson(node.position.turn) ? this.facts.legal : []);
    this.hinting.end();
    this.list.show(this.root, node);
    this.describe();
    noteAddress();
  }

  describe(note = "") {
    const { outcome, failure, you } = this, { turn } = this.last.position, primary = { style: "primary" };
    let words = [WORDS.thinking(this.opponentName)], offers = [];
    if (outcome) {
      words = outcomeWords(outcome, you === null ? this.names : [0, 1].map(() => this.opponentName), you);
      offers = [this.last.parent && button(WORDS.reviewGame, () => this.study("review"), { ...primary, picture: "graph" }),
        button(WORDS.playAgain, () => this.start(this.root.line()[this.began], this.settings), { picture: "play" })];
    } else if (failure) {
      words = [WORDS.engineFailed(this.opponentName), `${WORDS.gameIsSafe} ${capitalised(failure)}.`];
      offers = [button(WORDS.tryAgain, () => this.proceed(), primary), this.settings.guest && button(WORDS.useOwnEngine, () => this.useOwnEngine())];
    } else if (this.node !== this.last) {
      words = [WORDS.earlier];
      offers = [button(WORDS.backToGame, () => this.go(this.last), primary)];
    } else if (this.isPerson(turn)) {
      words = [you === null ? WORDS.toMove(this.names[turn]) : WORDS.yourMove, note || (this.isAttacked && WORDS.attacked)];
    }
    const side = outcome ? outcome.winner : turn;
    fill(this.status, html("h2", {}, known(side) && sideMark(side), words[0]), words[1] && html("p", {}, words[1]));
    refill(this.offers, offers);
    this.status.parentElement.classList.toggle("over", !!outcome);
    setAvailable(this.actions.hint, this.awaitsPerson);
    setAvailable(this.actions.takeBack, !!this.beforeOwnMove());
    setAvailable(this.actions.resign, !outcome);
  }

  useOwnEngine() {
    this.settings = { ...this.settings, opponent: "own", guest: "" };
    this.enter();
  }

  async hint() {
    if (!this.awaitsPerson) return;
    const { lines } = await link.ask("analyse", { ...gameAt(this.last), seconds: HINT_SECONDS, count: 1 }, { signal: this.hinting.begin() });
    const [move] = lines[0].moves;
    this.board.showArrows([move]);
    this.describe(WORDS.hinted(moveWords(this.last.position, move)));
  }

  beforeOwnMove() {
    return this.last.path().slice(this.began).findLast(({ side }) => this.isPerson(side))?.parent;
  }

  takeBack() {
    const node = this.beforeOwnMove();
    if (!node) return;
    node.children = [];
    Object.assign(this, { last: node, conceded: null });
    this.clock.set(node.secondsLeft);
    this.list.show(this.root, node, true);
    this.proceed();
  }

  async resign() {
    if (this.actions.resign.ariaDisabled === "true") return;
    const isSure = await dialog(WORDS.sureToResign, (close) =>
      html("div", { class: "offers" }, button(WORDS.playOn, () => close()), button(WORDS.resign, () => close(true), { style: "primary" })));
    if (isSure && !this.outcome) this.concede(this.you ?? this.last.position.turn, "resign");
  }

  concede(loser, reason) {
    this.conceded = { winner: 1 - loser, reason };
    this.clock.run(null);
    this.proceed();
  }

  /** A copy of the game, with its headers. */
  record() {
    const { outcome, settings: { clock } } = this, [White, Black] = this.names;
    const headers = { White, Black, ...(clock && { TimeControl: clock.join("+") }) };
    if (outcome) Object.assign(headers, { Result: ["1-0", "0-1"][outcome.winner] ?? "1/2-1/2", Termination: outcome.reason });
    return unpackTree({ ...packTree(this.root), headers });
  }

  study(view) {
    const root = this.record();
    views.analyse.open(root.line()[this.node.ply], this.board.flipped);
    if (view === "review") views.review.open(root, this.board.flipped, this.settings);
    showView(view);
  }
}
