/** What is under way, and what was refused. */

import { button, byId, make, plainButton, render } from "./elements.js";
import { known, lanes } from "./follow.js";
import { withControls } from "./form.js";
import { asked, goBack, state, update } from "./model.js";
import { pauseReport } from "./result.js";
import { forget } from "./server.js";
import { catalogue, say } from "./words.js";

/** The control that was last used outside a dialog or a message. */
let lastControl;
addEventListener("focusin", ({ target }) => target.closest("dialog, #problem, #progress") || (lastControl = target));

/** For a button that goes away when it is pressed. */
const keepingFocus = (act) => () => {
  act();
  const places = [lastControl, document.querySelector("[role=tab][aria-selected=true]"), byId("choose"), byId("choose-model")];
  places.find((each) => each?.offsetParent)?.focus();
};

function bar(id, text, share, cancel) {
  const progress = make("progress", { "aria-label": text, ...(share && { value: share }) });
  return make("div", { id, className: "progress" }, make("span", { role: "status" }, text), progress, plainButton(say("cancel"), keepingFocus(cancel)));
}

export function drawProgress() {
  const work = (id, { status } = {}, cancel) => status && bar(id, String(status.progress[state.language]), status.share, cancel);
  const file = ({ wish }, at) => {
    const text = say(at === 0 && lanes.downloads.isBusy ? "writing" : "waiting", catalogue().downloads[wish.kind].name);
    return bar(`download-${at}`, text, null, () => update({ downloads: state.downloads.filter((_, place) => place !== at) }));
  };
  render(
    byId("progress"),
    work("opening", known.opening ?? {}, known.opening?.cancel),
    work("answering", lanes.answer, goBack),
    work("assigning", lanes.newRows, () => update({ newRows: null })),
    state.downloads.map(file),
  );
  render(byId("report-progress"), known.isCurrent && !known.isReportPaused && work("reporting", lanes.extras, () => pauseReport(true)));
  document.querySelector("main").setAttribute("aria-busy", Boolean(known.opening) || lanes.answer.isBusy || lanes.newRows.isBusy);
}

/** { title, refusal, wish, mayPass, way }: `way` is the button that leaves it behind. */
function problem() {
  const { notice, refused, refusedRows, refusedReport } = known;
  if (notice) return { ...notice, title: notice.title[state.language], way: ["close", () => (known.notice = null) ?? update()] };
  if (state.view === "start") return null;
  if (refused && !(state.view === "assign" && state.model)) {
    return { ...refused, title: say("noAnswer", asked().table.name), way: [state.answered.at < 0 ? "another" : "goBack", goBack] };
  }
  if (refusedRows) return { ...refusedRows, title: say("notAssigned", state.newRows.table.name), way: ["close", () => update({ newRows: null })] };
  if (refusedReport && state.view === "result" && !known.isReportPaused) return { ...refusedReport, title: say("noReport"), way: ["close", () => pauseReport(true)] };
}

export function drawProblem() {
  const [box, found] = [byId("problem"), problem()];
  const isNew = found && box.hidden;
  box.hidden = !found;
  if (!found) return render(box);
  const { title, refusal, wish, mayPass, way } = found;
  const retry = () => {
    forget(wish);
    update();
  };
  render(
    box,
    make("div", { role: "alert" }, make("b", {}, title), make("p", {}, withControls(refusal[state.language]))),
    make("p", { className: "actions" }, button(say(way[0]), keepingFocus(way[1]), { id: "leave-problem" }), mayPass && wish && button(say("retry"), keepingFocus(retry), { id: "retry" })),
  );
  if (isNew) box.scrollIntoView({ block: "nearest" });
}
