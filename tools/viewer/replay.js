// A finished game: its board, graph and moves, walked with the keyboard or the mouse.

const PLAY_MILLISECONDS = 700;
const KEYS = [["← →", "move"], ["Home End", "start, end"], ["P", "play"], ["F", "flip"]];

class Replay {
  /** `onTurn` is called with -1 or 1 for the game before or after. */
  constructor(element, onTurn) {
    const go = (node) => this.go(node);
    Object.assign(this, { element, board: new BoardView(), graph: new ScoreGraph(go), moves: new MoveList(go) });
    const actions = {
      Home: () => go(this.game.root),
      ArrowLeft: () => go(this.node.parent),
      ArrowRight: () => go(this.node.children[0]),
      End: () => go(this.node.line().at(-1)),
      p: () => this.play(!this.timer),
      f: () => this.board.flip(),
      m: () => go(this.faults.find((node) => node.ply > this.node.ply) ?? this.faults[0]),
      "[": () => onTurn(-1),
      "]": () => onTurn(1),
    };
    onKey((key) => {
      if (!this.game || !element.offsetParent) return false;
      // Where there is no other line, these two keys still scroll the page.
      if (key === "ArrowUp" || key === "ArrowDown") return this.switchLine(key === "ArrowUp" ? -1 : 1);
      actions[key]?.();
      return key in actions;
    });
    this.playButton = iconButton("play", "Play", actions.p);
    this.parts = {
      heading: html("header", { class: "game-heading" }),
      legend: html("div"),
      view: html("p", { class: "faint view" }),
      note: html("div", { class: "move-note", "aria-live": "polite" }),
      choices: html("div", { class: "choices" }),
      sfen: html("code", { class: "sfen" }),
      links: html("span", { class: "links" }),
      keys: html("p", { class: "keys" }),
    };
    const { heading, legend, view, note, choices, sfen, links, keys } = this.parts;
    const controls = html("div", { class: "controls" }, iconButton("start", "Start", actions.Home), iconButton("back", "Back", actions.ArrowLeft),
      this.playButton, iconButton("forward", "Forward", actions.ArrowRight), iconButton("end", "End", actions.End), iconButton("flip", "Flip the board", actions.f));
    this.scores = html("div", {}, this.graph.element, legend);
    this.layout = html("section", { class: "card replay" }, heading, html("div", { class: "stage" }, this.board.element, controls),
      html("div", { class: "notes" }, this.scores, view, note, choices, this.moves.element),
      html("footer", {}, html("p", {}, sfen, links), keys));
  }

  /** A game has `number`, `root`, `players`, `result`, `reason`, `about` (texts), and perhaps `remark`, `downloads` (each file's address, by its suffix),
   * `reviewed`, `explored` and `others`. */
  open(game, node) {
    this.game = game;
    const { root, players, result, reason, about, remark } = game, { heading, legend, view, links, keys } = this.parts;
    this.mainLine = root.line();
    this.faults = this.mainLine.filter((each) => each.fault);
    this.board.setPlayers(players);
    const points = result === "*" ? [] : resultText(result).split("–");
    this.board.seats.forEach(({ badge }, side) => fill(badge, points[side]));
    const winner = players[winnerOf(result)];
    const verdict = result === "*" ? "" : (known(winner) ? `${winner} won` : "Drawn") + (reason && ` · ${reasonText(reason)}`);
    fill(heading, verdict && html("h2", {}, resultBadge(result), verdict),
      about.length > 0 && html("p", {}, about.join(" · ")), remark && html("p", { class: "remark" }, remark));
    const scored = this.mainLine.filter((each) => known(each.score));
    this.scores.hidden = !!game.explored || (scored.length < 2 && !this.faults.length);
    fill(view, scored.length > 0 && "Scores are from the first player's view: + is good for the first player, − for the second.");
    fill(legend, game.reviewed ? this.faults.length > 0 && this.tally() : graphLegend(players));
    this.link = html("a", {}, "Link to this position");
    fill(links, this.link, Object.entries(game.downloads ?? {}).map(([suffix, href]) =>
      html("a", { href, download: `game-${game.number}.${suffix}` }, suffix.toUpperCase())));
    const forked = this.mainLine.some((each) => each.children.length > 1);
    // A tree without a graph, such as a book or a position's lines, is explored by each position's choices.
    this.explored = game.explored || (forked && this.scores.hidden);
    const used = [...KEYS, forked && ["↑ ↓", "other line"], this.faults.length && ["M", "next mistake"], game.others && ["[ ]", "other game"]];
    fill(keys, used.filter(Boolean).map(([names, act]) => html("span", {}, names.split(" ").map((name) => html("kbd", {}, name)), act)));
    if (!this.layout.isConnected) this.element.append(this.layout);
    this.play(false);
    this.show(node);
  }

  /** The node that the address names: `ply` on the main line, then the moves of `line`. */
  static find(root, asked) {
    const nodes = root.line(), ply = asked.has("ply") ? parseInt(asked.get("ply")) || 0 : nodes.findLastIndex((node) => node.opening);
    return (asked.get("line")?.split(",") ?? []).reduce((node, move) => [node.punishment, ...node.children].find((child) => child?.move === move) ?? node,
      nodes[Math.max(0, Math.min(ply, nodes.length - 1))]);
  }

  go(node) {
    this.play(false);
    if (!node || node === this.node) return;
    this.show(node);
    this.remember();
  }

  /** Browsers refuse to rewrite the address as often as a held key repeats. By then it may name another game. */
  remember() {
    clearTimeout(this.remembering);
    const before = location.hash;
    this.remembering = setTimeout(() => {
      const isOurs = location.hash === before && +(address().get("game") ?? this.game.number) === this.game.number;
      if (isOurs && this.element.offsetParent) history.replaceState(null, "", this.link.hash);
    }, 250);
  }

  switchLine(step) {
    const fork = this.node.path().findLast((node) => node.parent.children.length > 1 && (node === this.node || !node.onMainLine));
    if (!fork) return false;
    const siblings = fork.parent.children;
    this.go(siblings.at((siblings.indexOf(fork) + step) % siblings.length));
    return true;
  }

  play(on) {
    clearInterval(this.timer);
    if (on && !this.node.children.length) this.show(this.game.root);
    this.timer = on && setInterval(() => {
      this.show(this.node.children[0]);
      this.remember();
      if (!this.node.children.length) this.play(false);
    }, PLAY_MILLISECONDS);
    const label = on ? "Pause" : "Play";
    fill(assign(this.playButton, { "aria-label": label, title: label }), icon(label.toLowerCase()));
  }

  /** Plays out the line that shows what a fault allowed. */
  punish(first) {
    this.go(first);
    this.board.element.scrollIntoView({ block: "nearest" });
    this.play(first.children.length > 0);
  }

  show(node) {
    const slide = node.parent === this.node, { better, judgement, fault, punishment } = node, { note, choices, sfen } = this.parts;
    this.node = node;
    const aside = node.path().filter((each) => !each.onMainLine), fork = aside[0]?.parent ?? node;
    this.board.show(node.position, { slide, judgement, arrow: better && node.parent.position.read(better.move) });
    this.graph.show(this.mainLine, { current: fork, joined: this.game.reviewed });
    const facts = [node.opening && "from the opening", known(node.depth) && `depth ${node.depth}`, known(node.seconds) && secondsText(node.seconds)];
    fill(note, html("p", {}, node.parent ? html("span", { class: "move" }, moveNumber(node), moveLabel(node)) : html("b", {}, "Start position"),
      html("b", { class: "score" }, scoreText(node)), html("span", { class: "faint" }, facts.filter(Boolean).join(" · ")),
      better && html("button", { class: "move better", onclick: () => this.go(better) }, "Better:", moveLabel(better))),
      fault && html("p", { class: "reason" }, fault.sentence, " ", punishment && html("button", { class: "why", onclick: () => this.punish(punishment) }, "Show why")),
      (this.explored || !node.parent || !node.onMainLine) && node.comment && html("p", { class: "comment" }, node.comment));
    fill(choices, this.explored && node.children.map((child) =>
      html("button", { class: "move", onclick: () => this.go(child) }, moveLabel(child), html("i", {}, child.comment && `${child.comment} `, scoreText(child)))));
    this.moves.show(this.game.root, node, this.explored);
    sfen.textContent = node.position.sfen();
    this.link.href = `#game=${this.game.number}&ply=${fork.ply}` + (aside.length ? `&line=${aside.map((each) => encodeURIComponent(each.move))}` : "");
  }

  /** Each player's faults. A click goes to the next of that kind. */
  tally() {
    const plurals = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };
    return html("div", { class: "tally" }, [0, 1].map((side) => [
      html("span", { class: "who" }, sideMark(side), html("span", { class: "name" }, this.game.players[side])),
      [6, 2, 4].map((nag) => {
        const { name, mark } = JUDGEMENTS[nag], found = this.faults.filter((node) => node.side === side && node.judgement.name === name);
        return html("button", { disabled: !found.length, title: plurals[name], onclick: () => this.go(found.find((node) => node.ply > this.node.ply) ?? found[0]) },
          html("b", { class: name }, mark), ` ${found.length} `, html("span", {}, found.length === 1 ? name : plurals[name]));
      })]));
  }
}
