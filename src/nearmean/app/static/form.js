/** Fields for the options, as the server declares them. */

import { byId, make } from "./elements.js";
import { Refusal } from "./server.js";
import { catalogue, say } from "./state.js";

/** A menu of [value, text] pairs, which takes in a value that is none of them. */
export function menu(properties, choices, value = "") {
  const all = choices.some(([each]) => each === value) ? choices : [...choices, [value, value]];
  const select = make("select", properties, ...all.map(([each, text]) => new Option(text, each)));
  select.value = value;
  return select;
}

/** The default stands for no option, so that the command does not name it. */
export function choicesOf(name) {
  const { choices, default: usual } = catalogue().fields[name];
  const marked = choices.map(([value, text]) => [value === usual ? "" : value, text]);
  return usual ? marked : [["", say("automatic")], ...marked];
}

export const withAutomatic = (names) => [["", say("automatic")], ...names.map((name) => [name, name])];

/** `offered` gives some options the names that they can take. */
export function fields(names, options, offered = {}) {
  return names.map((name) => {
    const declared = catalogue().fields[name];
    const help = declared.isList ? `${declared.help} ${say("oneALine")}` : declared.help;
    const title = make("span", {}, declared.label, make("code", {}, declared.flag));
    return make("label", {}, title, control(name, declared, options[name], offered[name]), make("small", {}, help));
  });
}

function control(name, declared, value, offered) {
  if (offered?.length) return menu({ name }, [["", ""], ...offered.map((each) => [each, each])], value);
  if (declared.isSwitch) return make("input", { name, type: "checkbox", checked: Boolean(value) });
  if (declared.choices.length) return menu({ name }, choicesOf(name), value);
  if (declared.isList) return make("textarea", { name, rows: value?.length ?? 1, value: value?.join("\n") ?? "" });
  return make("input", { name, value: value ?? "", placeholder: declared.default, autocomplete: "off" });
}

export function valuesOf(form) {
  const value = (each) => {
    if (each.type === "checkbox") return each.checked;
    if (each.type === "textarea") return each.value.split("\n").map((line) => line.trim()).filter(Boolean);
    return each.type === "text" ? each.value.trim() : each.value;
  };
  return Object.fromEntries([...form.querySelectorAll("[name]")].map((each) => [each.name, value(each)]));
}

export function hideProblem() {
  byId("problem").hidden = true;
}

/** Shows the command's message. With `retry`, the options that it names can be mended there. */
export function showProblem(error, { options = {}, tried = [], retry, isAllowed = () => true } = {}) {
  if (!(error instanceof Refusal)) throw error;
  const [box, declared] = [byId("problem"), catalogue().fields];
  const flags = error.message.match(/(?<![\w-])--?[a-z][a-z-]*/g) ?? [];
  const isAtFault = (name) => flags.includes(declared[name].flag) || tried.includes(name);
  const names = retry ? Object.keys(declared).filter((name) => isAtFault(name) && isAllowed(name)) : [];
  const [again, close] = box.querySelectorAll(".actions button");
  box.querySelector(".fields").replaceChildren(...fields(names, options, { sheet: error.sheets }));
  box.hidden = false;
  box.querySelector("[role=alert]").textContent = error.message;
  again.hidden = !names.length;
  close.onclick = hideProblem;
  box.onsubmit = (event) => {
    event.preventDefault();
    retry(valuesOf(box));
  };
  scrollTo(0, 0);
}
