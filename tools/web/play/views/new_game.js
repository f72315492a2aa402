// The dialog that sets up a game.

const OWN_ENGINE = "Yokai";
const CLOCKS = [[1, 2], [3, 2], [5, 5], [10, 5], [20, 10]];
const BOARDS = ["yokai3x4", "yokai5x6"];
const USUAL_CHOICES = { variant: BOARDS[0], opponent: "own", level: "2", side: "0", clock: "" };

/** A game's settings: `opponent` is own, friend or guest; `clock` is seconds and increment. */
function settingsOf({ opponent, level, side, clock }) {
  const [kind, ...name] = opponent.split(" "), [minutes, increment] = clock.split("+").map(Number);
  return {
    opponent: kind, guest: name.join(" "), level: +level,
    side: side === "either" ? Math.round(Math.random()) : +side,
    clock: clock ? [60 * minutes, increment] : null,
  };
}

/** Gives the form's choices, or undefined. With a `node`, the game goes on from there. */
function askForGame(node, warns) {
  const last = { ...USUAL_CHOICES, ...recall("choices"), ...(node && { variant: rootOf(node).variant, side: `${node.position.turn}` }) };
  const option = (value, label, chosen) => new Option(label, value, false, value === chosen);
  const boards = BOARDS.map((name) => {
    const [title, note] = WORDS.boards[sizeOf(VARIANTS[name])];
    return [name, html("b", {}, title), html("small", {}, note)];
  });
  const opponent = html("select", { name: "opponent" }, option("own", WORDS.computer, last.opponent),
    link.offer.guests.map(({ name }) => option(`guest ${name}`, name, last.opponent)), option("friend", WORDS.friend, last.opponent));
  const level = html("input", { type: "range", name: "level", min: 0, max: 20, value: last.level, "aria-label": WORDS.level }), levelName = html("b");
  const levelField = labelled([`${WORDS.level} `, levelName], level);
  const sides = choice(WORDS.yourSide, "side", ["0", "1", "either"].map((value, side) => [value, WORDS.sideChoices[side]]), last.side);
  const clock = html("select", { name: "clock" }, option("", WORDS.noClock, last.clock), CLOCKS.map((parts) => option(parts.join("+"), WORDS.clockName(...parts), last.clock)));
  const form = html("form", { oninput: update },
    node ? html("p", {}, WORDS.fromPosition) : choice(WORDS.boardSize, "variant", boards, BOARDS.includes(last.variant) ? last.variant : BOARDS[0]),
    labelled(WORDS.opponent, opponent), levelField, sides, labelled(WORDS.clock, clock),
    warns && html("p", { class: "faint" }, WORDS.replacesGame), html("button", { class: "button primary", autofocus: true }, WORDS.start));
  const chosen = () => ({ ...last, ...Object.fromEntries(new FormData(form)) });

  function update() {
    const size = sizeOf(VARIANTS[chosen().variant]);
    link.offer.guests.forEach(({ boards }, index) => (opponent.options[index + 1].disabled = !boards.includes(size)));
    if (opponent.selectedOptions[0].disabled) opponent.value = "own";
    levelField.hidden = opponent.value !== "own";
    sides.hidden = opponent.value === "friend";
    levelName.textContent = level.ariaValueText = WORDS.levelName(+level.value);
  }

  update();
  return dialog(WORDS.newGame, (close) => assign(form, {
    onsubmit: (event) => {
      event.preventDefault();
      remember("choices", chosen());
      close(chosen());
    },
  }));
}
