/**
 * What the user has asked for. Every action edits this at once, and the rest of the page follows it.
 * It is kept in the tab's own storage, so it outlives a reload and no other tab sees it.
 */

export const state = {
  language: "en",
  view: "start",
  /**
   * A step is { table, options, names, group, before, usualRoles, period, leftK }: a file, the command's options, the clusters' names by
   * the fingerprints of their rows, the group of --by that is shown, the partition that the result is compared with,
   * and what a choice returns to: the columns' own roles, a panel's period, and the k that was automatic.
   */
  steps: [],
  at: -1,
  /** The last step whose answer was shown, and its partition. Cancel returns there. */
  answered: { at: -1 },
  /** Files still to write, each { wish, at }: what was asked at the click, and at which step. */
  downloads: [],
  model: null,
  /** { table, options } */
  newRows: null,
};

let follower;

/** `follow` is called after every change. Returns whether the tab had an earlier state. */
export function restore(follow) {
  const stored = JSON.parse(sessionStorage.getItem(location.pathname));
  follower = follow;
  Object.assign(state, stored);
  return Boolean(stored);
}

/** For bookkeeping that the page need not follow. */
export function remember(changes) {
  sessionStorage.setItem(location.pathname, JSON.stringify(Object.assign(state, changes)));
}

export function update(changes = {}) {
  remember(changes);
  follower();
}

export const asked = () => state.steps[state.at];

export const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** `options` with `changes`, in a fixed order. An empty value leaves an option at its default. */
export function changed(options, changes) {
  const given = Object.entries({ ...options, ...changes }).filter(([, value]) => value === true || value?.length);
  return Object.fromEntries(given.sort(([first], [second]) => (first < second ? -1 : 1)));
}

function push(step, more) {
  const answered = state.answered.at > state.at ? { at: state.at } : state.answered;
  update({ steps: [...state.steps.slice(0, state.at + 1), step], at: state.at + 1, answered, ...more });
}

export function openTable(table) {
  push({ table, options: {}, names: {}, group: "", usualRoles: {} }, { view: "result", newRows: null });
}

/** The last step with each table, the latest first. */
export const lastSteps = () => [...new Map(state.steps.slice(0, state.at + 1).map((step) => [step.table.key, step])).values()].reverse();

export function returnTo(step) {
  step === asked() ? update({ view: "result" }) : push(step, { view: "result", newRows: null });
}

/** A cluster has a fingerprint in each group of --by. */
export const nameOf = ({ rows }, { names } = asked()) => rows.map((each) => names[each]).find(Boolean);

/** One step on from what was last asked, whether or not that has its answer yet. */
export function edit(parts) {
  const step = { ...asked(), ...parts };
  isSame(step, asked()) ? update() : push(step);
}

export function change(changes, parts) {
  const { table, options: earlier, group } = asked();
  const options = changed(earlier, changes);
  if (isSame(options, earlier)) return update();
  const before = state.steps[state.answered.at]?.table.key === table.key ? state.answered.partition : undefined;
  edit({ options, before, group: options.by === earlier.by ? group : "", ...parts });
}

export function goTo(at) {
  update({ at, view: at < 0 ? "start" : state.view });
}

/** Gives up the steps that have no answer, and the files that waited for them. Redo has the steps still. */
export function goBack() {
  const { at } = state.answered;
  const last = at === state.at ? at - 1 : at; // after a reload, the answered step itself may be under way
  remember({ downloads: state.downloads.filter((download) => download.at === undefined || download.at <= last) });
  goTo(last);
}

export function changeNewRows(changes) {
  update({ newRows: { ...state.newRows, options: changed(state.newRows.options, changes) } });
}
