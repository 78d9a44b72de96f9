/** Pointing at a cluster lights it everywhere, and pointing at a dot names its row. Returns `nameDots`. */
function mountPointing(root, view, words) {
  const [REACH, SAME_SPOT, MOST_NAMED] = [18, 3, 8];
  const tip = root.querySelector("#tip");
  let lit;

  function light(number) {
    if (number === lit) return;
    lit = number;
    root.classList.toggle("lighting", lit !== undefined);
    for (const each of root.querySelectorAll("[data-cluster]")) each.classList.toggle("lit", each.dataset.cluster === lit);
  }

  /** What lies nearest to a pixel, with all that it hides: the lines that name it, and its cluster. */
  function foundAt({ place, numbers, centres }, pixel) {
    const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
    const spots = [...centres, ...view.points].map(place);
    const nearest = spots.reduce((best, spot) => (apart(spot, pixel) < apart(best, pixel) ? spot : best));
    if (apart(nearest, pixel) > REACH) return { lines: [] };
    const here = (point) => apart(place(point), nearest) <= SAME_SPOT;
    const lines = centres.flatMap((centre, at) => (here(centre) ? [filled(words.centre, view.labels[at + 1])] : []));
    const rows = [...view.points.keys()].filter((row) => here(view.points[row]));
    const named = rows.slice(0, MOST_NAMED);
    for (const number of new Set(named.map((row) => numbers[row]))) {
      lines.push(...named.filter((row) => numbers[row] === number).map((row) => view.names[row]), view.labels[number]);
    }
    if (rows.length > MOST_NAMED) lines.push(filled(words.more, rows.length - MOST_NAMED));
    return { lines, number: String(centres.findIndex(here) + 1 || numbers[rows[0]]) };
  }

  const pointed = (event) => light(event.target.closest("[data-cluster]")?.dataset.cluster);
  root.addEventListener("pointerover", pointed);
  root.addEventListener("focusin", pointed);
  root.addEventListener("pointerleave", (event) => event.pointerType === "touch" || light());
  for (const type of ["pointerdown", "pointercancel"]) root.addEventListener(type, () => (tip.hidden = true), true);

  /** `drawn(box)` gives the rows' clusters, the centres, and the function from fractions of the view to pixels. */
  return function nameDots(element, drawn) {
    const point = (event) => {
      const box = element.getBoundingClientRect();
      const { lines, number } = foundAt(drawn(box), [event.clientX - box.left, event.clientY - box.top]);
      light(number);
      tip.textContent = lines.join("\n");
      tip.hidden = !lines.length;
      tip.style.left = 0;
      const frame = root.getBoundingClientRect();
      tip.style.left = `${Math.max(0, Math.min(event.clientX - frame.left + 12, frame.width - tip.offsetWidth))}px`;
      tip.style.top = `${event.clientY - frame.top - tip.offsetHeight - 14}px`;
    };
    element.addEventListener("pointermove", point);
    element.addEventListener("pointerdown", point);
    // A finger leaves as it lifts, and its name must stay.
    element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || (tip.hidden = true));
  };
}
