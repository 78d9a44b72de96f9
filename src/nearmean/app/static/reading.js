/** The first rows as they were read, with the controls that overrule a decision. It needs no answer. */

import { byId, labelled, make, menu, pairs, render } from "./elements.js";
import { known, sourceOptions } from "./follow.js";
import { withControls } from "./form.js";
import { asked, change, isSame } from "./model.js";
import { catalogue, say } from "./words.js";

const HEADER_ROWS = 12;
const CLUSTERED = ["measurement", "category"];
/** Roles that one column at most has. Each is the option of the same name. */
const SINGLE = ["name", "label", "weight"];
const LISTS = ["drop", "profile", "categories", "keep", "columns"];

export function drawReading() {
  const { options } = asked();
  const hasSameCells = known.answer && isSame(sourceOptions(known.step.options), sourceOptions(options));
  const preview = (hasSameCells || !known.refused ? known.answer : known.source)?.preview;
  render(byId("preview"), preview && table(preview));
  byId("reading-hint").hidden = !preview;
  const cutShort = preview?.moreColumns ? [[say("moreColumns", preview.moreColumns)]] : [];
  render(byId("decisions"), [...cutShort, ...(known.isCurrent ? preview.decisions : [])].map((parts) => make("li", {}, withControls(parts))));
  render(byId("source-fields"), sourceFields(options, preview?.sheet));
}

function table({ columns, rows }) {
  const roles = columns.map(roleOf);
  const roleMenu = (column, at) => {
    const choices = Object.entries(catalogue().roles).filter(([role]) => role === roles[at] || column.canBe.includes(role));
    return menu({ id: `role-${at}`, "aria-label": say("roleOf", column.name) }, choices, roles[at], (role) => giveRole(column, role));
  };
  const cell = (tag, at, ...children) => make(tag, { className: `${roles[at]} ${columns[at].hasNumbers ? "n" : "t"}` }, children);
  const across = (className, first, draw) => make("tr", { className }, make("th", {}, first), columns.map(draw));
  const head = [
    across("", "", (column, at) => cell("td", at, roleMenu(column, at), make("small", {}, roles[at] === column.role && column.reason))),
    across("", say("line"), (column, at) => cell("th", at, column.name)),
  ];
  const body = rows.map(({ line, cells, reason }, at) => [
    across(`${reason && "unused"} ${at > 0 && line > rows[at - 1].line + 1 ? "later" : ""}`, String(line), (_, place) => cell("td", place, cells[place])),
    reason && make("tr", { className: "why" }, make("th"), make("td", { colSpan: columns.length }, make("small", {}, reason))),
  ]);
  return [make("thead", {}, head), make("tbody", {}, body)];
}

function sourceFields(options, sheetRead) {
  const { fields } = catalogue();
  // Under another sheet or header, the columns that options name may not exist.
  const cleared = Object.fromEntries(Object.keys(options).filter((name) => fields[name].namesCells).map((name) => [name, ""]));
  const field = (name, automatic, choices, alsoCleared) => {
    const choose = (value) => change({ ...cleared, ...alsoCleared, [name]: value }, { usualRoles: {} });
    return labelled(fields[name].label, menu({ id: `${name}-field` }, [["", automatic], ...choices], options[name], choose));
  };
  const rows = Array.from({ length: HEADER_ROWS }, (_, at) => [String(at + 1), say("headerRow", at + 1)]);
  const sheets = known.source?.sheets ?? [];
  const automatic = sheetRead && !options.sheet ? say("automaticIs", sheetRead) : say("automatic");
  return [field("header", say("automatic"), [["none", say("noHeader")], ...rows]), sheets.length > 1 && field("sheet", automatic, pairs(sheets), { header: "" })];
}

/** The role that the options name for a column, if any. */
function askedRole({ name, canBe }) {
  const { options } = asked();
  const clustered = canBe.includes("measurement") ? "measurement" : "category";
  const list = LISTS.find((each) => options[each]?.includes(name));
  return SINGLE.find((role) => options[role] === name) ?? (list && ({ drop: "unused", profile: "profile", categories: "category" }[list] ?? clustered));
}

/** Until the answer comes, a column shows the role that was asked for. */
function roleOf(column) {
  if (known.isCurrent) return column.role;
  return askedRole(column) ?? (Object.hasOwn(asked().usualRoles, column.name) ? asked().usualRoles[column.name] : column.role);
}

/** A column that returns to the role that the reader gave it needs no option. */
function giveRole(column, role) {
  const [{ options }, { name }] = [asked(), column];
  const usualRoles = { ...(!askedRole(column) && { [name]: column.role }), ...asked().usualRoles };
  const changes = Object.fromEntries(LISTS.map((list) => [list, options[list]?.filter((each) => each !== name) ?? []]));
  for (const single of SINGLE) if (options[single] === name || single === role) changes[single] = "";
  const isUsual = role === usualRoles[name] && role !== "unused";
  if (CLUSTERED.includes(role) && options.columns) changes.columns.push(name);
  if (role === "category" && column.canBe.includes("measurement")) changes.categories.push(name);
  else if (CLUSTERED.includes(role)) isUsual || options.columns || changes.keep.push(name);
  else if (SINGLE.includes(role)) changes[role] = isUsual ? "" : name;
  else if (!isUsual) changes[role === "unused" ? "drop" : role].push(name);
  // Unasked, a role for a column would keep a log's lines.
  change({ ...changes, per: options.per ?? known.answer?.job.per }, { usualRoles });
}
