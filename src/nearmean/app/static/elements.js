/** Making elements. Text is only ever added as text. */

import { state } from "./model.js";
import { say } from "./words.js";

export const byId = (id) => document.getElementById(id);

const SVG = "http://www.w3.org/2000/svg";
const given = new WeakMap();
const present = (children) => children.flat(Infinity).filter(Boolean).map((child) => (child instanceof Node ? child : new Text(child)));

/** Children may be nested in lists, and those that are false are left out. */
export function make(tag, properties = {}, ...children) {
  const element = ["svg", "polyline"].includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  element.append(...present(children));
  assign(element, properties);
  return element;
}

/** A name with a dash is an attribute's. */
function assign(element, properties) {
  const earlier = given.get(element) ?? {};
  for (const [name, value] of Object.entries(properties)) {
    const isBeingTyped = name === "value" && element.matches("input:focus") && value === earlier.value;
    if (name.includes("-") || element.namespaceURI === SVG) element.setAttribute(name, value);
    else if (element[name] !== value && !isBeingTyped) element[name] = value;
  }
  given.set(element, properties);
}

/** Gives `parent` these children. Those it has are altered in place, so the focus, an open menu and typing survive. */
export function render(parent, ...children) {
  const kind = (node) => [node.nodeName, node.id, ...Object.keys(given.get(node) ?? {})].join();
  const wanted = present(children);
  const ids = new Set(wanted.map((node) => node.id));
  for (const old of [...parent.children]) if (old.id && !ids.has(old.id)) old.remove();
  wanted.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old || (old.id && old.id !== node.id)) parent.insertBefore(node, old ?? null);
    else if (kind(old) !== kind(node)) old.replaceWith(node);
    else if (node instanceof Text) old.data === node.data || (old.data = node.data);
    else {
      render(old, ...node.childNodes);
      assign(old, given.get(node));
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

export const button = (text, onclick, properties) => make("button", { type: "button", onclick, ...properties }, text);

export const plainButton = (text, onclick, properties) => button(text, onclick, { className: "plain", ...properties });

/** A menu of [value, text] pairs, which takes in a value that is none of them. `choose` is given the value picked. */
export function menu(properties, choices, value = "", choose = () => {}) {
  const all = choices.some(([each]) => each === value) ? choices : [...choices, [value, value]];
  const options = all.map(([each, text]) => make("option", { value: each }, text));
  return make("select", { ...properties, value, onchange: ({ target }) => choose(target.value) }, options);
}

export const pairs = (names) => names.map((name) => [name, name]);

/** A checkbox or a radio button with its words. `choose` is given whether it is ticked. */
export function tick(properties, words, choose = () => {}) {
  const input = make("input", { type: "checkbox", ...properties, onchange: ({ target }) => choose(target.checked) });
  return make("label", { className: "tick" }, input, make("span", {}, words));
}

export const labelled = (text, control) => make("label", { className: "tool" }, make("span", {}, text), control);

export const note = (...children) => make("p", { className: "note" }, children);

export const bullets = (items) => make("ul", {}, items.map((item) => make("li", {}, item)));

/** Words all that index.html marks. */
export function translate() {
  const marked = (mark) => document.querySelectorAll(`[data-${mark}]`);
  document.documentElement.lang = state.language === "zh" ? "zh-CN" : "en";
  for (const each of marked("say")) render(each, say(each.dataset.say));
  for (const each of marked("named")) each.setAttribute("aria-label", say(each.dataset.named));
}

export function commandBox(command) {
  const copy = ({ target }) => navigator.clipboard.writeText(command).then(() => (target.textContent = say("copied")));
  return make("div", { className: "command" }, make("code", {}, command), plainButton(say("copy"), copy));
}

export function pickFile(take) {
  const picker = byId("picker");
  picker.value = "";
  picker.onchange = () => take(picker.files[0]);
  picker.click();
}

/** Opens the one dialog that asks. `apply(form)` is called if the user accepts. */
export function ask(title, content, apply, ...moreActions) {
  const dialog = byId("asking");
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    apply(event.target);
  };
  const actions = [make("button", { className: "primary" }, say("apply")), button(say("cancel"), () => dialog.close()), moreActions];
  dialog.replaceChildren(make("form", { onsubmit }, make("h2", { id: "asking-title" }, title), content, make("p", { className: "actions" }, actions)));
  dialog.showModal();
}
