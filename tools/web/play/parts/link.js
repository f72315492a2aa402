// The page's questions to Python, wherever that runs. messages.py has their form.
//
// The function `connect(page)` comes from outside, and returns a function that sends a message.
// It calls `page.loading(share)` while it starts, `page.ready(offer)` once it can be asked,
// `page.receive(message)` with each reply, and `page.lost()` until it is ready again.

class Refusal extends Error {}

class Link {
  /** `onChange` is called when the link comes or goes. */
  constructor(onChange) {
    Object.assign(this, { onChange, state: "loading", share: null, waiting: new Map(), lastId: 0 });
    /** The other engines, and whether the 3x4 table can be built. */
    this.offer = { guests: [], solves: false };
  }

  open() {
    this.send = connect(this);
  }

  loading(share) {
    this.share = share;
    this.onChange();
  }

  ready(offer) {
    Object.assign(this, { offer, state: "ready" });
    this.waiting.forEach(({ question }) => this.send(question));
    this.onChange();
  }

  lost() {
    if (this.state === "lost") return;
    this.state = "lost";
    this.onChange();
  }

  receive({ id, news, answer, error }) {
    const waiter = this.waiting.get(id);
    if (!waiter) return;
    if (news) return waiter.onNews?.(news);
    this.waiting.delete(id);
    if (answer) waiter.resolve(answer);
    else waiter.reject(new Refusal(error));
  }

  /** Once `signal` is aborted the search is stopped, and the promise is never settled. */
  ask(ask, parts, { signal, onNews } = {}) {
    const id = ++this.lastId, question = { ...parts, id, ask, language: WORDS.code };
    return new Promise((resolve, reject) => {
      if (signal?.aborted) return;
      this.waiting.set(id, { question, onNews, resolve, reject });
      if (this.state === "ready") this.send(question);
      signal?.addEventListener("abort", () => this.waiting.delete(id) && this.state === "ready" && this.send({ stop: id }));
    });
  }
}

/** Work of which only the latest counts. */
class Errand {
  /** Ends the one before, and gives the new one's signal. */
  begin() {
    this.end();
    this.controller = new AbortController();
    return this.controller.signal;
  }

  end() {
    this.controller?.abort();
  }
}

/** Like a question, it never ends once `signal` is aborted. */
const pause = (milliseconds, signal) => new Promise((resolve) => setTimeout(() => signal.aborted || resolve(), milliseconds));
