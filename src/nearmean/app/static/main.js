/** Ties the page to the model: actions edit it, and after each edit or answer the whole page is drawn from it. */

import { drawAssigning } from "./assigning.js";
import { drawDownloads } from "./dialogs.js";
import { button, byId, pickFile, render, translate } from "./elements.js";
import { bring, follow, known, openLanes } from "./follow.js";
import { drawJob } from "./jobs.js";
import { asked, goTo, lastSteps, openTable, remember, restore, returnTo, state, update } from "./model.js";
import { drawReading } from "./reading.js";
import { drawResult, isUpToDate, pauseReport } from "./result.js";
import { example, upload } from "./server.js";
import { drawSettings } from "./settings.js";
import { drawProblem, drawProgress } from "./status.js";
import { catalogue, say, setup } from "./words.js";

const tabs = [...byId("tabs").children];
let drawnView;

function draw() {
  const step = asked();
  translate();
  drawFrame(step);
  drawExamples();
  render(byId("recent"), step && [say("recent"), lastSteps().map((last) => button(last.table.name, () => returnTo(last)))]);
  if (step) for (const part of [drawSettings, drawJob, drawResult, drawReading, drawDownloads]) part();
  drawAssigning();
  drawProblem();
  drawProgress();
}

function drawFrame(step) {
  const { view } = state;
  const hasTable = Boolean(step) && view !== "start";
  const isWorking = hasTable && view !== "assign";
  // With no answer, the table stands in the result's place, since most refusals are mended there.
  const shown = view === "result" && known.refused ? "table" : view;
  for (const each of ["start", "result", "table", "assign"]) byId(`${each}-view`).hidden = each !== shown;
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab.dataset.view === view);
    tab.tabIndex = tab.dataset.view === view ? 0 : -1;
  }
  byId("desk").hidden = !hasTable;
  for (const id of ["settings", "chips", "open-downloads"]) byId(id).hidden = !isWorking;
  byId("result-view").classList.toggle("outdated", isWorking && !isUpToDate());
  byId("another").hidden = view === "start" && !step;
  render(byId("another"), say(view === "start" ? "return" : "another"));
  render(byId("file-name"), hasTable && step.table.name);
  document.title = step ? `${step.table.name} · nearmean` : "nearmean";
  // Not `disabled`, which would take the keyboard's focus away.
  byId("undo").setAttribute("aria-disabled", state.at <= 0);
  byId("redo").setAttribute("aria-disabled", state.at >= state.steps.length - 1);
  byId("open-downloads").setAttribute("aria-disabled", Boolean(known.refused));
  if (view !== drawnView) scrollTo(0, 0);
  if (drawnView === "start" && hasTable) tabs.find((tab) => tab.dataset.view === view).focus();
  drawnView = view;
}

/** Those in the page's language come first. */
function drawExamples() {
  const isForeign = ([name]) => name.includes("_zh") !== (state.language === "zh");
  const offer = ([name, text]) => button(text, () => bring(name, (signal) => example(name, signal)), { value: name });
  render(byId("examples"), Object.entries(catalogue().examples).sort((first, second) => isForeign(first) - isForeign(second)).map(offer));
}

const open = (file, isModel) => bring(file.name, (signal) => upload(file, signal), isModel);

function show(view) {
  known.notice = null;
  update({ view });
}

const CLICKS = {
  choose: () => pickFile(open),
  "choose-rows": () => pickFile(open),
  "choose-model": () => pickFile((file) => open(file, true)),
  "use-result": () => {
    update({ model: null });
    byId("choose-model").focus();
  },
  "have-model": () => {
    show("assign");
    byId("choose-model").focus();
  },
  another: () => show(state.view === "start" ? "result" : "start"),
  undo: () => goTo(state.at - 1),
  redo: () => goTo(state.at + 1),
  resume: () => pauseReport(false),
  "open-downloads": () => byId("downloads").showModal(),
  "close-downloads": () => byId("downloads").close(),
  language: () => update({ language: state.language === "zh" ? "en" : "zh" }),
};

function listen() {
  for (const [id, act] of Object.entries(CLICKS)) byId(id).onclick = () => byId(id).matches("[aria-disabled=true]") || act();
  tabs.forEach((tab, at) => {
    tab.onclick = () => show(tab.dataset.view);
    tab.onkeydown = ({ key }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = by && tabs.at((at + by) % tabs.length);
      next?.focus();
      next?.click();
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
    open(event.dataTransfer.files[0]);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("input, textarea, dialog")) return;
    // A spreadsheet also puts a picture of the cells on the clipboard.
    const text = clipboardData.getData("text/plain");
    const file = /[\t\n]/.test(text) ? new File([text], say("pastedFile")) : clipboardData.files[0];
    if (file || text) open(file ?? new File([text], say("pastedFile")));
  });
  // Beside the result the choices stay open. Above it, on a narrow screen, they start folded.
  const isWide = matchMedia("(min-width: 60rem)");
  (isWide.onchange = () => (byId("choices").open = isWide.matches))();
}

async function start() {
  Object.assign(setup, await (await fetch("setup")).json());
  const { first, language } = setup;
  openLanes(drawProgress);
  listen();
  const isResumed = restore(() => {
    follow();
    draw();
  });
  if (isResumed) return update();
  remember({ language });
  first && !first.isModel ? openTable(first) : update(first ? { view: "assign", model: first } : {});
}

start();
