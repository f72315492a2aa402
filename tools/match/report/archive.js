// A match's views, and its finished games: a list with filters beside the replay of one.

const PAGE_GAMES = 10;

/** Shows the view that the address names, now and whenever it changes. */
function followViews(usual, onGames) {
  const follow = () => {
    const tabs = [...document.querySelectorAll(".masthead nav a")], names = tabs.map((tab) => tab.hash.slice(1));
    const asked = address(), shown = asked.has("game") ? "games" : names.find((name) => asked.has(name)) ?? usual;
    tabs.forEach((tab, index) => {
      tab.ariaCurrent = names[index] === shown ? "page" : null;
      byId(`${names[index]}-view`).hidden = names[index] !== shown;
    });
    if (shown === "games") onGames();
  };
  window.onhashchange = follow;
  follow();
}

/** From the form of `index_row`. */
const readRow = ([stage, round, first, second, result, reason, plies, counts], number) =>
  ({ number, stage, round, players: [first, second], result, reason, plies, counts });

const pairOf = (players, winner) => html("span", { class: "pair" }, players.map((name, side) =>
  html("span", {}, side > 0 && html("small", {}, "vs "), html(side === winner ? "b" : "span", { class: "name" }, name))));

class Archive {
  /** `load` fetches a game's record by its number. `downloads` gives its files' addresses from its row and record.
   * `failure` says why a game of that number did not load. */
  constructor(load, downloads, failure = (number) => `Game ${number} could not be loaded.`) {
    Object.assign(this, { load, downloads, failure, rows: [], listed: [], offset: 0 });
    const filter = (label, ...options) => dropdown({ "aria-label": label }, () => this.refilter(),
      html("option", { value: "any" }, `Any ${label.toLowerCase()}`), options.map(([value, text]) => html("option", { value }, text)));
    this.filters = {
      engine: filter("Engine"),
      result: filter("Result", ["1-0", "First player won"], ["0-1", "Second player won"], ["1/2-1/2", "Drawn"], ["won", "This engine won"], ["lost", "This engine lost"]),
      reason: filter("Ending"),
    };
    this.offered = { engine: new Map(), reason: new Map() };
    this.list = html("ol", { class: "game-list" });
    this.range = html("span", { class: "faint", role: "status" });
    this.earlier = iconButton("back", "Earlier games", () => this.showList(this.offset - PAGE_GAMES));
    this.later = iconButton("forward", "Later games", () => this.showList(this.offset + PAGE_GAMES));
    const number = html("input", { type: "number", min: 1, placeholder: "No.", "aria-label": "Game number", onchange: () => {
      if (number.value) this.open({ number: number.value });
      number.value = "";
      number.blur();
    } });
    this.message = html("p", { class: "card empty", hidden: true });
    this.stage = html("div", { id: "replay" });
    this.replay = new Replay(this.stage, (step) => {
      // The address runs ahead of the board while a game loads.
      const current = address().get("game") ?? this.shown.number;
      this.open(step > 0 ? this.listed.find((row) => row.number > current) : this.listed.findLast((row) => row.number < current));
    });
    fill(byId("games-view"), html("div", {}, this.message, this.stage), html("section", { class: "card browser", "aria-label": "Finished games" },
      html("div", { class: "filters" }, Object.values(this.filters)), this.list, html("div", { class: "pager" }, this.earlier, this.range, this.later, number)));
  }

  add(rows) {
    for (const data of rows) {
      const row = readRow(data, this.rows.length + 1);
      this.rows.push(row);
      for (const name of row.players) {
        const option = this.offer("engine", name, `${name} (not counted)`);
        if (row.counts && option.textContent !== name) option.textContent = name;
      }
      this.offer("reason", row.reason, reasonText(row.reason));
    }
    this.applyFilters();
  }

  /** Starts the list anew. A filter stays as it was set, if that is still to be had. */
  replace(rows) {
    const chosen = Object.keys(this.offered).map((filter) => [filter, this.filters[filter].selectedIndex && this.filters[filter].value]);
    for (const [filter, options] of Object.entries(this.offered)) {
      options.clear();
      this.filters[filter].length = 1;
    }
    Object.assign(this, { rows: [], shown: null });
    this.add(rows);
    for (const [filter, value] of chosen) this.filters[filter].selectedIndex = this.offered[filter].get(value)?.index ?? 0;
    this.applyFilters();
  }

  offer(filter, value, text) {
    const options = this.offered[filter];
    if (!options.has(value)) options.set(value, this.filters[filter].appendChild(new Option(text, value)));
    return options.get(value);
  }

  applyFilters() {
    const { engine, result, reason } = Object.fromEntries(Object.entries(this.filters).map(([name, list]) => [name, list.selectedIndex ? list.value : null]));
    const personal = ["won", "lost"];
    for (const option of this.filters.result) option.disabled = !known(engine) && personal.includes(option.value);
    if (!known(engine) && personal.includes(result)) {
      this.filters.result.selectedIndex = 0;
      return this.applyFilters();
    }
    const wanted = (row) => (personal.includes(result) ? ((row.players[0] === engine) === (result === "won") ? "1-0" : "0-1") : result ?? row.result);
    this.listed = this.rows.filter((row) =>
      (!known(engine) || row.players.includes(engine)) && row.result === wanted(row) && row.reason === (reason ?? row.reason));
    this.showList(this.offset < this.listed.length ? this.offset : 0);
  }

  refilter() {
    this.offset = 0;
    this.applyFilters();
    if (!this.listed.length) this.goTo("#games");
    else if (this.stage.hidden || !this.listed.includes(this.shown)) this.open(this.listed[0]);
  }

  showList(offset) {
    const rows = this.listed.slice(offset, offset + PAGE_GAMES);
    // Rows that stay are left in place, so that the keyboard's focus survives a new game.
    const items = rows.map((row) => [...this.list.children].find((item) => item.row === row) ?? Object.assign(this.item(row), { row }));
    for (const item of [...this.list.children]) if (!items.includes(item)) item.remove();
    items.forEach((item, index) => {
      if (this.list.children[index] !== item) this.list.insertBefore(item, this.list.children[index] ?? null);
      item.firstChild.ariaCurrent = item.row === this.shown && !this.stage.hidden ? "true" : null;
    });
    this.offset = offset;
    this.range.textContent = rows.length ? `${count(offset + 1)}–${count(offset + rows.length)} of ${count(this.listed.length)}` : "No games";
    this.earlier.disabled = offset === 0;
    this.later.disabled = offset + PAGE_GAMES >= this.listed.length;
  }

  item({ number, players, result, reason, plies, counts }) {
    const winner = winnerOf(result), onclick = () => this.stage.scrollIntoView({ block: "nearest" });
    return html("li", {}, html("a", { href: `#game=${number}`, class: !counts && "uncounted", onclick }, html("small", {}, number),
      pairOf(players, winner),
      html("b", {}, resultText(result)), html("small", { class: "how" }, `${reasonText(reason)} · ${plies} ${plies === 1 ? "ply" : "plies"}${counts ? "" : " · not counted"}`)));
  }

  open(row) {
    if (row) this.goTo(`#game=${row.number}`);
  }

  goTo(hash) {
    if (location.hash === hash) this.followAddress();
    else location.hash = hash;
  }

  say(text) {
    this.message.textContent = text;
    this.message.hidden = !text;
    this.stage.hidden = !!text;
    if (text) this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  }

  async followAddress() {
    const asked = (this.asked = address()), usual = this.listed.includes(this.shown) ? this.shown : this.listed[0];
    const row = asked.has("game") ? this.rows[asked.get("game") - 1] : usual, last = this.rows.length;
    if (!last) return this.say("No game has finished yet.");
    if (!row) return this.say(asked.has("game") ? `This match has no game ${asked.get("game")}. The last is game ${last}.` : "No game fits these filters.");
    const record = await this.load(row.number).catch(() => null);
    if (asked !== this.asked) return;
    if (!record) return this.say(this.failure(row.number));
    this.say("");
    this.shown = row;
    const root = treeOfRecord(record), place = this.listed.indexOf(row);
    const about = [`Game ${row.number}`, row.stage, `round ${row.round}`].filter(Boolean);
    const remark = !row.counts && "This game is not counted: one of its engines was disqualified, or played its games again.";
    this.replay.open({ ...row, root, about, remark, others: true, downloads: this.downloads(row, record) }, Replay.find(root, asked));
    this.showList(place < 0 ? this.offset : place - (place % PAGE_GAMES));
  }
}
