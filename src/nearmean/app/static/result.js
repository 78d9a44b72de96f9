/** The report's own sections, with what the app sets among them: questions, facts, changes and advice. */

import { askNames } from "./dialogs.js";
import { bullets, button, byId, labelled, make, menu, plainButton, render } from "./elements.js";
import { replacing } from "./filter.js";
import { known } from "./follow.js";
import { withControls } from "./form.js";
import { asked, change, edit, isSame, nameOf, update } from "./model.js";
import { opposedQuestion } from "./survey.js";
import { joined, say } from "./words.js";

let drawn;

/** Whether the result on the page is the one asked for. New names do not outdate it: they are written in. */
export const isUpToDate = () => known.isCurrent || (known.step && isSame({ ...known.step, names: {} }, { ...asked(), names: {} }));

export function drawResult() {
  const { answer } = known;
  const reply = known.report ?? answer;
  if (reply !== drawn) drawReport((drawn = reply));
  render(byId("group"), answer?.groups && asked().options.by && groupMenu(answer.groups));
  render(byId("questions"), answer?.job.survey?.scores.map(opposedQuestion), answer?.questions.filter(isOpen).map(question));
  render(byId("unused-names"), known.isCurrent && unusedNames(answer.clusters));
  answer?.clusters.forEach((cluster, at) => {
    for (const each of byId("report").querySelectorAll(`[data-name-of="${at + 1}"]`)) render(each, (!known.isCurrent && nameOf(cluster)) || cluster.name);
  });
  byId("resume").hidden = !known.isReportPaused;
}

function unusedNames(clusters) {
  const inUse = clusters.map((cluster) => nameOf(cluster));
  const others = [...new Set(Object.values(asked().names))].filter((name) => !inUse.includes(name));
  return others.length > 0 && inUse.includes(undefined) && say("unusedNames", joined(others));
}

/** The server has escaped every name in `html`, and the page's policy runs no script that it could hold. */
function drawReport(reply) {
  const [report, focused] = [byId("report"), document.activeElement.id];
  report.innerHTML = reply?.html ?? "";
  if (!reply) return;
  const { advice, facts, changes } = known.answer;
  report.querySelector("#doubts")?.remove();
  mountReport(report.firstElementChild);
  for (const each of report.querySelectorAll("li, p")) {
    if (Object.hasOwn(advice, each.textContent)) render(each, withControls(advice[each.textContent]));
  }
  if (facts.length) byId("answer").append(Object.assign(bullets(facts), { id: "facts" }));
  if (changes) byId("clusters").after(make("aside", { id: "what-changed" }, make("b", {}, say("changes")), bullets(changes)));
  report.querySelector("#clusters h2, #groups h2").append(plainButton(say("rename"), askNames, { id: "rename" }));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

/** A group that the filter has taken away is no longer the one shown. */
const shownGroup = () => (known.answer?.groups?.includes(asked().group) ? asked().group : "");

function groupMenu(groups) {
  const { by } = asked().options;
  const choices = [["", say("sideBySide")], ...groups.map((value) => [value, `${by} = ${value}`])];
  return [
    labelled(say("show"), menu({ id: "group-field" }, choices, shownGroup(), (group) => edit({ group }))),
    shownGroup() && plainButton(say("groupAlone", `${by} = ${shownGroup()}`), () => takeGroupAlone(shownGroup()), { id: "group-alone" }),
  ];
}

export function takeGroupAlone(value) {
  const { by } = asked().options;
  change({ by: "", where: replacing(by, [`${by}=${value}`]) });
}

const isOpen = ({ include, leaveOut }) => ![include, leaveOut].some(([name, value]) => asked().options[name]?.includes(value));

/** Either answer settles it. */
function question(doubt) {
  const reply = (answer) => {
    const [name, value] = doubt[answer];
    const onclick = () => {
      byId("questions").focus({ preventScroll: true });
      change({ [name]: [...(asked().options[name] ?? []), value] });
    };
    return button(say(answer), onclick);
  };
  return make("p", {}, make("span", {}, doubt.text), make("span", { className: "actions" }, reply("include"), reply("leaveOut")));
}

export function pauseReport(isReportPaused) {
  known.isReportPaused = isReportPaused;
  update();
}
