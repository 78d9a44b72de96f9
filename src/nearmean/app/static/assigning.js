/** New rows in the clusters of the present result, or of a saved model. */

import { bullets, button, byId, commandBox, labelled, make, menu, note, pairs, render } from "./elements.js";
import { download, known } from "./follow.js";
import { withControls } from "./form.js";
import { asked, changeNewRows, state } from "./model.js";
import { takeGroupAlone } from "./result.js";
import { catalogue, say } from "./words.js";

const DISTANCE = 3;

export function drawAssigning() {
  const [step, { model, newRows }] = [asked(), state];
  const isGrouped = !model && step?.options.by;
  render(byId("model-name"), model?.name ?? (step && !isGrouped ? say("thisModel", step.table.name) : say("noModel")));
  byId("use-result").hidden = !(model && step);
  byId("choose-model").className = model || step ? "plain" : "primary";
  byId("rows-zone").hidden = !(model || step) || Boolean(isGrouped);
  render(byId("model-notes"), isGrouped ? groupChoice(step.options.by) : !model && step?.options.size && note(say("boundsNotKept")));
  render(byId("new-rows"), newRows && [make("span", { className: "note" }, say("file")), make("b", {}, newRows.table.name), sheetChoice(newRows)]);
  render(byId("assigned"), known.newRows.assigned && assigned(known.newRows));
}

function groupChoice(by) {
  const choices = (known.answer?.groups ?? []).map((value) => button(`${by} = ${value}`, () => takeGroupAlone(value)));
  return [make("p", {}, say("whichGroup")), make("p", { className: "actions" }, choices)];
}

function sheetChoice({ options }) {
  const { sheets = [] } = known.newRows;
  const choose = (sheet) => changeNewRows({ sheet });
  if (sheets.length < 2) return null;
  if (options.sheet) return labelled(catalogue().fields.sheet.label, menu({ id: "new-sheet" }, pairs(sheets), options.sheet, choose));
  return make("span", { id: "which-sheet", className: "actions" }, say("whichSheet"), sheets.map((sheet) => button(sheet, () => choose(sheet))));
}

function assigned({ assigned: { headline, header, rows, notes, command }, wish }) {
  const line = (tag, cells) => make("tr", {}, cells.map((text, at) => make(tag, { className: at === DISTANCE ? "n" : "t" }, text)));
  const offer = (kind) => button(`${say("download")} ${catalogue().downloads[kind].name}`, () => download({ ...wish, task: "write", kind }), { value: kind });
  return [
    make("p", { className: "row" }, make("b", { role: "status" }, headline), offer("xlsx"), offer("csv")),
    make("div", { className: "scroll", tabIndex: 0 }, make("table", {}, make("thead", {}, line("th", header)), make("tbody", {}, rows.map((row) => line("td", row))))),
    bullets(notes.map(withControls)),
    command && [make("h3", {}, say("command")), commandBox(command)],
  ];
}
