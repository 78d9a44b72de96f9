/** The options, the clusters' names and the downloads, each in a dialog. */

import { byId, commandBox, make } from "./elements.js";
import { fields, valuesOf } from "./form.js";
import { catalogue, say } from "./state.js";

const COMMON = ["where", "size", "by", "trim", "missing", "prove"];
/** These have controls of their own. */
const ELSEWHERE = ["k", "scale", "lang", "cluster_names"];

for (const button of document.querySelectorAll("[data-closes]")) button.onclick = () => button.closest("dialog").close();

function open(id, submit) {
  const [dialog, form] = [byId(id), byId(id).querySelector("form")];
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    submit(form);
  };
  dialog.showModal();
}

export const countOptions = (options) => Object.keys(options).filter((name) => !ELSEWHERE.includes(name)).length;

export function askOptions(step, columns, change) {
  const names = Object.keys(catalogue().fields).filter((name) => !ELSEWHERE.includes(name));
  const offered = { sheet: step.sheets, by: columns, label: columns, weight: columns };
  const draw = (options) => {
    byId("common-fields").replaceChildren(...fields(COMMON.filter((name) => names.includes(name)), options, offered));
    byId("advanced-fields").replaceChildren(...fields(names.filter((name) => !COMMON.includes(name)), options, offered));
  };
  draw(step.options);
  byId("options").querySelector("details").open = names.some((name) => !COMMON.includes(name) && name in step.options);
  byId("clear-options").onclick = () => draw({});
  open("options", (form) => change(valuesOf(form)));
}

/** A name that is left empty is the one that the analysis gives. */
export function askNames(step, names, change) {
  const given = new Set(step.options.cluster_names?.map((entry) => parseInt(entry)));
  const inputs = names.map((name, at) => make("input", given.has(at + 1) ? { value: name } : { placeholder: name }));
  byId("renaming").querySelector(".fields").replaceChildren(...inputs.map((input, at) => make("label", {}, make("span", {}, say("cluster", at + 1)), input)));
  open("renaming", () => change({ cluster_names: inputs.flatMap(({ value }, at) => (value.trim() ? [`${at + 1}=${value.trim()}`] : [])) }));
}

export function offerDownloads({ table }, { command, kinds }, write) {
  const button = (kind) => {
    const { name, about } = catalogue().downloads[kind];
    const onclick = () => {
      byId("downloads").close();
      write(kind);
    };
    return make("button", { value: kind, onclick }, make("b", {}, name), make("small", {}, about));
  };
  byId("kinds").replaceChildren(...kinds.map(button));
  byId("command").replaceChildren(commandBox(command));
  Object.assign(byId("source"), { href: `files/${table.key}`, download: table.name, textContent: say("source", table.name) });
  byId("downloads").showModal();
}
