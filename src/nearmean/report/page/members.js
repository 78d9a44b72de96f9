/** The member table's search and filter. Returns a function that gives all the rows that pass them. */
function mountMembers(root, byId, words) {
  const MOST_PRINTED = 2000;
  const [search, only, more, found] = ["search", "only", "more", "found"].map(byId);
  const table = byId("table-membership table");
  const { rows: detailed, names, numbers, outliers } = JSON.parse(byId("member-data").textContent);
  const far = new Set(outliers);
  const count = detailed.length + names.length;
  const blanks = detailed[0].slice(3).fill("");
  const numeral = new Intl.NumberFormat("en");
  const numerals = new Map([...new Set(numbers)].map((number) => [number, numeral.format(number)]));

  function member(row) {
    const at = row - detailed.length;
    return detailed[row] ?? [names[at], numerals.get(numbers[at]), ...blanks, far.has(at) ? words.yes : ""];
  }

  // Case, accents and full-width forms make no difference to a search.
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  let foldedNames;

  function passing() {
    const wanted = folded(search.value.trim());
    let rows = Array.from({ length: count }, (_, row) => row);
    if (wanted) {
      foldedNames ??= [...detailed.map(([name]) => name), ...names].map(folded);
      rows = rows.filter((row) => foldedNames[row].includes(wanted));
    }
    if (only.value === "outliers") return rows.filter((row) => member(row).at(-1));
    return only.value ? rows.filter((row) => member(row)[1] === only.value) : rows;
  }

  function list(most = +more.dataset.rows) {
    const [rows, body] = [passing(), table.tBodies[0]];
    body.replaceChildren();
    for (const row of rows.slice(0, most)) {
      const line = body.insertRow();
      line.dataset.cluster = member(row)[1].replaceAll(",", "");
      member(row).forEach((text, column) =>
        Object.assign(line.insertCell(), { textContent: text, className: table.rows[0].cells[column].className }),
      );
    }
    found.value = filled(words.showing, body.rows.length, rows.length);
    more.hidden = body.rows.length === rows.length;
    // The caption is printed and the controls are not.
    const typed = search.value.trim();
    const filters = [only.value && only.selectedOptions[0].text, typed && filled(words.containing, typed)].filter(Boolean);
    const filtered = filters.length && filled(words.filtered, rows.length, count, filters.join(words.comma));
    table.querySelector(".filter").value = [filtered, !more.hidden && found.value].filter(Boolean).join(words.comma);
  }

  search.addEventListener("input", () => list());
  only.addEventListener("input", () => list());
  more.addEventListener("click", () => {
    list(3 * table.tBodies[0].rows.length);
    if (more.hidden) table.parentElement.focus({ preventScroll: true });
  });
  let shown;
  root.addEventListener("beforeprint", () => {
    shown = table.tBodies[0].rows.length;
    list(Math.max(shown, MOST_PRINTED));
  });
  root.addEventListener("afterprint", () => list(shown));
  list();
  return () => passing().map(member);
}
