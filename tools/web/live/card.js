// One game in progress: its board and clocks, what each engine thinks, and the graph.

const SHOWN_PLIES = 8;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

function clockText(seconds) {
  const whole = Math.floor(seconds);
  const minutes = whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${twoDigits(Math.floor(whole / 60) % 60)}`;
  return `${minutes}:${twoDigits(whole % 60)}` + (seconds < 20 ? `.${Math.floor(10 * seconds) % 10}` : "");
}

class GameCard {
  constructor() {
    Object.assign(this, { board: new BoardView(), graph: new ScoreGraph(), heading: html("h2"), last: html("span", { class: "move" }), legend: html("div") });
    this.minds = [0, 1].map((side) => html("div", { class: `mind side${side}` }));
    this.element = html("article", { class: "card game" },
      html("header", {}, this.heading, this.last, iconButton("flip", "Flip the board", () => this.board.flip())),
      html("div", { class: "body" }, this.board.element,
        html("div", { class: "thoughts" }, this.minds[1], html("div", { class: "scores" }, this.graph.element, this.legend), this.minds[0])));
  }

  /** `game` is an entry of the runner's playing.json, with a `result` and a `reason` once it has ended. */
  show(game) {
    if (game === this.game) return;
    const before = this.game, players = [game.first, game.second];
    const goesOn = before?.id === game.id && before.sfen === game.sfen && before.moves.every((move, ply) => move === game.moves[ply]);
    this.game = game;
    this.nodes = treeOfRecord(game).line();
    const last = this.nodes.at(-1);
    this.shownAt = Date.now();
    fill(this.heading, game.result ? [resultBadge(game.result), reasonText(game.reason)] : [game.stage && `${game.stage} · `, `Round ${game.round}`]);
    fill(this.last, last.parent && [moveNumber(last), moveLabel(last)]);
    fill(this.legend, graphLegend(players));
    this.board.setPlayers(players);
    this.board.show(last.position, { slide: goesOn && game.moves.length === before.moves.length + 1 });
    this.graph.show(this.nodes, { plies: 20 * Math.ceil((last.ply + 1) / 20) });
    players.forEach((name, side) => this.showMind(side, name));
  }

  showMind(side, name) {
    const node = this.nodes.findLast((each) => each.side === side && !each.opening), line = (node && this.game.lines[side]) ?? {};
    const figures = { depth: node?.depth, nodes: known(line.nodes) ? compact(line.nodes) : null, speed: known(line.nps) ? `${compact(line.nps)}/s` : null };
    const pv = [];
    for (const move of line.pv?.slice(0, SHOWN_PLIES) ?? []) pv.push(new MoveNode(pv.at(-1) ?? node.parent, { move }));
    fill(this.minds[side],
      html("p", { class: "who" }, sideMark(side), html("span", { class: "name" }, name, " ", html("small", { class: "faint" }, this.game.limits[side])),
        html("b", { class: "score", title: "From the first player's view" }, scoreText(node) || "–")),
      html("dl", {}, Object.entries(figures).map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value ?? "–")))),
      html("p", { class: "pv", title: "Principal variation" }, pv.map((each) => html("span", { class: "move" }, moveLabel(each)))));
  }

  /** `now` is the server's time, or null to stop the clocks. */
  showClocks(now) {
    const { clocks, since, limits, result } = this.game, { turn } = this.nodes.at(-1).position;
    this.board.seats.forEach(({ badge }, side) => {
      if (result) return setText(badge, resultText(result).split("–")[side]);
      if (side === turn && !known(now)) return;
      const left = clocks?.[side] - (side === turn ? Math.max(0, now - since) : 0);
      // Once the main time is gone, the clock counts down this move's byoyomi.
      const shown = Math.max(0, left > 0 ? left : left + +(limits[side]?.match(/byoyomi=(\S+)/)?.[1] ?? 0));
      setText(badge, known(clocks?.[side]) ? clockText(shown) : "");
    });
  }
}
