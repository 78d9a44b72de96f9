/** The report's own sections, with the few controls that the app sets among them. */

import { byId, listed, make } from "./elements.js";
import { catalogue, currentStep, say } from "./state.js";

/** The server has escaped every name in `html`, and the page's policy runs no script that it could hold. */
export function drawReport(html, { names, changes, questions }, { change, rename }) {
  const report = byId("report");
  report.innerHTML = html;
  mountReport(report.firstElementChild);
  for (const note of report.querySelectorAll("#answer li")) offerAdvice(note, change);
  const doubts = report.querySelectorAll("#doubts li");
  questions.forEach((question, at) => ask(doubts[at], question, change));
  if (names) report.querySelector("#clusters h2").after(make("button", { id: "rename", className: "plain", onclick: rename }, say("rename")));
  if (changes) byId("answer").after(make("aside", { id: "what-changed" }, make("b", {}, say("changes")), make("ul", {}, ...listed(changes))));
  // Further down, the contents move nothing that is being read when they arrive.
  byId("figures")?.before(report.querySelector("nav"));
}

/** A doubt becomes a question. Either answer settles it. */
function ask(item, question, change) {
  const buttons = ["include", "leaveOut"].map((answer) => {
    const [name, value] = question[answer];
    return make("button", { onclick: () => change({ [name]: [...(currentStep().options[name] ?? []), value] }) }, say(answer));
  });
  item.replaceChildren(question.text, ...buttons);
}

/** Advice such as "--scale log" becomes a button that takes it. */
function offerAdvice(note, change) {
  const pieces = note.textContent.split(/(--[a-z-]+ (?:[a-z]+|\d+(?:\.\d+)?))/).map((text) => {
    const [flag, value] = text.split(" ");
    const [name, field] = Object.entries(catalogue().fields).find(([, each]) => each.flag === flag) ?? [];
    const choice = field?.choices.find(([each]) => each === value);
    if (!field || field.isList || field.isSwitch || !(choice || value >= 0)) return text;
    return make("button", { className: "advice", onclick: () => change({ [name]: value }) }, say("setting", field.label, choice?.[1] ?? value));
  });
  note.replaceChildren(...pieces);
}
