// What every page needs: elements, icons, the address and the theme.
// Text from a record reaches the page only as a text node or an attribute's value.

const byId = (id) => document.getElementById(id);
const pageData = (name) => JSON.parse(byId(`data-${name}`).textContent);
const known = (value) => value !== null && value !== undefined;
const count = (number) => number.toLocaleString("en");
const twoDigits = (number) => String(number).padStart(2, "0");

/** Children that are null, false or "" are left out, as are such attributes in `assign`. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** It leaves the same text alone, which spares a layout and keeps a reader's selection. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value || value === 0) element.setAttribute(name, value);
  }
  return element;
}

const SVG = document.querySelector(".sprite").namespaceURI;
const html = (tag, attributes = {}, ...children) => fill(assign(document.createElement(tag), attributes), children);
const svg = (tag, attributes = {}, ...children) => fill(assign(document.createElementNS(SVG, tag), attributes), children);

const ICONS = {
  start: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  end: "M18 5v14M6 5l8 7-8 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  theme: "M20 14a8 8 0 1 1-10-10 6.5 6.5 0 0 0 10 10z",
};
const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
const iconButton = (name, label, onclick) => html("button", { class: "tool", "aria-label": label, title: label, onclick }, icon(name));

/** What follows the # of the address, such as `game=7&ply=20`. */
const address = () => new URLSearchParams(location.hash.slice(1));

/** Calls `act` with the key, unless the key belongs to a field or the browser. It returns whether it used it. */
function onKey(act) {
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input:focus, select:focus")) return;
    if (act(event.key.length === 1 ? event.key.toLowerCase() : event.key)) event.preventDefault();
  });
}

/** A list to choose from that leaves the replay its keys. It keeps the focus only while the keyboard is choosing. */
function dropdown(attributes, onChoice, ...options) {
  let isTyping = false;
  const list = html("select", {
    ...attributes,
    onpointerdown: () => void (isTyping = false),
    onkeydown: (event) => {
      isTyping = !["ArrowLeft", "ArrowRight", "Home", "End", "[", "]"].includes(event.key);
      if (!isTyping) list.blur();
    },
    onchange: () => {
      if (!isTyping) list.blur();
      onChoice();
    },
  }, options);
  return list;
}

function addThemeButton() {
  const style = document.documentElement.style;
  // A browser may deny storage to a file, and the choice then lasts for the visit.
  try { style.colorScheme = localStorage.getItem("yokai-theme") ?? ""; } catch {}
  document.querySelector(".masthead").append(iconButton("theme", "Switch between light and dark", () => {
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
    try { localStorage.setItem("yokai-theme", style.colorScheme); } catch {}
  }));
}

addThemeButton();
