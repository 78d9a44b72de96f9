/** The first rows as they were read, with the controls that overrule a decision. */

import { byId, listed, make } from "./elements.js";
import { menu, withAutomatic } from "./form.js";
import { catalogue, say } from "./state.js";

const HEADER_ROWS = 12;
const CLUSTERED = ["measurement", "category"];
/** Roles that one column at most has. Each is the option of the same name. */
const SINGLE = ["name", "label", "weight"];
/** Under another sheet or header, the columns that these name may not exist. */
const NO_COLUMNS = Object.fromEntries([...SINGLE, "columns", "categories", "drop", "keep", "drop_rows", "keep_rows", "where", "pivot", "by", "rename"].map((name) => [name, ""]));

/** `change(changes)` tries the same table with other options. */
export function drawReading(reading, step, change) {
  const roleMenu = (column, at) => {
    const isOpen = (role) => role === column.role || column.canBe.includes(role);
    const choices = Object.entries(catalogue().roles).filter(([role]) => isOpen(role));
    const select = menu({ id: `role-${at}`, ariaLabel: say("roleOf", column.name) }, choices, column.role);
    select.onchange = () => change(forRole(column, select.value, reading, step.options));
    return select;
  };
  const cell = (tag, column, ...children) => make(tag, { className: `${column.role} ${column.hasNumbers ? "n" : "t"}` }, ...children);
  const across = (first, draw) => make("tr", {}, make("th", {}, first), ...reading.columns.map(draw));
  const head = make(
    "thead",
    {},
    across("", (column, at) => cell("td", column, roleMenu(column, at), make("small", {}, column.reason))),
    across(say("line"), (column) => cell("th", column, column.name)),
  );
  const rows = reading.rows.flatMap((row, at) => {
    const line = across(String(row.line), (column, place) => cell("td", column, row.cells[place]));
    const why = row.reason && make("tr", { className: "why" }, make("th"), make("td", { colSpan: reading.columns.length }, make("small", {}, row.reason)));
    line.classList.toggle("unused", Boolean(row.reason));
    line.classList.toggle("later", at > 0 && row.line > reading.rows[at - 1].line + 1);
    return [line, why];
  });
  byId("preview").replaceChildren(head, make("tbody", {}, ...rows));
  const cutShort = reading.moreColumns ? [say("moreColumns", reading.moreColumns)] : [];
  byId("decisions").replaceChildren(...listed([...cutShort, ...reading.decisions]));
  drawSource(step, change);
}

function drawSource({ options, sheets }, change) {
  const field = (name, choices, alsoCleared) => {
    const select = menu({ id: `${name}-field` }, choices, options[name]);
    select.onchange = () => change({ ...NO_COLUMNS, ...alsoCleared, [name]: select.value });
    return make("label", { className: "tool" }, catalogue().fields[name].label, select);
  };
  const rows = Array.from({ length: HEADER_ROWS }, (_, at) => [String(at + 1), say("headerRow", at + 1)]);
  const header = field("header", [...withAutomatic([]), ["none", say("noHeader")], ...rows]);
  byId("source-fields").replaceChildren(...(sheets?.length ? [field("sheet", withAutomatic(sheets), { header: "" })] : []), header);
}

/** The changes to the options that give a column its new role. */
function forRole(column, role, { used }, options) {
  const without = (names = []) => names.filter((name) => name !== column.name);
  const changes = { drop: without(options.drop), keep: without(options.keep), categories: without(options.categories) };
  if (role === "category" && column.hasNumbers) changes.categories.push(column.name);
  if (SINGLE.includes(column.role)) changes[column.role] = column.role === "name" ? "none" : "";
  if (SINGLE.includes(role)) changes[role] = column.name;
  if (CLUSTERED.includes(role)) changes.columns = [...without(used), column.name];
  else if (options.columns && without(used).length) changes.columns = without(used);
  else if (role === "unused") changes.drop.push(column.name);
  return changes;
}
