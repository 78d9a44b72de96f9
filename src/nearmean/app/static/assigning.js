/** New rows in the clusters of the present result, or of a saved model. */

import { byId, commandBox, listed, make, pickFile } from "./elements.js";
import { hideProblem, showProblem } from "./form.js";
import { save } from "./server.js";
import { catalogue, changed, currentStep, remember, say, state } from "./state.js";

export class Assigning {
  /** `modelWish()` is the wish that writes the present result's model. */
  constructor(activity, modelWish) {
    Object.assign(this, { activity, modelWish });
    byId("choose-rows").onclick = () => pickFile((file) => this.open(file));
    byId("choose-model").onclick = () => pickFile((file) => this.#openModel(file));
    byId("use-result").onclick = () => this.#try(() => ({ model: null, newRows: null }));
  }

  open(file) {
    if (!state.model && !currentStep()) return this.#openModel(file);
    return this.#try(async ({ upload }) => ({ newRows: { table: await upload(file), options: {} } }));
  }

  /** The earlier rows may not have this model's columns. */
  #openModel(file) {
    return this.#try(async ({ upload }) => ({ model: await upload(file), newRows: null }));
  }

  show() {
    byId("assigned").replaceChildren();
    this.#drawModel();
    if (state.newRows) this.#try(() => ({}));
  }

  #drawModel() {
    const step = currentStep();
    byId("model-name").textContent = state.model?.name ?? (step ? say("thisModel", step.table.name) : say("noModel"));
    byId("use-result").hidden = !(state.model && step);
    byId("choose-model").className = state.model || step ? "plain" : "primary";
    byId("rows-zone").hidden = !(state.model || step);
  }

  /** `choose(requests)` gives another model or other rows. They are kept only if they can be used. */
  async #try(choose) {
    let chosen;
    hideProblem();
    try {
      await this.activity.run(async (requests) => {
        chosen = { model: state.model, newRows: state.newRows, ...(await choose(requests)) };
        if (chosen.newRows) {
          const model = chosen.model ?? (await requests.ask(this.modelWish()));
          const options = { ...chosen.newRows.options, lang: state.language };
          const wish = { task: "answer", files: { model: model.key, table: chosen.newRows.table.key }, options };
          this.#draw(await requests.ask(wish), wish);
        } else byId("assigned").replaceChildren();
        remember(chosen);
        this.#drawModel();
      });
    } catch (error) {
      const { table, options } = chosen?.newRows ?? {};
      const retry = table && ((changes) => this.#try(() => ({ ...chosen, newRows: { table, options: changed(options, changes) } })));
      showProblem(error, { options, retry, isAllowed: (name) => catalogue().fields[name].isForPredict });
    }
  }

  #draw({ headline, header, rows, notes, command }, wish) {
    const line = (tag, cells) => make("tr", {}, ...cells.map((text, at) => make(tag, { className: at === 3 ? "n" : "t" }, text)));
    const table = make("table", {}, make("thead", {}, line("th", header)), make("tbody", {}, ...rows.map((row) => line("td", row))));
    const download = (kind) => {
      const write = async ({ ask }) => save(await ask({ ...wish, task: "write", kind }));
      const text = `${say("download")} ${catalogue().downloads[kind].name}`;
      return make("button", { value: kind, onclick: () => this.activity.run(write).catch(showProblem) }, text);
    };
    byId("assigned").replaceChildren(
      make("p", { className: "row" }, make("b", { role: "status" }, headline), download("xlsx"), download("csv")),
      make("div", { className: "scroll", tabIndex: 0 }, table),
      make("ul", {}, ...listed(notes)),
      ...(command ? [make("h3", {}, say("command")), commandBox(command)] : []),
    );
  }
}
