/** Fields for the options, as the server declares them. */

import { ask, make, menu, pairs, plainButton } from "./elements.js";
import { askFilter } from "./filter.js";
import { known } from "./follow.js";
import { asked, change, changeNewRows, isSame, state } from "./model.js";
import { catalogue, say, setting } from "./words.js";

const COMMON = ["where", "size", "by", "trim", "missing", "prove"];
/** These have controls of their own. */
const ELSEWHERE = ["k", "scale", "lang", "cluster_names"];

/** The default stands for no option, so that the command does not name it. */
export function choicesOf(name) {
  const { choices, default: usual } = catalogue().fields[name];
  const marked = choices.map(([value, text]) => [value === usual ? "" : value, text]);
  return usual ? marked : [["", say("automatic")], ...marked];
}

/** The options that the present view is about: those of the table, or of the new rows. */
function subject() {
  if (state.view === "assign" && state.newRows && !known.refused) {
    return { options: state.newRows.options, apply: changeNewRows, offered: { sheet: known.newRows.sheets }, isForNewRows: true };
  }
  const columns = (known.answer?.preview ?? known.source)?.columns.map(({ name }) => name);
  const offered = { sheet: known.source?.sheets, by: known.source?.columns.map(({ name }) => name) ?? columns, label: columns, weight: columns };
  return { options: asked()?.options ?? {}, apply: change, offered, isForNewRows: !asked() };
}

function fields(names, options, offered) {
  const field = (name) => {
    const declared = catalogue().fields[name];
    const help = declared.isList ? `${declared.help} ${say("oneALine")}` : declared.help;
    const title = make("span", {}, declared.label, make("code", {}, declared.flag));
    return make("label", {}, title, control(name, declared, options[name], offered[name]), make("small", {}, help));
  };
  return make("div", { className: "fields" }, names.map(field));
}

function control(name, declared, value, offered) {
  if (offered?.length) return menu({ name }, pairs(["", ...offered]), value);
  if (declared.isSwitch) return make("input", { name, type: "checkbox", checked: Boolean(value) });
  if (declared.choices.length) return menu({ name }, choicesOf(name), value);
  if (declared.isList) return make("textarea", { name, rows: value?.length ?? 1, value: value?.join("\n") ?? "" });
  return make("input", { name, value: value ?? "", placeholder: declared.default, autocomplete: "off" });
}

function valuesOf(form) {
  const value = (each) => {
    if (each.type === "checkbox") return each.checked;
    if (each.type === "textarea") return each.value.split("\n").map((line) => line.trim()).filter(Boolean);
    return each.type === "text" ? each.value.trim() : each.value;
  };
  return Object.fromEntries([...form.querySelectorAll("[name]")].map((each) => [each.name, value(each)]));
}

export function askOptions() {
  const { options, apply, offered } = subject();
  const others = Object.keys(catalogue().fields).filter((name) => ![...ELSEWHERE, ...COMMON].includes(name));
  const content = (values) => [
    fields(COMMON, values, offered),
    make("details", { open: others.some((name) => name in options) }, make("summary", {}, say("advanced")), fields(others, values, offered)),
  ];
  const box = make("div", {}, content(options));
  ask(say("options"), box, (form) => apply(valuesOf(form)), plainButton(say("reset"), () => box.replaceChildren(...content({}))));
}

export function askOption(name) {
  const { options, apply, offered, isForNewRows } = subject();
  if (name === "where" && !isForNewRows && known.source?.columns.length) return askFilter();
  ask(catalogue().fields[name].label, fields([name], options, offered), (form) => apply(valuesOf(form)));
}

/** A sentence from the server, with a button for each option that it names. */
export function withControls(parts) {
  return parts.map((part) => {
    if (!part.option) return part;
    const { option, value } = part;
    const { isList, isSwitch, isForPredict } = catalogue().fields[option];
    if (subject().isForNewRows && !isForPredict) return setting(option, value);
    const onclick = () => {
      const { options, apply } = subject();
      const wanted = isSwitch ? !options[option] : isList ? [...new Set([...(options[option] ?? []), value])] : value;
      (value || isSwitch) && !isSame(wanted, options[option]) ? apply({ [option]: wanted }) : askOption(option);
    };
    return make("button", { type: "button", className: "advice", onclick }, setting(option, value));
  });
}
