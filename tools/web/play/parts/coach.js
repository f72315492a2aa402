// Explains each rule once, when it first matters.

class Coach {
  constructor() {
    this.element = html("div", { class: "coach", role: "status" });
    this.seen = recall("tips", (names) => new Set(names)) ?? new Set();
  }

  /** Shows the first of the topics that is new. A tip stays until the player has moved. */
  offer(topics, variant) {
    const names = topics.map((topic) => (topic in WORDS.tips ? topic : topic + sizeOf(variant)));
    const name = names.find((each) => !this.seen.has(each));
    if (!name) return this.clear();
    this.shown = name;
    fill(this.element, svg("svg", { class: "face", viewBox: "-34 -34 68 68", "aria-hidden": "true" }, svg("use", { href: "#kodama" })),
      html("div", {}, html("h3", {}, WORDS.tips[name][0]), html("p", {}, WORDS.tips[name][1]),
        name.startsWith("aim") && html("a", { href: "#view=learn" }, WORDS.takeLessons)));
  }

  dismiss() {
    if (this.shown) remember("tips", [...this.seen.add(this.shown)]);
    this.clear();
  }

  clear() {
    this.shown = null;
    fill(this.element);
  }

  forget() {
    this.seen.clear();
    remember("tips", []);
  }
}
