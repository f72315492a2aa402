// The service worker, which keeps the whole site for visits without a network.
// The build puts VERSION and FILES above. A new version takes over once the old one's tabs are closed.

// Sites under other paths of the same host have caches beside ours.
const PREFIX = `yokai ${registration.scope} `;
const CACHE = PREFIX + VERSION;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
}

async function dropOlder() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
}

async function answer(request) {
  const address = new URL(request.url);
  // Some hosts redirect index.html to its folder, so the page is kept under the folder's name.
  address.pathname = address.pathname.replace(/\/index\.html$/, "/");
  return (await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(store()));
addEventListener("activate", (event) => event.waitUntil(dropOlder()));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
