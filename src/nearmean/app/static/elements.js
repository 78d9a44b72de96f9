/** Making elements. Text is only ever added as text. */

import { catalogue, say, state } from "./state.js";

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const listed = (texts) => texts.map((text) => make("li", {}, text));

/** Words all that index.html marks. */
export function translate() {
  const marked = (mark) => document.querySelectorAll(`[data-${mark}]`);
  document.documentElement.lang = state.language === "zh" ? "zh-CN" : "en";
  for (const each of marked("say")) each.textContent = say(each.dataset.say);
  for (const each of marked("name")) each.ariaLabel = say(each.dataset.name);
  for (const each of marked("label")) each.textContent = catalogue().fields[each.dataset.label].label;
}

/** Draws again, and gives the keyboard's focus back to the control of the same id. */
export function keepingFocus(draw) {
  const { id } = document.activeElement;
  draw();
  if (id) byId(id)?.focus({ preventScroll: true });
}

export function commandBox(command) {
  const copy = make("button", { className: "plain" }, say("copy"));
  copy.onclick = () => navigator.clipboard.writeText(command).then(() => (copy.textContent = say("copied")));
  return make("div", { className: "command" }, make("code", {}, command), copy);
}

export function pickFile(take) {
  const picker = byId("picker");
  picker.value = "";
  picker.onchange = () => take(picker.files[0]);
  picker.click();
}
