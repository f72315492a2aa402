// The frame around the views: tabs, the address, keys, and the state of the link.

// Browsers refuse to change the address as often as a held key repeats.
const ADDRESS_MILLISECONDS = 150;

const banner = html("div", { class: "banner", role: "status" }), stage = html("div");
const link = new Link(() => {
  showLinkState();
  views[shownName]?.onLinkChange?.();
});
const views = { play: new PlayView(), learn: new LearnView(), analyse: new AnalyseView(), review: new ReviewView(), editor: new EditorView() };
const tabs = Object.entries(WORDS.tabs).map(([name, label]) => html("a", {
  href: `#view=${name}`, "data-view": name,
  onclick: (event) => {
    event.preventDefault();
    showView(name);
  },
}, label));
let shownName, addressTimer;

function showLinkState() {
  const isLoading = link.state === "loading" && known(link.share);
  fill(banner, link.state === "lost" && WORDS.lost, isLoading && [WORDS.loading, assign(progressBar(WORDS.loading), { value: link.share })]);
}

function showView(name, isNewEntry = name !== shownName) {
  const view = views[name], hadFocus = stage.contains(document.activeElement);
  views[shownName]?.leave();
  if (isNewEntry) history.pushState({ view: name }, "");
  if (name !== shownName) fill(stage, view.element);
  shownName = name;
  tabs.forEach((tab) => (tab.ariaCurrent = tab.dataset.view === (view.tab ?? name) ? "page" : null));
  scrollTo(0, 0);
  showLinkState();
  const entered = view.enter();
  noteAddress();
  if (hadFocus && document.activeElement === document.body) view.board.focus();
  return entered;
}

function noteAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    remember("addressed", true, THIS_TAB);
    history.replaceState({ view: shownName }, "", addressOf(shownName, views[shownName].node));
  }, ADDRESS_MILLISECONDS);
}

/** An entry that this page made shows what is stored. A link opens beside the game, never in its place. */
async function followAddress({ isReload }) {
  const asked = address(), name = history.state?.view ?? asked.get("view"), isOwnGame = location.hash === addressOf("play", views.play.last);
  // Chromium drops the state of an entry that changes as it reloads, and gives the address from before.
  const isLink = history.state ? history.state.isLink : !(isReload && recall("addressed"));
  if (!isLink || isOwnGame || !["variant", "sfen", "moves"].some((part) => asked.has(part))) {
    return showView(Object.hasOwn(views, name) && (name !== "review" || views.review.root) ? name : "play", false);
  }
  history.replaceState({ isLink }, "");
  showView("analyse", false);
  clearTimeout(addressTimer);
  views.analyse.leave();
  try {
    views.analyse.open(await nodeOfAddress(asked));
    showView("analyse");
  } catch ({ message }) {
    await showView("analyse");
    views.analyse.say(WORDS.badAddress(message));
  }
}

/** A record that is pasted or dropped on the page is opened. */
function takeRecord(event, data) {
  const source = data.files[0] ?? data.getData("text");
  if (!source || event.target.closest?.("input, textarea") || document.querySelector("dialog")) return;
  event.preventDefault();
  views.analyse.askToOpen(source);
}

function translateFrame() {
  const theme = document.querySelector(".masthead > .tool"), { code, label } = WORDS.otherLanguage;
  document.documentElement.lang = WORDS.code;
  setText(byId("subtitle"), WORDS.subtitle);
  fill(assign(document.querySelector(".masthead nav"), { "aria-label": WORDS.views }), tabs);
  assign(theme, { title: WORDS.theme, "aria-label": WORDS.theme }).before(html("button", {
    class: "tool language", lang: code, title: label, "aria-label": label,
    onclick: () => {
      remember("language", code);
      location.reload();
    },
  }, code.toUpperCase()));
}

translateFrame();
document.querySelector("main").append(banner, stage, announcements);
onKey((key) => {
  if (document.querySelector("dialog")) return false;
  const view = views[shownName], act = key === "Escape" ? () => view.board.select(null) : view.stepper?.keys[key];
  act?.();
  return !!act;
});
addEventListener("paste", (event) => takeRecord(event, event.clipboardData));
addEventListener("drop", (event) => takeRecord(event, event.dataTransfer));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  fill(banner, `${capitalised(event.reason.message)}.`);
});
addEventListener("popstate", followAddress);
link.open();
followAddress({ isReload: performance.getEntriesByType("navigation")[0]?.type === "reload" });
