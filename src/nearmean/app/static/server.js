/** Talking to the server. An outcome is { reply }, or { refusal } in both languages. */

import { inBoth, setup } from "./words.js";

const MOST_KEPT = 24;
/** By wish. The same wish always has the same outcome, so Undo needs no request. */
const outcomes = new Map();

export function outcomeOf(wish) {
  const key = JSON.stringify(wish);
  const outcome = outcomes.get(key);
  if (outcomes.delete(key)) outcomes.set(key, outcome); // the last in use is the last to go
  return outcome;
}

export const forget = (wish) => outcomes.delete(JSON.stringify(wish));

async function post(path, body, signal) {
  try {
    return await (await fetch(path, { method: "POST", body, signal })).json();
  } catch {
    return { refusal: inBoth("ended"), mayPass: true };
  }
}

/** Works on one wish at a time. */
export class Lane {
  #work;

  /** `onOutcome` is called when a wish has its outcome, and `onProgress` while it has none. */
  constructor(onOutcome, onProgress) {
    Object.assign(this, { onOutcome, onProgress });
  }

  get isBusy() {
    return Boolean(this.#work);
  }

  /** { progress, share }, once the work has taken a moment. */
  get status() {
    return this.#work?.status;
  }

  /** Works on the first of `wishes` that has no outcome, and stops any other work. */
  pursue(wishes) {
    const body = JSON.stringify(wishes.find((wish) => wish && !outcomeOf(wish)));
    if (body === this.#work?.body) return;
    this.#work?.stop();
    this.#work = body && this.#start(body);
  }

  #start(body) {
    const [asker, controller] = [crypto.randomUUID(), new AbortController()];
    const stop = () => {
      controller.abort();
      post(`withdraw?asker=${asker}`, body);
    };
    const work = { body, stop };
    const poll = async () => {
      const outcome = await post(`ask?asker=${asker}`, body, controller.signal);
      if (controller.signal.aborted) return;
      if (outcome.progress) {
        work.status = outcome;
        this.onProgress();
        return poll();
      }
      outcomes.set(body, outcome);
      for (const old of [...outcomes.keys()].slice(0, -MOST_KEPT)) outcomes.delete(old);
      this.#work = undefined;
      this.onOutcome();
    };
    poll();
    return work;
  }
}

/** The stored file's { key, name, isModel }, or a refusal. */
export async function upload(file, signal) {
  if (file.size > setup.mostBytes) return { refusal: inBoth("tooLarge") };
  const isReadable = await file.slice(0, 1).arrayBuffer().then(() => true, () => false);
  if (!isReadable) return { refusal: inBoth("unreadable", file.name) };
  return post(`files?name=${encodeURIComponent(file.name)}`, file, signal);
}

export const example = (name, signal) => post(`examples/${name}`, null, signal);

export function save({ key, name }) {
  Object.assign(document.createElement("a"), { href: `files/${key}`, download: name }).click();
}
