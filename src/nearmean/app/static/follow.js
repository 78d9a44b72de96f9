/** Keeps the server at work on what the model asks for, and gathers what is known of it so far. */

import { asked, changed, isSame, openTable, remember, state, update } from "./model.js";
import { Lane, forget, outcomeOf, save } from "./server.js";
import { inBoth } from "./words.js";

/** The options that decide which cells a file has. */
const OF_THE_SOURCE = ["sheet", "header", "encoding", "decimal"];

export const known = {
  /** The last answer for this table, and its step. It is for an earlier step unless `isCurrent`. */
  answer: null,
  step: null,
  isCurrent: false,
  /** The whole report, the file's own columns, and the scores of each k. */
  report: null,
  source: null,
  scores: null,
  areScoresCurrent: false,
  /** { sheets, wish, assigned } for the new rows. */
  newRows: {},
  /** Refusals, each with its wish. */
  refused: null,
  refusedReport: null,
  refusedRows: null,
  /** { title, refusal } of an upload or a download, which is no step. */
  notice: null,
  /** { status, cancel } while a file is sent. */
  opening: null,
  isReportPaused: false,
};

export const lanes = {};

export function openLanes(onProgress) {
  for (const name of ["answer", "newRows", "downloads", "extras"]) lanes[name] = new Lane(() => update(), onProgress);
}

export function wishFor(task, { table, options, names, group, before }, more) {
  const files = { table: table.key, ...(task === "answer" && before && { before }) };
  return { task, files, options: { ...options, lang: state.language }, names, ...(task !== "write" && { group }), ...more };
}

export const sourceOptions = (options) => changed({}, Object.fromEntries(OF_THE_SOURCE.map((name) => [name, options[name]])));

const sourceWish = (table, options) => ({ task: "source", files: { table: table.key }, options: sourceOptions(options) });

/** A single k is left open again, so that its neighbours have scores. */
function scoresWish({ table, options, group }) {
  const open = changed(options, { k: /^\d+$/.test(options.k) ? "" : options.k, prove: "" });
  return { task: "scores", files: { table: table.key }, options: open, group };
}

const refusalOf = (wish) => (outcomeOf(wish)?.refusal ? { wish, ...outcomeOf(wish) } : null);

let lastAsked;

export function follow() {
  const step = asked();
  if (step !== lastAsked) Object.assign(known, { notice: null, isReportPaused: false });
  lastAsked = step;
  const isSettled = followAnswer(step);
  followNewRows(step, isSettled);
  followDownloads(isSettled);
  followExtras(isSettled && step);
}

function followAnswer(step) {
  const wish = step && wishFor("answer", step);
  const { reply } = outcomeOf(wish) ?? {};
  lanes.answer.pursue([wish]);
  if (step?.table.key !== known.step?.table.key) Object.assign(known, { answer: null, step: null, report: null, source: null, scores: null });
  if (reply) {
    if (reply !== known.answer) known.report = null;
    Object.assign(known, { answer: reply, step });
    remember({ answered: { at: state.at, partition: reply.partition } });
  }
  Object.assign(known, { isCurrent: Boolean(reply), refused: refusalOf(wish) });
  return !lanes.answer.isBusy;
}

/** In the order asked, each as it was asked. The first waits for the answer, whose fit it needs. */
function followDownloads(isSettled) {
  for (let outcome; (outcome = outcomeOf(state.downloads[0]?.wish)); ) {
    const [{ wish }, ...later] = state.downloads;
    outcome.reply ? save(outcome.reply) : (known.notice = { title: inBoth("notWritten"), ...outcome });
    forget(wish);
    remember({ downloads: later });
  }
  if (isSettled || lanes.downloads.isBusy || !state.downloads.length) lanes.downloads.pursue([state.downloads[0]?.wish]);
}

function followExtras(step) {
  known.refusedReport = null;
  if (!step) return lanes.extras.pursue([]);
  // The reader may have passed over the fullest sheet.
  const source = sourceWish(step.table, { sheet: known.isCurrent && known.answer.preview.sheet, ...step.options });
  const scores = known.isCurrent && scoresWish(step);
  const report = known.isCurrent && !known.answer.isWhole && wishFor("report", step);
  lanes.extras.pursue([source, ...(state.downloads.length || known.isReportPaused ? [] : [scores, report])]);
  known.source = outcomeOf(source) ? outcomeOf(source).reply : known.source;
  known.scores = outcomeOf(scores) ? outcomeOf(scores).reply : known.scores;
  known.areScoresCurrent = Boolean(outcomeOf(scores));
  known.report = outcomeOf(report)?.reply;
  known.refusedReport = refusalOf(report);
}

/** A workbook's fullest sheet is likely to hold the old rows, so where there are several the user chooses. */
function followNewRows(step, isSettled) {
  Object.assign(known, { newRows: {}, refusedRows: null });
  if (state.view !== "assign" || !state.newRows) return lanes.newRows.pursue([]);
  const { table, options } = state.newRows;
  const source = sourceWish(table, {});
  const writing = !state.model && step && !step.options.by && isSettled && wishFor("write", step, { kind: "json" });
  const [model, sheets] = [state.model ?? outcomeOf(writing)?.reply, outcomeOf(source)?.reply?.sheets];
  const isChosen = outcomeOf(source) && (options.sheet || !(sheets?.length > 1));
  const wish = model && isChosen && { task: "answer", files: { model: model.key, table: table.key }, options: { ...options, lang: state.language } };
  lanes.newRows.pursue([source, writing, wish]);
  known.newRows = { sheets, wish, assigned: outcomeOf(wish)?.reply };
  known.refusedRows = refusalOf(writing) ?? refusalOf(wish);
}

export function download(wish, at) {
  if (!state.downloads.some((each) => isSame(each.wish, wish))) update({ downloads: [...state.downloads, { wish, at }] });
}

/** `send(signal)` stores a file. A model is known by its content, wherever it is dropped. */
export async function bring(name, send, isModel = false) {
  known.opening?.cancel();
  const [controller, isForNewRows] = [new AbortController(), state.view === "assign"];
  const cancel = () => {
    controller.abort();
    known.opening = null;
    update();
  };
  Object.assign(known, { notice: null, opening: { status: { progress: inBoth("sending", name) }, cancel } });
  update();
  const file = await send(controller.signal);
  if (controller.signal.aborted) return;
  Object.assign(known, { opening: null, notice: file.refusal && { title: inBoth("notOpened", name), ...file } });
  if (file.refusal) update();
  else if (file.isModel || isModel) update({ view: "assign", model: file });
  else if (isForNewRows) update({ newRows: { table: file, options: {} } });
  else openTable(file);
}
