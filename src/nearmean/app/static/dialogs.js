/** The clusters' names and the downloads, each in a dialog. */

import { ask, button, byId, commandBox, make, note, render } from "./elements.js";
import { download, known, wishFor } from "./follow.js";
import { asked, edit, nameOf, state } from "./model.js";
import { catalogue, say } from "./words.js";

/** A name that is left empty is the one that the analysis gives. Earlier names are offered again. */
export function askNames() {
  const [{ clusters, groups }, { names }] = [known.answer, asked()];
  const inputs = clusters.map((cluster) => make("input", { value: nameOf(cluster) ?? "", placeholder: nameOf(cluster, known.step) ? "" : cluster.name }));
  for (const input of inputs) input.setAttribute("list", "earlier-names");
  const content = [
    groups && note(say("namesInGroups")),
    make("div", { id: "renaming", className: "fields" }, inputs.map((input, at) => make("label", {}, make("span", {}, say("cluster", at + 1)), input, !groups && make("small", {}, clusters[at].about)))),
    make("datalist", { id: "earlier-names" }, [...new Set(Object.values(names))].map((value) => make("option", { value }))),
  ];
  ask(say("renaming"), content, () => {
    const typed = Object.fromEntries(clusters.flatMap(({ rows }, at) => rows.map((each) => [each, inputs[at].value.trim()])));
    edit({ names: Object.fromEntries(Object.entries({ ...asked().names, ...typed }).filter(([, name]) => name)) });
  });
}

export function drawDownloads() {
  const { table, options } = asked();
  const offer = ([kind, { name, about }]) => {
    const onclick = () => {
      byId("downloads").close();
      download(wishFor("write", asked(), { kind }), state.at);
    };
    return button([make("b", {}, name), make("small", {}, about)], onclick, { value: kind });
  };
  // Each group of --by has a model of its own.
  render(byId("kinds"), Object.entries(catalogue().downloads).filter(([kind]) => kind !== "json" || !options.by).map(offer));
  render(byId("command"), known.isCurrent ? commandBox(known.answer.command) : note(say("commandFollows")));
  Object.assign(byId("source"), { href: `files/${table.key}`, download: table.name, textContent: say("source", table.name) });
}
