// A game as a tree that can grow and be pruned, and the list that shows it.

const SETTING = pageData("setting");
const NOTES = ["move", "comment", "starting_comment", "nags", "seconds", "score", "depth"];

/** A root also has the name of its `variant`, and its record's `headers`. */
const newTree = (variant, sfen = SETTING.starts[variant], notes = {}) => MoveNode.root(variant, sfen, { headers: {}, ...notes, variant });
const rootOf = (node) => node.path()[0]?.parent ?? node;

/** The node after moves that Python has called legal. Those that the tree lacks are added. */
const follow = (node, moves) => moves.reduce((parent, move) =>
  parent.children.find((child) => child.move === move) ?? new MoveNode(parent, { move }), node);

/** How a question names the position at a node. */
function gameAt(node) {
  const root = rootOf(node);
  return { variant: root.variant, sfen: root.position.sfen(), moves: node.path().map(({ move }) => move) };
}

function allNodes(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

/** The tree in the form of trees.py. */
function packTree(root) {
  const nodes = allNodes(root), indexes = new Map(nodes.map((node, index) => [node, index]));
  return {
    variant: root.variant, sfen: root.position.sfen(), headers: root.headers,
    nodes: nodes.map((node) => ({ parent: indexes.get(node.parent), ...Object.fromEntries(NOTES.map((name) => [name, node[name]])) })),
  };
}

function unpackTree({ variant, sfen, headers, nodes: [first, ...rest] }) {
  const nodes = [newTree(variant, sfen, { ...first, headers })];
  for (const notes of rest) nodes.push(new MoveNode(nodes[notes.parent], notes));
  return nodes[0];
}

/** After moves have been reordered or removed. */
function markMainLine(root) {
  for (const node of allNodes(root).slice(1)) node.onMainLine = node.parent.onMainLine && node.parent.children[0] === node;
}

const playersOf = ({ headers }) => [headers.White, headers.Black].map((name, side) => (name?.replace(/[?.]/g, "") ? name : WORDS.colours[side]));

class GrowingList extends MoveList {
  constructor(onPick) {
    super(onPick);
    this.element.ariaLabel = WORDS.moves;
  }

  /** `hasChanged` says that more has happened than `current` being added. One more move is common, and cheap to list. */
  show(root, current, hasChanged = false) {
    const isNew = current.parent && !this.buttons.has(current), isNext = current.onMainLine && this.buttons.has(current.parent) && !current.children.length;
    if (hasChanged || (isNew && !isNext)) this.root = null;
    else if (isNew) this.element.append(this.mainMove(current)[0]);
    super.show(root, current);
  }

  /** With every side line of its own. */
  sideLine(first) {
    return html("div", { class: "side-line" }, first.line().map((node) =>
      [this.button(node, "inline"), node !== first && node.parent.children.slice(1).map((other) => this.sideLine(other))]));
  }

  button(node, ...rest) {
    const element = super.button(node, ...rest), mark = element.querySelector("b");
    if (mark) mark.title = WORDS.judgements[node.judgement.name];
    return element;
  }
}
