// What the browser keeps for us. Each tab has its own copy, and a new tab starts from the newest.

const MEMORY_VERSION = 1;
const THIS_TAB = ["sessionStorage"], STORES = [...THIS_TAB, "localStorage"];

// A browser may deny storage or have no room, and things then last until the page is closed.

function remember(name, value, stores = STORES) {
  const text = JSON.stringify({ version: MEMORY_VERSION, value });
  try {
    // A forgotten tab has nothing new, and must not put its old game in place of a newer one.
    if (sessionStorage.getItem(`yokai-${name}`) !== text) stores.forEach((store) => window[store].setItem(`yokai-${name}`, text));
  } catch {}
}

/** `revive` makes something of the value, and throws if it is damaged. */
function recall(name, revive = (value) => value) {
  for (const store of STORES) {
    try {
      const { version, value } = JSON.parse(window[store].getItem(`yokai-${name}`));
      if (version === MEMORY_VERSION) return revive(value);
    } catch {}
  }
}
