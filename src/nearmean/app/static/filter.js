/** A filter, picked from a column's values. It writes the conditions of --where. */

import { ask, labelled, make, menu, note, pairs, plainButton, tick } from "./elements.js";
import { known } from "./follow.js";
import { asked, change } from "./model.js";
import { say } from "./words.js";

/** Numbers and dates with more values than this are picked by a span. */
const MOST_TICKED = 24;
const SEARCHED = 12;

/** [sign, value] of a condition on the column `name`, or nothing for one on another. */
const parsed = (condition, name) => condition.startsWith(name) && condition.slice(name.length).match(/^ *([!<>]?=|[<>]) *(.*)$/)?.slice(1);

export const isOn = (condition, name) => Boolean(parsed(condition, name));

/** The conditions in force, with these in place of the column's own. */
export const replacing = (name, conditions) => [...(asked().options.where ?? []).filter((each) => !isOn(each, name)), ...conditions];

/** `condition` is the one to alter, if any. */
export function askFilter(condition = asked().options.where?.at(-1) ?? "") {
  const { columns, isWhole, rows } = known.source;
  const kinds = columns.filter(({ role, distinct }) => role !== "measurement" && distinct > 1).sort((first, second) => first.distinct - second.distinct);
  const likeliest = columns.find(({ name }) => isOn(condition, name)) ?? kinds[0];
  const box = make("div", { id: "filter-values" });
  let name, picker;
  const show = (chosen) => {
    const column = columns.find((each) => each.name === chosen);
    const own = (asked().options.where ?? []).map((each) => parsed(each, chosen)).filter(Boolean);
    const isTicked = column.values && (!column.span || column.values.length <= MOST_TICKED) && own.every(([sign]) => ["=", "!="].includes(sign));
    [name, picker] = [chosen, (isTicked ? valuePicker : column.span ? spanPicker : textPicker)(column, own)];
    box.replaceChildren(picker.element);
  };
  show((likeliest ?? columns[0]).name);
  const choice = labelled(say("column"), menu({ id: "filter-column" }, pairs(columns.map((each) => each.name)), name, show));
  ask(say("filter"), [choice, box, !isWhole && note(say("firstRowsOnly", rows))], () => change({ where: replacing(name, picker.conditions()) }));
}

function valuePicker({ name, values }, own) {
  const isListed = (text, list) => list === text || list.split(/ *[,，、] */).includes(text);
  const isMet = (text) => own.length > 0 && own.every(([sign, list]) => isListed(text, list) === (sign === "="));
  const ticks = values.map(([text, count]) => tick({ value: text, checked: isMet(text) }, [text, " ", make("small", {}, filled("(%1)", count))]));
  const oninput = ({ target }) => ticks.forEach((each, at) => (each.hidden = !values[at][0].toLowerCase().includes(target.value.toLowerCase())));
  const tickAll = (checked) => () => ticks.forEach((each) => each.hidden || (each.control.checked = checked));
  const tools = [values.length > SEARCHED && make("input", { type: "search", placeholder: say("search"), oninput }), plainButton(say("all"), tickAll(true)), plainButton(say("none"), tickAll(false))];
  return {
    element: make("div", {}, note(say("tickValues")), make("p", { className: "row" }, tools), make("div", { className: "ticks" }, ticks)),
    conditions() {
      const [kept, others] = [true, false].map((checked) => ticks.filter((each) => each.control.checked === checked).map((each) => each.control.value));
      if (!kept.length || !others.length) return [];
      // A list is cut at its commas.
      const canBeListed = kept.length === 1 || !kept.some((text) => /[,，、]/.test(text));
      return canBeListed ? [`${name}=${kept.join(",")}`] : [...others, ""].slice(0, hasBlanks(values) ? undefined : -1).map((text) => `${name}!=${text}`);
    },
  };
}

const hasBlanks = (values) => values.reduce((sum, [, count]) => sum + count, 0) < known.source.rows;

function spanPicker({ name, span }, own) {
  const ends = [">=", "<="].map((usual, at) => {
    const [sign, value] = own.find(([each]) => each[0] === usual[0]) ?? [usual, ""];
    return { sign, input: make("input", { value, placeholder: span[at], autocomplete: "off" }) };
  });
  return {
    element: make("p", { className: "row" }, labelled(say("from"), ends[0].input), labelled(say("to"), ends[1].input)),
    conditions: () => ends.filter(({ input }) => input.value.trim()).map(({ sign, input }) => `${name}${sign}${input.value.trim()}`),
  };
}

function textPicker({ name }, own) {
  const input = make("input", { value: own[0]?.[1] ?? "", autocomplete: "off" });
  return {
    element: make("p", { className: "row" }, labelled(say("isOneOf"), input)),
    conditions: () => (input.value.trim() ? [`${name}=${input.value.trim()}`] : []),
  };
}
