"use strict";

/** A phrase with its values in place of %1, %2 and so on. */
function filled(phrase, ...values) {
  return phrase.replace(/%(\d)/g, (_, place) => values[place - 1].toLocaleString("en"));
}

// Each report hears of printing through its own element, so that one which was replaced leaves no listener behind.
for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    const scopes = [document, ...[...document.querySelectorAll(".group")].map((group) => group.shadowRoot)];
    for (const scope of scopes) scope.querySelector(".report")?.dispatchEvent(new Event(type));
  });
}

/** Brings a `.report` element to life. Call it once, when the element is shown. */
function mountReport(root) {
  const byId = (id) => root.querySelector(`#${id}`);
  const words = JSON.parse(byId("page-words").textContent);
  mountSaving(root, words, byId("members") && mountMembers(root, byId, words));
  mountLinks(root, byId);
  root.querySelectorAll(".group").forEach(mountGroup);
  if (!byId("map")) return; // only the groups of --by, side by side

  const view = JSON.parse(byId("map-data").textContent);
  const nameDots = mountPointing(root, view, words);
  mountOverview(byId, view, nameDots);
  root.addEventListener("beforeprint", () => root.querySelectorAll(".portrait").forEach((card) => (card.open = true)));
  if (!byId("method")) return; // only the first sections

  mountReplay(byId, view, words, nameDots);
  for (const image of root.querySelectorAll("img[data-corners]")) {
    const [[left, bottom], [right, top]] = JSON.parse(image.dataset.corners);
    nameDots(image, (box) => ({
      numbers: view.numbers,
      centres: image.closest("#figure-clusters") ? view.centres : [],
      place: ([x, y]) => [box.width * (left + x * (right - left)), box.height * (1 - bottom - y * (top - bottom))],
    }));
  }
  const chart = byId("figure-flowchart .scroll");
  chart.scrollLeft = (chart.scrollWidth - chart.clientWidth) / 2;
}

/** A group's own report gets a shadow root: its ids are then its own, and unlike a frame it prints in full. */
function mountGroup(group) {
  const shadow = group.attachShadow({ mode: "open" });
  shadow.append(document.querySelector("style").cloneNode(true), group.querySelector("template").content);
  mountReport(shadow.querySelector(".report"));
}

/** A plain link finds no section in a shadow root, and in a notebook's frame it loads the notebook's own address. */
function mountLinks(root, byId) {
  if (location.protocol !== "about:" && root.getRootNode() === document) return;
  for (const link of root.querySelectorAll("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = byId(link.getAttribute("href").slice(1));
      section.focus({ preventScroll: true });
      section.scrollIntoView();
    });
  }
}
