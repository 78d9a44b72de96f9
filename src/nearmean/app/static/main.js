/** The steps of the job: bring a table, show its answer, try another, go back. */

import { Assigning } from "./assigning.js";
import { askNames, askOptions, countOptions, offerDownloads } from "./dialogs.js";
import { byId, keepingFocus, make, pickFile, translate } from "./elements.js";
import { choicesOf, hideProblem, menu, showProblem } from "./form.js";
import { drawReading } from "./reading.js";
import { drawReport } from "./result.js";
import { Activity, save } from "./server.js";
import { catalogue, changed, currentStep, remember, say, state } from "./state.js";

const VIEWS = ["start", "result", "table", "assign"];
const tabs = [...byId("tabs").children];
const [foreground, background] = ["progress", "report-progress"].map((id) => new Activity(byId(id)));
const assigning = new Assigning(foreground, () => wishFor("write", currentStep(), { kind: "json" }));
/** The answer that is shown. */
let answer;

function wishFor(task, { table, options, before, group }, more) {
  const files = { table: table.key, ...(task === "answer" && before && { before }) };
  return { task, files, options: { ...options, lang: state.language }, ...(task !== "write" && { group }), ...more };
}

// Steps

/** `choose(requests)` gives the step. Until it is answered, the earlier result stays. */
async function attempt(choose) {
  let step;
  hideProblem();
  background.cancel();
  try {
    await foreground.run(async (requests) => {
      step = await choose(requests);
      remember({ pending: step });
      const reply = await requests.ask(wishFor("answer", step));
      const isOtherTable = step.table.key !== currentStep()?.table.key;
      step.sheets = step.sheets?.length ? step.sheets : reply.reading.sheets;
      remember({ steps: [...state.steps.slice(0, state.at + 1), step], at: state.at + 1, pending: null });
      show(reply);
      if (isOtherTable) {
        remember({ newRows: null });
        showView("result").focus();
      }
    });
  } catch (error) {
    const { options = {} } = step ?? {};
    const earlier = step?.table.key === currentStep()?.table.key ? currentStep()?.options : {};
    const tried = Object.keys(options).filter((name) => String(options[name]) !== String(earlier[name]));
    const retry = step && ((changes) => attempt(() => ({ ...step, sheets: step.sheets ?? error.sheets, options: changed(options, changes) })));
    showProblem(error, { options, tried, retry });
  }
  if (step && state.pending === step) {
    remember({ pending: null });
    if (answer) drawControls();
  }
  if (answer && foreground.isIdle) complete();
}

/** The same table with other options. Names are for the clusters that they were given to. */
function change(changes) {
  const step = state.pending?.table.key === currentStep().table.key ? state.pending : currentStep();
  if (JSON.stringify(changed(step.options, changes)) === JSON.stringify(step.options)) return drawControls();
  const options = changed(step.options, { cluster_names: [], ...changes });
  const before = "cluster_names" in changes ? null : answer.partition;
  return attempt(() => ({ ...step, options, before, group: options.by === step.options.by ? step.group : null }));
}

/** Shows a step that was answered before. */
async function revisit(at) {
  hideProblem();
  background.cancel();
  const work = async ({ ask }) => {
    const reply = await ask(wishFor("answer", state.steps[at]));
    remember({ at, pending: null });
    show(reply);
  };
  await foreground.run(work).catch(showProblem);
  if (answer && foreground.isIdle) complete();
  showView(answer || state.view === "assign" ? state.view : "start");
}

/** The report waits, since its worker has the result at hand. */
async function download(kind) {
  background.cancel();
  await foreground.run(async ({ ask }) => save(await ask(wishFor("write", currentStep(), { kind })))).catch(showProblem);
  if (foreground.isIdle) complete();
}

function bring(file) {
  if (state.view === "assign") return assigning.open(file);
  return attempt(async ({ upload }) => ({ table: await upload(file), options: {} }));
}

// Drawing

function show(reply) {
  answer = reply;
  showReport(answer.html);
  drawControls();
}

function showReport(html) {
  keepingFocus(() => drawReport(html, answer, { change, rename: () => askNames(currentStep(), answer.names, change) }));
  byId("resume").hidden = true;
}

/** The figures and the evidence follow the answer. */
async function complete() {
  const shown = answer;
  if (shown.isWhole) return;
  byId("resume").hidden = true;
  const work = async ({ ask }) => {
    const { html } = await ask(wishFor("report", currentStep()));
    if (answer !== shown) return;
    showReport(html);
    shown.isWhole = true;
  };
  await background.run(work).catch(showProblem);
  byId("resume").hidden = Boolean(answer.isWhole) || !background.isIdle || !foreground.isIdle;
}

function drawControls() {
  const step = currentStep();
  const { options } = step;
  byId("file-name").textContent = step.table.name;
  document.title = `${step.table.name} · nearmean`;
  byId("k-field").value = answer.k;
  byId("choose-k").hidden = !options.k;
  byId("option-count").textContent = countOptions(options) || "";
  // Not `disabled`, which would take the keyboard's focus away.
  byId("fewer").ariaDisabled = !(byId("k-field").value > 1);
  byId("undo").ariaDisabled = state.at === 0;
  byId("redo").ariaDisabled = state.at === state.steps.length - 1;
  keepingFocus(() => {
    const scale = menu({ id: "scale-field", title: catalogue().fields.scale.help }, choicesOf("scale"), options.scale);
    scale.onchange = () => change({ scale: scale.value });
    byId("scale-field").replaceWith(scale);
    drawGroups(step);
    drawReading(answer.reading, step, change);
  });
}

function drawGroups(step) {
  const groups = menu({ id: "group-field" }, [["", say("sideBySide")], ...(answer.groups ?? [])], step.group ?? "");
  groups.onchange = () => {
    step.group = groups.value;
    revisit(state.at);
  };
  byId("group-field").replaceWith(groups);
  groups.parentElement.hidden = !answer.groups;
}

/** Gives the view's tab. */
function showView(view) {
  const isNew = view !== state.view;
  remember({ view });
  for (const each of VIEWS) byId(`${each}-view`).hidden = each !== view;
  for (const tab of tabs) Object.assign(tab, { ariaSelected: tab.dataset.view === view, tabIndex: tab.dataset.view === view ? 0 : -1 });
  byId("desk").hidden = byId("file-name").hidden = view === "start" || !answer;
  byId("toolbar").hidden = byId("open-downloads").hidden = view === "assign";
  byId("another").hidden = view === "start" && !answer;
  byId("another").textContent = say(view === "start" ? "return" : "another");
  if (isNew) scrollTo(0, 0);
  if (view === "assign") assigning.show();
  return tabs.find((tab) => tab.dataset.view === view);
}

function drawWords() {
  translate();
  const tryExample = (name) => attempt(async ({ example }) => ({ table: await example(name), options: {} }));
  const buttons = Object.entries(catalogue().examples).map(([name, text]) => make("button", { value: name, onclick: () => tryExample(name) }, text));
  byId("examples").replaceChildren(...(state.language === "zh" ? buttons.reverse() : buttons));
}

// What the user does

function onClick(id, act) {
  byId(id).onclick = () => byId(id).ariaDisabled === "true" || act();
}

function stepK(by) {
  byId("k-field").value = Math.max(1, (parseInt(byId("k-field").value) || 1) + by);
  change({ k: byId("k-field").value });
}

function goTo(view) {
  hideProblem();
  return showView(view);
}

onClick("choose", () => pickFile(bring));
onClick("another", () => goTo(state.view === "start" ? "result" : "start"));
onClick("have-model", () => {
  goTo("assign");
  byId("choose-model").focus();
});
onClick("fewer", () => stepK(-1));
onClick("one-more", () => stepK(1));
onClick("choose-k", () => {
  byId("k-field").focus();
  change({ k: "" });
});
onClick("undo", () => revisit(state.at - 1));
onClick("redo", () => revisit(state.at + 1));
onClick("resume", complete);
onClick("open-options", () => askOptions(currentStep(), answer.reading.columns.map(({ name }) => name), change));
onClick("open-downloads", () => offerDownloads(currentStep(), answer, download));
onClick("language", () => {
  remember({ language: state.language === "zh" ? "en" : "zh" });
  resume();
});
byId("k-field").onchange = ({ target }) => change({ k: target.value.trim() });

tabs.forEach((tab, at) => {
  tab.onclick = () => goTo(tab.dataset.view);
  tab.onkeydown = ({ key }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) goTo(tabs.at((at + by) % tabs.length).dataset.view).focus();
  };
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  bring(event.dataTransfer.files[0]);
});
addEventListener("paste", ({ target, clipboardData }) => {
  if (target.closest?.("input, textarea, dialog")) return;
  // A spreadsheet also puts a picture of the cells on the clipboard.
  const text = clipboardData.getData("text/plain");
  const file = /[\t\n]/.test(text) ? new File([text], say("pastedFile")) : clipboardData.files[0];
  if (file || text) bring(file ?? new File([text], say("pastedFile")));
});

/** Takes up where the tab was, after a reload or in another language. */
async function resume() {
  const { pending } = state;
  drawWords();
  if (currentStep()) await revisit(state.at);
  else showView(state.view);
  if (pending) attempt(() => ({ ...pending }));
}

resume();
