/** The page's words, as the server gives them. */

import { state } from "./model.js";

/** Filled once, before anything is drawn. A top-level await would do, but WebKit mishandles one with several importers. */
export const setup = {};

/** The words, the roles, the examples, the downloads and the form's fields, in the present language. */
export const catalogue = () => setup[state.language];

export const say = (key, ...values) => filled(catalogue().words[key], ...values);

/** As the server's refusals come, so that it follows a change of language. */
export const inBoth = (key, ...values) => ({ en: [filled(setup.en.words[key], ...values)], zh: [filled(setup.zh.words[key], ...values)] });

export const joined = (items) => items.join(say("comma"));

/** An option and its value in plain words. */
export function setting(name, value) {
  const { label, choices } = catalogue().fields[name];
  const text = catalogue().values[name]?.[value] ?? choices.find(([each]) => each === value)?.[1] ?? value;
  return value && value !== true ? say("setting", label, text) : label;
}
