/** Talking to the server, with progress and a way to cancel. */

import { make } from "./elements.js";
import { say, setup, state } from "./state.js";

const TAB = crypto.randomUUID();

export class Refusal extends Error {
  constructor(message, sheets = []) {
    super(message);
    this.sheets = sheets;
  }
}

async function post(path, body, signal) {
  let answer;
  try {
    answer = await (await fetch(path, { method: "POST", body, signal })).json();
  } catch (error) {
    throw signal?.aborted ? error : new Refusal(say("ended"));
  }
  if (answer.refusal) throw new Refusal(answer.refusal[state.language], answer.sheets);
  return answer;
}

/** One piece of work at a time, shown in `element`. Starting another cancels it. */
export class Activity {
  #controller;

  constructor(element) {
    this.text = make("span", { role: "status" });
    this.bar = make("progress");
    this.button = make("button", { className: "plain", onclick: () => this.cancel() });
    this.element = element;
    element.append(this.text, this.bar, this.button);
  }

  cancel() {
    this.#controller?.abort();
  }

  get isIdle() {
    return !this.#controller;
  }

  /** Runs `work(requests)`, and ends quietly if that is cancelled. */
  async run(work) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    try {
      await work({
        ask: (wish) => this.#ask(wish, signal),
        upload: (file) => this.#upload(file, signal),
        example: (name) => post(`examples/${name}`, null, signal),
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (signal === this.#controller?.signal) {
        this.#controller = null;
        this.element.hidden = true;
      }
    }
  }

  #show(text, share = null) {
    if (this.text.textContent !== text) this.text.textContent = this.bar.ariaLabel = text;
    share === null ? this.bar.removeAttribute("value") : (this.bar.value = share);
    this.button.textContent = say("cancel");
    this.element.hidden = false;
  }

  async #ask(wish, signal) {
    const body = JSON.stringify(wish);
    try {
      for (;;) {
        const { reply, progress, share } = await post(`ask?tab=${TAB}`, body, signal);
        signal.throwIfAborted();
        if (reply) return reply;
        this.#show(progress[state.language], share);
      }
    } finally {
      if (signal.aborted) post(`withdraw?tab=${TAB}`, body).catch(() => {});
    }
  }

  async #upload(file, signal) {
    if (file.size > setup.mostBytes) throw new Refusal(say("tooLarge"));
    this.#show(say("sending", file.name));
    await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Refusal(say("unreadable", file.name))));
    return post(`files?name=${encodeURIComponent(file.name)}`, file, signal);
  }
}

export function save({ key, name }) {
  make("a", { href: `files/${key}`, download: name }).click();
}
