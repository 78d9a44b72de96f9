/** What this tab has done. It is kept in the tab's own storage, so it outlives a reload and no other tab sees it. */

export const setup = await (await fetch("setup")).json();

/**
 * A step is { table, options, sheets, before, group }: a file, what was asked of it, the sheets that it is known to
 * have, the partition that it is compared with, and the group of --by that is shown.
 * `pending` is a step that is not yet answered.
 */
export const state = {
  language: setup.language,
  view: "start",
  steps: [],
  at: -1,
  pending: setup.first && { table: setup.first, options: {} },
  model: null,
  newRows: null,
  ...JSON.parse(sessionStorage.getItem(location.pathname)),
};

export function remember(changes = {}) {
  sessionStorage.setItem(location.pathname, JSON.stringify(Object.assign(state, changes)));
}

export const currentStep = () => state.steps[state.at];

/** The words, the roles, the examples, the downloads and the form's fields, in the present language. */
export const catalogue = () => setup[state.language];

export const say = (key, ...values) => filled(catalogue().words[key], ...values);

/** `options` with `changes`. An empty value leaves an option at its default. */
export function changed(options, changes) {
  return Object.fromEntries(Object.entries({ ...options, ...changes }).filter(([, value]) => value === true || value?.length));
}
