// The scores of a game, ply by ply. Up favours the first player.

const GRAPH = { left: 30, right: 10, top: 10, bottom: 20 };

/** From -1 to 1. Large scores are squeezed, so that small ones stay visible. */
const scoreHeight = (node) => scoreSign(node) * (known(node.score.mate) ? 1 : 0.94 * Math.tanh(Math.abs(node.score) / 800));

/** For a solved game, whose line would else be flat: the further off the end, the nearer the middle. */
const solvedHeight = (node) => scoreSign(node) * (1 - 0.8 * Math.min(Math.abs(node.score.mate ?? 0) / 80, 1));

class ScoreGraph {
  /** `onPick` is called with the node under a click. */
  constructor(onPick) {
    this.picture = svg("svg", { role: "img", "aria-label": "Scores by move; up favours the first player" });
    this.element = html("div", { class: "graph" }, this.picture);
    this.nodes = [];
    // It is drawn in pixels, so that its text has one size at any width.
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.draw();
    }).observe(this.element);
    if (!onPick) return;
    this.element.classList.add("pickable");
    this.element.onpointerdown = this.element.onpointermove = (event) => {
      const share = (event.clientX - this.element.getBoundingClientRect().left - GRAPH.left) / (this.size.width - GRAPH.left - GRAPH.right);
      if (event.buttons === 1) onPick(this.nodes[Math.max(0, Math.min(this.nodes.length - 1, Math.round(share * this.plies)))]);
    };
  }

  /** `joined` draws one judge's view of every move, in place of a line for each player. */
  show(nodes, { current, joined, plies = nodes.length - 1 } = {}) {
    Object.assign(this, { nodes, current, joined, plies: Math.max(1, plies) });
    this.draw();
  }

  draw() {
    if (!this.size?.width) return;
    const { width, height } = this.size, right = width - GRAPH.right, bottom = height - GRAPH.bottom;
    const x = (ply) => GRAPH.left + ((right - GRAPH.left) * ply) / this.plies;
    const y = (level) => GRAPH.top + ((bottom - GRAPH.top) * (1 - level)) / 2;
    const scored = this.nodes.filter((node) => node.parent && known(node.score));
    const solved = this.joined && scored.every(({ score }) => known(score.mate) || !score);
    const point = (node) => `${x(node.ply).toFixed(1)},${y((solved ? solvedHeight : scoreHeight)(node)).toFixed(1)}`;

    const levels = [{ mate: 1 }, 400, 0, -400, { mate: -1 }].map((score, index) => {
      const level = y(scoreHeight({ score, side: 0 }));
      return !(solved && index % 2) && [svg("line", { class: score ? "grid" : "axis", x1: GRAPH.left, x2: right, y1: level, y2: level }),
        svg("text", { x: GRAPH.left - 6, y: level + 4, "text-anchor": "end" }, ["+M", "+4", "0", "−4", "−M"][index])];
    });
    const step = [5, 10, 20, 50, 100].find((plies) => x(plies) - x(0) > 44) ?? 100 * Math.ceil(this.plies / 500);
    const before = (this.nodes[0]?.position.number ?? 1) - 1;
    const ticks = Array.from({ length: Math.floor(this.plies / step) }, (_, index) => step * (index + 1))
      .map((ply) => svg("text", { x: x(ply), y: height - 4, "text-anchor": "middle" }, before + ply));

    const areas = () => [0, 1].map((side) => {
      const [top, foot] = side ? [y(0), height] : [0, y(0)];
      const points = `${x(scored[0].ply)},${y(0)} ${scored.map(point).join(" ")} ${x(scored.at(-1).ply)},${y(0)}`;
      // An inner picture clips the area to this side's half.
      return svg("svg", { y: top, width, height: foot - top, viewBox: `0 ${top} ${width} ${foot - top}` }, svg("polygon", { class: `area side${side}`, points }));
    });
    const lines = () => [0, 1].map((side) => {
      const own = scored.filter((node) => node.side === side), marked = own.includes(this.current) ? this.current : !this.current && own.at(-1);
      return [svg("polyline", { class: `line side${side}`, points: own.map(point).join(" ") }),
        marked && svg("rect", { class: `point side${side}`, x: -4, y: -4, width: 8, height: 8, rx: side ? 0 : 4, transform: `translate(${point(marked)}) rotate(45)` })];
    });
    // Blunders last, so that no lesser mark covers them.
    const isBlunder = (node) => node.judgement.name === "blunder";
    const judgements = scored.filter((node) => node.judgement).sort((a, b) => isBlunder(a) - isBlunder(b)).map((node) =>
      svg("g", { class: `judgement ${node.judgement.name}`, transform: `translate(${point(node)})` }, svg("circle", { r: 8 }), svg("text", {}, node.judgement.mark)));
    const cursor = this.current && svg("line", { class: "cursor", x1: x(this.current.ply), x2: x(this.current.ply), y1: GRAPH.top, y2: bottom });
    fill(this.picture, levels, ticks, cursor,
      this.joined && scored.length ? [areas(), svg("polyline", { class: "line joined", points: scored.map(point).join(" ") })] : lines(), judgements);
  }
}

const graphLegend = (names) => html("p", { class: "legend" }, names.map((name, side) =>
  html("span", {}, svg("svg", { viewBox: "0 0 24 8", "aria-hidden": "true" }, svg("path", { class: `line side${side}`, d: "M1 4H23" })), html("span", {}, name))));
