/** The number of clusters on the picture of its scores, the usual choices, and a chip for each setting in force. */

import { button, byId, labelled, make, menu, note, pairs, plainButton, render } from "./elements.js";
import { askFilter, isOn, replacing } from "./filter.js";
import { known } from "./follow.js";
import { askOption, askOptions, choicesOf } from "./form.js";
import { asked, change, changed, isSame } from "./model.js";
import { askScore } from "./survey.js";
import { catalogue, joined, say, setting } from "./words.js";

const MOST_GROUPS = 50;
/** Each entry of these lists is a setting of its own. */
const ONE_CHIP_EACH = ["where", "derive", "score"];
const MOST_NAMED = 3;

export function drawSettings() {
  const { options } = asked();
  render(byId("k-tool"), kTool(options));
  render(byId("scores"), known.scores?.scores.length > 1 && scorePicture(known.scores, options));
  byId("scores").classList.toggle("outdated", !known.areScoresCurrent);
  render(byId("usual"), usual(options));
  render(byId("chips"), chips(options));
}

const fixedK = ({ k }) => (/^\d+$/.test(k) ? Number(k) : null);

/** Who only looks at other values and comes back has left the choice to the data, and the report should say so. */
function chooseK(k) {
  const { options, leftK } = asked();
  const open = changed(options, { k: "" });
  if (options.k && leftK?.k === k && isSame(leftK.open, open)) change({ k: "" });
  else change({ k: String(k) }, !options.k && known.isCurrent && known.answer.ks.length === 1 ? { leftK: { k: known.answer.k, open } } : {});
}

/** The field holds what was asked. A k that was chosen for the user is only its placeholder. */
function kTool(options) {
  const now = () => fixedK(asked().options) ?? known.answer?.k ?? 2;
  const stepBy = (by) => () => chooseK(Math.max(1, now() + by));
  const field = { id: "k-field", autocomplete: "off", value: options.k ?? "", placeholder: known.isCurrent ? String(known.answer.k) : "" };
  const chooseAgain = () => {
    byId("k-field").focus();
    change({ k: "" });
  };
  return [
    make("label", { htmlFor: "k-field" }, catalogue().fields.k.label),
    make(
      "span",
      { className: "stepper" },
      // Not `disabled`, which would take the keyboard's focus away.
      button("−", stepBy(-1), { id: "fewer", "aria-label": say("fewer"), "aria-disabled": now() <= 1 }),
      make("input", { ...field, onchange: ({ target }) => change({ k: (target.value = target.value.trim()) }) }),
      button("+", stepBy(1), { id: "one-more", "aria-label": say("more") }),
    ),
    options.k && plainButton(say("chooseK"), chooseAgain, { id: "choose-k" }),
  ];
}

/** A bar for the silhouette and a line for the share explained. Each k is a button. */
function scorePicture({ scores, suggested }, options) {
  const inForce = fixedK(options) ? [fixedK(options)] : known.isCurrent ? known.answer.ks : [];
  const widest = Math.max(...scores.map(({ silhouette }) => silhouette), 0.01);
  const [least, most] = [Math.min, Math.max].map((pick) => pick(...scores.map(({ explained }) => explained)));
  const height = (explained) => 30 + (65 * (explained - least)) / (most - least || 1);
  const column = ({ k, explained, silhouette }) => {
    const title = say(suggested.includes(k) ? "suggestedScore" : "score", k, silhouette.toFixed(2), (100 * explained).toFixed(0));
    const marks = [make("i", { style: `height:${Math.max(1, (70 * silhouette) / widest)}%` }), make("u", { style: `bottom:${height(explained)}%` })];
    const face = [make("span", {}, marks), String(k), make("small", {}, suggested.includes(k) ? "★" : "")];
    return button(face, () => chooseK(k), { value: String(k), title, "aria-label": title, "aria-pressed": inForce.includes(k) });
  };
  const points = scores.map(({ explained }, at) => `${at + 0.5},${100 - height(explained)}`).join(" ");
  const line = make("svg", { viewBox: `0 0 ${scores.length} 100`, preserveAspectRatio: "none", "aria-hidden": true }, make("polyline", { points }));
  const key = [[make("i"), say("separation")], [make("u"), say("explained")], ["★ ", say("suggested")]];
  return [make("div", { className: "scroll" }, make("div", { className: "bars" }, scores.map(column), line)), note(key.map((each) => make("span", {}, each)))];
}

function usual(options) {
  const { fields } = catalogue();
  const { columns = [], rows } = known.source ?? {};
  const kinds = columns.filter(({ role, distinct }) => role !== "measurement" && distinct > 1 && distinct <= Math.min(MOST_GROUPS, rows / 3));
  const filter = () => (columns.length ? askFilter("") : askOption("where"));
  const components = [["", say("no")], ...Object.entries(catalogue().values.pca)];
  const measurements = known.answer?.preview.columns.filter(({ role }) => role === "measurement") ?? [];
  return [
    make("div", { id: "scale-tool" }, labelled(fields.scale.label, menu({ id: "scale-field", title: fields.scale.help }, choicesOf("scale"), options.scale, (scale) => change({ scale })))),
    (kinds.length > 0 || options.by) && make("div", { id: "by-tool" }, labelled(fields.by.label, menu({ id: "by-field" }, [["", say("allTogether")], ...pairs(kinds.map(({ name }) => name))], options.by, analyseEach))),
    fields.pca && (measurements.length > 4 || options.pca) && make("div", { id: "pca-tool" }, labelled(fields.pca.label, menu({ id: "pca-field" }, components, options.pca, (pca) => change({ pca })))),
    make("p", { id: "further", className: "actions" }, button(say("filter"), filter, { id: "open-filter" }), plainButton(say("options"), askOptions, { id: "open-options" })),
  ];
}

/** A filter on one value of the column would leave nothing to compare. */
function analyseEach(by) {
  const isOneValue = asked().options.where?.some((each) => isOn(each, by) && /^ *=[^,，、]*$/.test(each.slice(by.length)));
  change({ by, ...(by && isOneValue && { where: replacing(by, []) }) });
}

function chips(options) {
  const chip = (name, text, edit, left, title = text) => {
    const remove = () => {
      byId("chips").focus({ preventScroll: true });
      change({ [name]: left });
    };
    return make("span", { className: "chip", "data-option": name }, button(text, edit, { title }), button("×", remove, { "aria-label": say("remove", text) }));
  };
  const asChips = ([name, value]) => {
    if (!ONE_CHIP_EACH.includes(name)) return chip(name, setting(name, Array.isArray(value) ? some(value) : value), () => askOption(name), "");
    return value.map((entry) => {
      const edit = () => {
        if (name === "where" && known.source?.columns.length) askFilter(entry);
        else if (name === "score" && known.answer?.job.survey) askScore(entry);
        else askOption(name);
      };
      return chip(name, setting(name, name === "where" ? entry : entry.split("=")[0]), edit, value.filter((each) => each !== entry), entry);
    });
  };
  return [Object.entries(options).map(asChips), known.isCurrent && automaticChips(options, known.answer)];
}

/** What was settled without being asked. */
function automaticChips(options, { ks, scales, job }) {
  const { choices } = catalogue().fields.scale;
  const settled = { k: joined(ks), scale: joined(scales.map((scale) => choices.find(([each]) => each === scale)?.[1] ?? scale)), per: job.per };
  const chip = ([name, value]) => make("span", { className: "chip automatic", "data-option": name }, button(say("automaticChip", setting(name, value)), () => askOption(name)));
  return Object.entries(settled).filter(([name, value]) => value && !options[name]).map(chip);
}

const some = (names) => (names.length > MOST_NAMED + 1 ? say("andMore", joined(names.slice(0, MOST_NAMED)), names.length - MOST_NAMED) : joined(names));
