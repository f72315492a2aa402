// Carries the page's messages to the engine's worker, and starts another if that fails.

function connect(page) {
  const RETRY_MILLISECONDS = 3000;
  let worker;
  function open() {
    worker = new Worker("yokai-engine.js", { type: "module", name: "yokai-page" });
    worker.onmessage = ({ data }) => {
      if ("loading" in data) page.loading(data.loading);
      else if (data.ready) {
        page.ready({ guests: [], solves: false });
        // Only now, so that the offline copy comes from the browser's cache and not from the server.
        navigator.serviceWorker?.register("offline.js").catch(console.warn);
      } else page.receive(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      console.warn(event.message);
      worker.terminate();
      page.lost();
      setTimeout(open, RETRY_MILLISECONDS);
    };
  }
  const footer = document.body.appendChild(document.createElement("footer"));
  footer.style = "padding: 1em; text-align: center; font-size: 0.8em";
  footer.innerHTML = '<a href="licences.txt">Licences</a>';
  page.loading(0);
  open();
  return (message) => worker.postMessage(message);
}
