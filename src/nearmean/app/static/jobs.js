/** The few choices of each kind of job, in plain words. Each writes the options that the command would take. */

import { ask, byId, labelled, make, menu, note, pairs, plainButton, render, tick } from "./elements.js";
import { replacing } from "./filter.js";
import { known } from "./follow.js";
import { asked, change } from "./model.js";
import { surveyChoices } from "./survey.js";
import { joined, say } from "./words.js";

/** These name the columns or rows of a table that another choice of rows replaces. */
const OF_THE_SHAPE = { columns: "", categories: "", drop: "", keep: "", profile: "", name: "", label: "", weight: "", rename: "", drop_rows: "", keep_rows: "" };
const DATE_PARTS = ["hour", "weekday", "month"];
const AGGREGATES = ["sum", "mean", "max", "min", "sd", "distinct"];
const MOST_OFFERED = 4;

export function drawJob() {
  const [{ options }, job, source] = [asked(), known.answer?.job, known.source];
  const section = (kind, content) => content && make("section", { id: `${kind}-job` }, make("h2", {}, say(`${kind}Job`)), content);
  const isLog = source?.columns.length && (job?.per || options.per || (source.log && !job?.survey));
  render(
    byId("job"),
    section("log", isLog && logChoices(options, job, source)),
    section("panel", !isLog && source?.panel && panelChoices(options, source)),
    section("survey", job?.survey && surveyChoices(options, job.survey)),
    section("curves", (job?.isOrdered || options.scale === "shape") && curveChoices(options)),
    section("places", job?.places && placeChoices(options, job.places)),
  );
  const titles = [...byId("job").querySelectorAll("h2")].map((title) => title.textContent);
  render(byId("choices").firstElementChild, titles.length ? say("jobChoices", joined(titles)) : say("choices"));
}

const reshape = (changes, parts) => change({ ...OF_THE_SHAPE, ...changes }, { usualRoles: {}, ...parts });

const radio = (name, value, checked, choose, ...values) => tick({ type: "radio", name, value, checked }, [say(value, ...values), make("small", {}, say(`${value}Hint`, ...values))], choose);

// A log

const isWhole = (formula) => /\b(count|days_since|sum|mean|max|min|sd|distinct)\(/.test(formula);
const plainly = (formula) => formula.replace(/[`\s]/g, "");
const definition = (entry) => entry.split(/=(.*)/s, 2).map((part) => part.trim());

function logChoices(options, job, { log, columns }) {
  const per = options.per ?? job?.per;
  const owner = per && per !== "none" ? per : "none";
  const owners = [...pairs(log?.owners ?? []).map(([name]) => [name, say("eachOwner", name)]), ["none", say("eachLine")]];
  const whose = labelled(say("whoseRows"), menu({ id: "per-field" }, owners, owner, (value) => reshape({ per: value, derive: "", pivot: "" })));
  if (owner === "none") return whose;
  const patterns = [["", say("byMeasures")], ...DATE_PARTS.map((part) => [`${log?.date}:${part}`, say(part)])];
  const what = log?.date && labelled(say("compareBy"), menu({ id: "pattern-field" }, patterns, options.pivot, (pivot) => reshape({ per: owner, pivot, derive: "" })));
  return [whose, what, measures(options, job, owner, columns, log ?? { owners: [] })];
}

/** A box for each measure in force, and for the usual others. */
function measures(options, job, per, columns, { date, owners }) {
  const isSameRows = job?.per === per && known.step.options.pivot === options.pivot;
  const inForce = options.derive?.map(definition) ?? (isSameRows ? job.formulas : []);
  const write = (formulas) => change({ per, derive: formulas.map(([name, formula]) => `${name}=${formula}`) });
  const amounts = columns.filter(({ name, role }) => role === "measurement" && name !== per);
  const column = (wanted) => columns.find(({ name }) => name === wanted);
  // An order's number has more values than there are buyers.
  const orders = columns.filter(({ name, distinct }) => owners.includes(name) && distinct > column(per)?.distinct).sort((first, second) => second.distinct - first.distinct);
  const recency = date && !options.pivot && [say("recency"), `days_since(${column(date).term})`];
  const counts = [[say("count"), "count()"], ...orders.slice(0, 1).map((each) => measure("distinct", [each]))];
  const usual = [recency, ...counts, ...amounts.slice(0, MOST_OFFERED).map((each) => measure(options.pivot ? "mean" : "sum", [each]))].filter(Boolean);
  const find = (formulas, formula) => formulas.find(([, each]) => plainly(each) === plainly(formula));
  const offered = [...usual.map((each) => find(inForce, each[1]) ?? each), ...inForce.filter(([, formula]) => isWhole(formula) && !find(usual, formula))];
  const box = (each) => {
    const isTicked = inForce.includes(each);
    // With no measure at all, the usual ones would come back.
    const disabled = isTicked ? inForce.length === 1 : !inForce.length;
    return tick({ checked: isTicked, disabled, value: each[1] }, [each[0], each[1] === "count()" && make("small", {}, say("countHint"))], (on) => write(on ? [...inForce, each] : inForce.filter((other) => other !== each)));
  };
  const add = (added) => find(inForce, added[1]) || write([...inForce.filter(([name]) => name !== added[0]), added]);
  const totals = inForce.filter(([, formula]) => formula.startsWith("sum("));
  const money = totals.find(([, formula]) => formula.includes("*")) ?? totals.at(-1);
  const takeRfm = () => write([find(inForce, recency[1]) ?? recency, [say("purchases"), counts.at(-1)[1]], money]);
  const further = [
    plainButton(say("addMeasure"), () => askMeasure(columns.filter(({ name }) => name !== per), add), { id: "add-measure" }),
    recency && money && plainButton(say("rfm"), takeRfm, { id: "rfm", title: say("rfmHint") }),
  ];
  return make("div", { id: "measures" }, offered.map(box), make("div", { id: "further-measures" }, further));
}

/** [name, formula] for an aggregate of a column, or of the product of two. */
function measure(aggregate, factors, given) {
  const name = (given || say(aggregate, factors.map((each) => each.name).join(" × "))).replace(/[=,，、]/g, " ");
  return [name, `${aggregate}(${factors.map(({ term }) => term).join(" * ")})`];
}

function askMeasure(columns, add) {
  const box = make("div", { className: "fields" });
  const chosen = { how: "sum", first: "", second: "" };
  const names = (all) => all.map(({ name }) => name);
  const numbers = names(columns.filter(({ hasNumbers, role }) => hasNumbers && role !== "date").sort((first, second) => (second.role === "measurement") - (first.role === "measurement")));
  if (!numbers.length) chosen.how = "distinct";
  const draw = () => {
    const isCounted = chosen.how === "distinct";
    const firsts = isCounted ? names(columns) : numbers;
    if (!firsts.includes(chosen.first)) chosen.first = firsts[0];
    if (isCounted) chosen.second = "";
    const field = (name, choices) => {
      const choose = (value) => {
        chosen[name] = value;
        draw();
      };
      return make("label", {}, make("span", {}, say(`${name}Part`)), menu({ id: `measure-${name}` }, choices, chosen[name], choose));
    };
    const hows = (numbers.length ? AGGREGATES : ["distinct"]).map((each) => [each, say(each, "…")]);
    render(box, field("how", hows), field("first", pairs(firsts)), !isCounted && field("second", [["", ""], ...pairs(numbers)]));
  };
  draw();
  const name = make("input", { id: "measure-name", autocomplete: "off" });
  const naming = make("div", { className: "fields" }, make("label", {}, make("span", {}, say("namePart")), name));
  const factors = () => [chosen.first, chosen.second].filter(Boolean).map((name) => columns.find((each) => each.name === name));
  ask(say("addMeasure"), [note(say("measureHint")), box, naming], () => add(measure(chosen.how, factors(), name.value.trim())));
}

// A panel

function panelChoices(options, { panel: { name, time }, columns }) {
  const periods = columns.find((each) => each.name === time).values.map(([text]) => text);
  const only = periods.find((period) => options.where?.includes(`${time}=${period}`));
  const way = options.pivot === time ? "course" : options.by === time ? "eachPeriod" : only ? "onePeriod" : "pooled";
  const lastPeriod = [way === "eachPeriod" && asked().group, only, asked().period].find((each) => periods.includes(each)) ?? periods.at(-1);
  const take = (changes, period) => {
    const where = period || only ? replacing(time, period ? [`${time}=${period}`] : []) : options.where;
    const isReshaped = changes.pivot || way === "course";
    (isReshaped ? reshape : change)({ by: options.by === time ? "" : options.by, ...(isReshaped && { pivot: "" }), where, ...changes }, { period: period ?? lastPeriod });
  };
  const choice = (value, choose) => radio("panel", value, way === value, choose, name, time);
  return [
    choice("pooled", () => take({})),
    choice("onePeriod", () => take({}, lastPeriod)),
    way === "onePeriod" && make("p", { id: "period", className: "tool" }, menu({ id: "period-field", "aria-label": time }, pairs(periods), only, (period) => take({}, period))),
    make("div", { id: "other-ways" }, choice("eachPeriod", () => take({ by: time })), choice("course", () => take({ pivot: time }))),
  ];
}

// Curves

/** The scale that was chosen for the user may go by neither. */
function curveChoices({ scale = known.answer.scales[0] }) {
  const choice = (value, scales) => radio("curves", value, scales.includes(scale), () => change({ scale: scales[0] }));
  return [choice("level", ["z", "none", "minmax", "robust", "log"]), choice("shape", ["shape"])];
}

// Places

function placeChoices(options, coordinates) {
  const others = known.answer.preview.columns.filter(({ name, canBe, role }) => canBe.includes("weight") && role !== "name" && !coordinates.some((each) => each.startsWith(name)));
  const loads = others.filter(({ name }) => known.source?.columns.find((each) => each.name === name)?.role === "measurement" || name === options.weight);
  const isByLocation = options.scale === "km" || (!options.scale && !options.columns && known.answer.scales.includes("km") && !known.step.options.scale);
  const byLocation = loads.length ? { columns: coordinates, scale: "km" } : {};
  const balance = (value) => change({ ...(value && byLocation), size: value && "equal", weight: value.replace(/^rows$|^load:/, "") });
  const shares = [["", say("noBalance")], ["rows", say("equalCounts")], ...loads.map(({ name }) => [`load:${name}`, say("equalLoads", name)])];
  const balanced = options.size === "equal" ? (options.weight ? `load:${options.weight}` : "rows") : "";
  return [
    loads.length > 0 && [radio("places", "location", isByLocation, () => change(byLocation)), radio("places", "everything", !isByLocation, () => change({ columns: "", scale: "", weight: "" }))],
    labelled(say("balance"), menu({ id: "balance-field" }, shares, balanced, balance)),
  ];
}
