// Buttons, dialogs and notices.

Object.assign(ICONS, {
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  flag: "M6 21V4M6 5h13l-3 4 3 4H6",
  plus: "M12 5v14M5 12h14",
  search: "M16 16l5 5M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0",
  graph: "M4 4v16h16M7 15l4-5 3 3 5-7",
  open: "M3 19V5h6l2 3h10v11z",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  target: "M12 2v5M12 17v5M2 12h5M17 12h5M5 12a7 7 0 1 0 14 0 7 7 0 0 0-14 0",
  cross: "M6 6l12 12M18 6L6 18",
  up: "M12 20V5M6 11l6-6 6 6",
});

const button = (label, onclick, { picture, style = "" } = {}) =>
  html("button", { type: "button", class: `button ${style}`, onclick }, picture && icon(picture), html("span", {}, label));

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const progressBar = (label) => html("progress", { "aria-label": label });
const labelled = (label, field) => html("label", { class: "field" }, html("span", {}, label), field);

/** Radio buttons that look like one switch. Each option is a value and its label. */
function choice(legend, name, options, chosen) {
  return html("fieldset", { class: "choice" }, html("legend", {}, legend), html("div", {}, options.map(([value, ...label]) =>
    html("label", {}, html("input", { type: "radio", name, value, checked: value === chosen }), html("span", {}, label)))));
}

/** `contents` is given a function that closes the dialog with an answer. Without one it gives undefined. */
function dialog(title, contents) {
  return new Promise((resolve) => {
    const close = (answer) => {
      element.close();
      element.remove();
      resolve(answer);
    };
    const element = html("dialog", { "aria-label": title, oncancel: () => close() },
      html("h2", {}, title), contents(close), iconButton("cross", WORDS.close, () => close()));
    document.body.append(element);
    element.showModal();
  });
}

const announcements = html("div", { class: "unseen", role: "log" });

/** For screen readers only. */
function announce(text) {
  announcements.append(html("p", {}, text));
  if (announcements.children.length > 6) announcements.firstChild.remove();
}

/** Replaces a panel's contents. If the focus was there, it goes to the same button, or else the first. */
function refill(panel, ...children) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  fill(panel, children);
  const buttons = [...panel.querySelectorAll("button:enabled")];
  if (focused) (buttons.find((other) => other.textContent === focused.textContent) ?? buttons[0])?.focus({ preventScroll: true });
}

/** A disabled button would lose the keyboard's focus, so this one only looks so. Its action must check too. */
const setAvailable = (element, available) => element.setAttribute("aria-disabled", !available);

/** The buttons and keys that walk through a game. `view` has a `board`, a `node` and a `go(node)`. */
class Stepper {
  constructor(view) {
    const go = (find) => () => find(view.node) && view.go(find(view.node));
    const [start, back, forward, end] = [rootOf, (node) => node.parent, (node) => node.children[0], (node) => node.line().at(-1)].map(go);
    const flip = () => view.board.flip();
    this.keys = { Home: start, ArrowLeft: back, ArrowRight: forward, End: end, f: flip };
    this.element = html("div", { class: "controls" },
      Object.entries({ start, back, forward, end, flip }).map(([name, act]) => iconButton(name, WORDS.steps[name], act)));
  }
}
