"use strict";

/** A phrase with its values in place of %1, %2 and so on. */
function filled(phrase, ...values) {
  return phrase.replace(/%(\d)/g, (_, place) => values[place - 1].toLocaleString("en"));
}

/** Brings a `.report` element to life. Call it once, when the element is shown. */
function mountReport(root) {
  const byId = (id) => root.querySelector(`#${id}`);
  const words = JSON.parse(byId("page-words").textContent);
  mountSaving(root, words, byId("members") && mountMembers(byId, words));
  for (const portrait of root.querySelectorAll(".portrait")) portrait.style.borderColor = portrait.dataset.colour;
  if (!byId("method")) return; // only the first sections
  mountReplay(root, byId, words);
  const chart = byId("figure-flowchart .scroll");
  chart.scrollLeft = (chart.scrollWidth - chart.clientWidth) / 2;

  // In a notebook's frame, a plain link to a section would load the notebook's own address.
  for (const link of location.protocol === "about:" ? root.querySelectorAll("nav a") : []) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = byId(link.getAttribute("href").slice(1));
      section.focus({ preventScroll: true });
      section.scrollIntoView();
    });
  }
}
