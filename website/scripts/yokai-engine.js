// The engine as a module worker, which takes and gives lines of USI or UCI:
//
//   const engine = new Worker("yokai-engine.js", { type: "module" });
//   engine.onmessage = ({ data }) => console.log(data);
//   engine.postMessage("usi");
//
// The build puts FOLDER and SIZES above: where the engine's files are, and the bytes of each.

// Under this name it serves our own page, whose messages are objects.
const IS_FOR_PAGE = self.name === "yokai-page";
const HOME = new URL(FOLDER, import.meta.url).href;
const ARCHIVES = IS_FOR_PAGE ? ["engine.zip", "page.zip"] : ["engine.zip"];
const PACKAGES = "/packages";

const waiting = [];
let serve = null;
let isServing = false;
let isClosed = false;

self.onmessage = ({ data }) => {
  if (IS_FOR_PAGE) waiting.push(JSON.stringify(data));
  else if (typeof data === "string") for (const line of data.split(/[\r\n]+/)) waiting.push(line);
  else postMessage("info string a message must be a string");
  serveWaiting();
};

async function serveWaiting() {
  if (!serve || isServing) return;
  isServing = true;
  while (waiting.length && !isClosed) await serve().catch(fail);
  isServing = false;
}

// A rejected promise would not reach the client's `onerror`.
function fail(error) {
  isClosed = true;
  if (!IS_FOR_PAGE) postMessage(`info string the engine has failed: ${String(error).trim().split("\n").pop()}`);
  reportError(error);
}

// Fetches the large files side by side, and serves them to Pyodide when it asks.
function download() {
  const names = ["pyodide.asm.wasm", "python_stdlib.zip", ...ARCHIVES];
  const total = names.reduce((sum, name) => sum + SIZES[name], 0);
  let arrived = 0;
  const counter = () =>
    new TransformStream({
      transform(chunk, stream) {
        arrived += chunk.length;
        if (IS_FOR_PAGE) postMessage({ loading: arrived / total });
        stream.enqueue(chunk);
      },
    });
  const files = new Map();
  for (const name of names) {
    const file = fetch(HOME + name).then((response) => {
      if (!response.ok) throw new Error(`${response.url} gives status ${response.status}`);
      return new Response(response.body.pipeThrough(counter())).arrayBuffer();
    });
    files.set(HOME + name, file);
  }
  // Not every server knows WebAssembly's type, which browsers insist on.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) => new Response(await files.get(String(address)), { headers });
  return files;
}

async function startPython(files) {
  const { loadPyodide } = await import(HOME + "pyodide.js");
  const lockFileContents = LOCK;
  // With one core the engine starts no thread, and with a home it seeks no data folder.
  const env = { PYTHON_CPU_COUNT: "1", YOKAI_HOME: "/home", PYTHONPATH: PACKAGES };
  const python = await loadPyodide({ indexURL: HOME, lockFileContents, env });
  for (const name of ARCHIVES) python.unpackArchive(await files.get(HOME + name), "zip", { extractDir: PACKAGES });
  // The amalgamation needs relaxed SIMD, as on other systems it needs AVX2.
  if (!WebAssembly.validate(python.FS.readFile(`${PACKAGES}/usi_engine/core/amalgamation.so`)))
    python.pyimport("os").environ.set("YOKAI_PORTABLE", "1");
  python.pyimport("importlib").invalidate_caches();
  return python;
}

// Resolves after the messages that are already on their way. A timer would be held back for longer.
const channel = new MessageChannel();
const nextTurn = () =>
  new Promise((resolve) => {
    channel.port1.onmessage = () => resolve();
    channel.port2.postMessage(null);
  });

async function start() {
  const files = download();
  // Pyodide would only log a failed download, and wait for ever.
  const [python] = await Promise.all([startPython(files), ...files.values()]);
  files.clear();
  const canPause = "Suspending" in WebAssembly;
  const port = python.pyimport("types").SimpleNamespace.callKwargs({
    can_pause: canPause,
    take: () => (isClosed ? undefined : waiting.shift()),
    post: (text) => postMessage(IS_FOR_PAGE ? JSON.parse(text) : text),
    pause: python.runPython("from pyodide.ffi import run_sync\nlambda turn: lambda: run_sync(turn())")(nextTurn),
    close() {
      isClosed = true;
      self.close();
    },
  });
  const Host = python.pyimport(`website.worker.${IS_FOR_PAGE ? "questions.QuestionHost" : "lines.LineHost"}`);
  const work = Host(port).serve.copy();
  serve = async () => (canPause ? work.callPromising() : work());
  if (IS_FOR_PAGE) postMessage({ ready: true });
  serveWaiting();
}

start().catch(fail);
