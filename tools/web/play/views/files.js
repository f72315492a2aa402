// Opening and saving records, and the address that holds a game.

/** As in `#view=analyse&variant=yokai3x4&moves=2c2b,2a2b`. The usual start is left out. */
function addressOf(view, node) {
  const { variant, sfen, moves } = node ? gameAt(node) : {};
  const parts = { view, variant, sfen: sfen !== SETTING.starts[variant] && sfen.replaceAll(" ", "_"), moves: moves?.join() };
  return `#${Object.entries(parts).filter(([, value]) => value).map(([name, value]) => `${name}=${value.replaceAll("+", "%2B")}`).join("&")}`;
}

/** The node that the address names, once Python has checked it. */
async function nodeOfAddress(asked) {
  // A + that was typed as it is arrives as a blank.
  const part = (name) => (asked.get(name) ?? "").replaceAll(" ", "+"), variant = part("variant").toLowerCase() || BOARDS[1];
  const question = { variant, sfen: part("sfen").replaceAll("_", " ") || (SETTING.starts[variant] ?? ""), moves: part("moves").split(",").filter(Boolean) };
  const { sfen, moves } = await link.ask("position", question);
  return follow(newTree(variant, sfen), moves);
}

const base64 = (blob) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1] ?? ""), onerror: () => reject(reader.error) });
  reader.readAsDataURL(blob);
});

/** Gives a record's `tree` and `warnings`, or undefined. `source` is a file or text to begin with. */
function askToOpen(source) {
  return dialog(WORDS.openTitle, (close) => {
    const text = html("textarea", { rows: 7, spellcheck: "false", autocapitalize: "off" }), result = html("div", { role: "alert" });
    const picker = html("input", { type: "file", hidden: true, onchange: () => read(picker.files[0]).then(() => (picker.value = "")) });

    async function read(blob, index) {
      try {
        if (blob.size > SETTING.largestFile) return fill(result, html("p", { class: "note" }, WORDS.tooLarge));
        const record = await link.ask("read", { data: await base64(blob), name: (blob.name ?? WORDS.pasted).slice(-100), index: index ?? 0 });
        if (known(index) || record.games.length === 1) return close(record);
        fill(result, html("p", {}, WORDS.chooseGame), html("div", { class: "games" }, record.games.map(([White, Black, outcome], number) =>
          button(`${number + 1}. ${playersOf({ headers: { White, Black } }).join(" – ")} ${resultText(outcome)}`, () => read(blob, number)))));
      } catch ({ message }) {
        fill(result, html("p", { class: "note" }, WORDS.unreadable(message)));
      }
    }

    if (typeof source === "string") text.value = source;
    if (source) read(typeof source === "string" ? new Blob([source]) : source);
    return [labelled(WORDS.paste, text), html("div", { class: "offers" },
      button(WORDS.open, () => read(new Blob([text.value])), { style: "primary" }), button(WORDS.chooseFile, () => picker.click(), { picture: "open" })), picker, result];
  });
}

function askToSave(root, node) {
  const problem = html("p", { class: "note", role: "alert" });
  const copyable = (label, value) => labelled(label, html("input", { readonly: true, value, onfocus: ({ target }) => target.select() }));

  async function save(format, suffix) {
    try {
      const { text } = await link.ask("write", { ...packTree(root), format });
      const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
      html("a", { href, download: `${root.variant}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch ({ message }) {
      setText(problem, message);
    }
  }

  // By custom a .kif file is in cp932, and a .kifu file in UTF-8.
  return dialog(WORDS.saveTitle, () => [
    html("div", { class: "offers" }, [["pgn", "pgn"], ["kif", "kifu"]].map(([format, suffix]) =>
      button(WORDS.saveAs(format.toUpperCase()), () => save(format, suffix), { picture: "save" }))), problem,
    copyable(WORDS.link, new URL(addressOf("analyse", node), location.href).href), copyable(WORDS.position, node.position.sfen())]);
}
