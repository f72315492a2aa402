// Moves as text, and the list of a game's moves with its comments and side lines.

/** The piece's face, then the move in USI with its marks. */
function moveLabel(node) {
  const before = node.parent.position, { name, character } = before.kind(before.read(node.move).piece), { judgement } = node;
  return [
    svg("svg", { class: "face", viewBox: "-34 -34 68 68", role: "img", "aria-label": name }, svg("use", { href: `#${character}` })),
    html("span", {}, node.move, judgement && html("b", { class: judgement.name, title: judgement.name }, judgement.mark),
      node.nags?.map((nag) => ASSESSMENTS[nag] && ` ${ASSESSMENTS[nag]}`)),
  ];
}

const moveNumber = (node) => html("small", {}, node.parent.position.number);

class MoveList {
  constructor(onPick) {
    this.onPick = onPick;
    this.element = html("div", { class: "moves", role: "group", "aria-label": "Moves" });
    this.buttons = new Map();
  }

  /** Side lines of side lines are listed only along the way to `current`. `bare` lists its own line alone. */
  show(root, current, bare) {
    const forks = current.path().filter((node) => !node.onMainLine && node.parent.children.length > 1);
    if (root !== this.root || forks.at(-1) !== this.forks.at(-1)) {
      Object.assign(this, { root, forks, buttons: new Map() });
      fill(this.element, bare ? [...current.path(), ...current.line().slice(1)].map((node) => this.button(node, `column${node.side}`))
        : root.line().slice(1).map((node) => this.mainMove(node)));
    }
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.buttons.get(current);
    button?.setAttribute("aria-current", "step");
    this.element.scrollTop = button ? button.offsetTop - this.element.clientHeight / 2 : 0;
  }

  /** The arrow keys walk the moves, so Tab passes over them. */
  button(node, style, ...extra) {
    const button = html("button", { class: `move ${style}`, tabindex: -1, onclick: () => this.onPick(node) }, moveNumber(node), moveLabel(node), extra);
    this.buttons.set(node, button);
    return button;
  }

  mainMove(node) {
    const others = node.parent.children.slice(1);
    return [
      this.button(node, `column${node.side}`, html("i", {}, node.opening ? "opening" : scoreText(node))),
      (node.comment || others.length > 0) && html("div", { class: "aside" },
        node.comment && html("p", { class: "comment" }, node.comment),
        node.punishment && this.sideLine(node.punishment, "Why:"), others.map((other) => this.sideLine(other, other === node.better && "Better:"))),
    ];
  }

  sideLine(first, label) {
    return html("div", { class: "side-line" }, label && html("b", {}, label), first.line().map((node) => {
      const open = node !== first && this.forks.some((fork) => fork.parent === node.parent);
      return [this.button(node, "inline", known(node.score) && html("i", {}, scoreText(node))), open && node.parent.children.slice(1).map((other) => this.sideLine(other))];
    }));
  }
}
