// The line to the server's events.
//
// A hidden page must stay on it, or it would miss the end of a match that takes its server along.
// But a browser has only six connections for each server. So every tab passes on what it hears,
// and a hidden one hangs up while it hears from a tab that is in view, or older.

const RETRY_MILLISECONDS = 1000, SILENCE_MILLISECONDS = 30000;

function listen(names, onEvent, onLoss) {
  const tabs = new BroadcastChannel("events"), born = performance.timeOrigin;
  let source, retry, isCaughtUp = false;
  const hangUp = () => {
    source?.close();
    source = null;
  };
  // EventSource gives up after some failures and misses a dead line, so we reconnect ourselves.
  const retryIn = (milliseconds) => {
    clearTimeout(retry);
    retry = setTimeout(() => {
      onLoss();
      connect();
    }, milliseconds);
  };
  const hear = (name, data) => {
    retryIn(SILENCE_MILLISECONDS);
    isCaughtUp ||= name === "results";
    onEvent(name, JSON.parse(data));
  };
  function connect() {
    hangUp();
    retryIn(SILENCE_MILLISECONDS);
    source = new EventSource("events");
    source.onerror = () => {
      hangUp();
      onLoss();
      retryIn(RETRY_MILLISECONDS);
    };
    for (const name of names) {
      source.addEventListener(name, ({ data }) => {
        tabs.postMessage({ name, data, born, hidden: document.hidden });
        hear(name, data);
      });
    }
  }
  tabs.onmessage = ({ data: news }) => {
    if (!news) return source || connect();
    if (!document.hidden || !isCaughtUp || (source && news.hidden && news.born > born)) return;
    hangUp();
    hear(news.name, news.data);
  };
  window.addEventListener("pagehide", () => tabs.postMessage(null));
  document.addEventListener("visibilitychange", () => document.hidden || source || connect());
  connect();
}
