/** A questionnaire's choices: which items make which score, and which are worded the other way round. */

import { ask, button, make, note, plainButton, tick } from "./elements.js";
import { known } from "./follow.js";
import { asked, change } from "./model.js";
import { joined, say } from "./words.js";

const nameOf = (entry) => entry.split("=")[0].trim();

/** A list is cut at commas, so an item with one in its name goes by its number. */
function entryFor(name, items) {
  const numberOf = (item) => (known.source?.columns.findIndex((each) => each.name === item) ?? -1) + 1 || item;
  return `${name.replace(/=/g, " ").trim()}=${items.map((item) => (/[,，、]/.test(item) ? numberOf(item) : item)).join(",")}`;
}

/** The items of a score that was asked for. Only an answer can spell out a span such as q1..q4. */
function itemsOf(entry, { items, scores }) {
  const answered = known.step.options.score?.includes(entry) && scores.find(({ name }) => name === nameOf(entry));
  const listed = entry.slice(entry.indexOf("=") + 1).split(",");
  return answered?.items ?? listed.map((item) => (items.includes(item) ? item : known.source?.columns[item - 1]?.name));
}

export function surveyChoices(options, survey) {
  const entries = options.score ?? [];
  const line = (entry) => {
    const alpha = known.isCurrent && survey.scores.find(({ name }) => name === nameOf(entry))?.alpha;
    const about = [say("itemCount", itemsOf(entry, survey).length), ...(alpha ? [`α = ${alpha.toFixed(2)}`] : [])];
    return make("div", { className: "entry" }, plainButton(nameOf(entry), () => askScore(entry)), make("small", {}, joined(about)));
  };
  const families = entries.length ? [] : familiesOf(survey.items);
  const scoreAll = () => change({ score: families.map(([stem, items]) => entryFor(say("scoreOf", stem), items)) });
  return [
    entries.length ? entries.map(line) : note(say("itemsAlone", survey.items.length)),
    families.length > 1 && make("p", { id: "families" }, button(say("scoreFamilies", joined(families.map(([stem]) => stem))), scoreAll)),
    make("p", { id: "scoring" }, button(say("addScore"), () => askScore(), { id: "add-score" })),
  ];
}

/** It stands above the answer, which rests on the score. */
export function opposedQuestion({ name, opposed }) {
  const { reverse = [] } = asked().options;
  const items = opposed.filter((item) => !reverse.includes(item));
  const entry = asked().options.score?.find((each) => nameOf(each) === name);
  if (!items.length || !entry) return null;
  const answers = [button(say("reverseThem"), () => change({ reverse: [...reverse, ...items] })), button(say("alterScore"), () => askScore(entry))];
  return make("p", { className: "opposed" }, make("span", {}, say("opposed", joined(items), name)), make("span", { className: "actions" }, answers));
}

/** Items such as A1, A2, B1, B2, by the stem that they share. */
function familiesOf(items) {
  const families = new Map();
  for (const item of items) {
    const stem = item.match(/^(\D{1,20}\d*?)[_ .-]?\d+(?!\d|[_.-]\d)/)?.[1].replace(/[_ .-]$/, "");
    if (stem) families.set(stem, [...(families.get(stem) ?? []), item]);
  }
  return [...families].filter(([, own]) => own.length > 1);
}

/** `entry` is the score to alter, if any. */
export function askScore(entry) {
  const [{ survey }, { score = [], reverse = [] }] = [known.answer.job, asked().options];
  const own = entry ? itemsOf(entry, survey) : [];
  const name = make("input", { id: "score-name", value: entry ? nameOf(entry) : "", placeholder: say("nthScore", score.length + 1), autocomplete: "off" });
  const owner = (item) => score.find((other) => other !== entry && itemsOf(other, survey).includes(item));
  const rows = survey.items.map((item) => ({
    item,
    taken: tick({ value: item, checked: own.includes(item) }, [item, " ", owner(item) && make("small", {}, nameOf(owner(item)))]),
    turned: tick({ checked: reverse.includes(item), "aria-label": say("isReversed", item) }, say("reversed")),
  }));
  const ticked = (box) => rows.filter((row) => row[box].control.checked).map(({ item }) => item);
  const content = [
    make("div", { className: "fields" }, make("label", {}, make("span", {}, say("scoreName")), name)),
    note(say("scoreHint")),
    make("div", { className: "items" }, rows.map(({ taken, turned }) => make("div", {}, taken, turned))),
  ];
  ask(say(entry ? "alterScore" : "addScore"), content, () => {
    const made = ticked("taken").length ? [entryFor(name.value.trim() || name.placeholder, ticked("taken"))] : [];
    const others = reverse.filter((item) => !survey.items.includes(item));
    change({ score: entry ? score.flatMap((each) => (each === entry ? made : each)) : [...score, ...made], reverse: [...others, ...ticked("turned")] });
  });
}
