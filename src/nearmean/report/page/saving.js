/** The buttons that copy, save and fit a figure or a table. `members()` gives the rows of the member table. */
function mountSaving(root, words, members) {
  const PNG_WIDTH = 1890; // 160 mm at 300 dpi
  // The chunk pHYs, which says 300 dpi and follows the header. Without it, Word takes 96.
  const RESOLUTION = Uint8Array.of(0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118);
  const HEADER_BYTES = 33;

  async function png(figure) {
    const image = figure.querySelector("img");
    const canvas = document.createElement("canvas");
    canvas.width = PNG_WIDTH;
    canvas.height = (PNG_WIDTH * image.naturalHeight) / image.naturalWidth;
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    const plain = await new Promise((resolve) => canvas.toBlob(resolve));
    return new Blob([plain.slice(0, HEADER_BYTES), RESOLUTION, plain.slice(HEADER_BYTES)], { type: plain.type });
  }

  function save(block, suffix, content) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: `${block.dataset.file}.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** The header and rows for a spreadsheet: numbers as it reads them, and no name that it would run. */
  function cells(block) {
    // A wide table is shown in parts, which repeat its first columns.
    const parts = [...block.querySelectorAll("table")];
    const line = (at) => parts.flatMap((part, place) => [...part.rows[at].cells].slice(place && block.dataset.stubs));
    const [header, ...shown] = [...parts[0].rows].map((_, at) => line(at).map((cell) => cell.textContent));
    const numeric = line(0).map((cell) => cell.classList.contains("n"));
    const asText = (text) => text.replace(/^(?=\s*[=+\-@].)/, "'");
    const asNumber = (text) => text.replace("\n", " ").replaceAll("−", "-").replace(/^-?[\d,.]+$/, (number) => number.replaceAll(",", ""));
    const rows = block.id === "table-membership" ? members() : shown;
    return [header.map(asText), ...rows.map((row) => row.map((text, at) => (numeric[at] ? asNumber : asText)(text)))];
  }

  function delimited(rows, separator) {
    const quoted = (text) => (text.includes(separator) || text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text);
    return rows.map((row) => `${row.map(quoted).join(separator)}\r\n`).join("");
  }

  /** As a table for Word and as text for the rest. */
  async function copyTable(block) {
    const rows = cells(block);
    const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const lines = rows.map((row) => `<tr>${row.map((text) => `<td>${escaped(text)}</td>`).join("")}</tr>`);
    const forms = Object.entries({ "text/html": `<table>${lines.join("")}</table>`, "text/plain": delimited(rows, "\t") });
    try {
      const blobs = forms.map(([type, text]) => [type, new Blob([text], { type })]);
      await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    } catch {
      copyByCommand(forms);
    }
  }

  /** Over plain HTTP there is no `navigator.clipboard`. */
  function copyByCommand(forms) {
    const put = (event) => {
      for (const [type, text] of forms) event.clipboardData.setData(type, text);
      event.preventDefault();
    };
    document.addEventListener("copy", put);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", put);
    if (!done) throw new Error("not copied");
  }

  const actions = {
    copyFigure: (figure) => navigator.clipboard.write([new ClipboardItem({ "image/png": png(figure) })]),
    savePng: async (figure) => save(figure, "png", await png(figure)),
    saveSvg: (figure) => {
      const bytes = atob(figure.querySelector("img").src.split(",")[1]);
      save(figure, "svg", Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
    },
    fit: (figure, button) => (button.ariaPressed = figure.classList.toggle("fitted")),
    copyTable,
    saveCsv: (block) => save(block, "csv", `\ufeff${delimited(cells(block), ",")}`),
  };

  for (const button of root.querySelectorAll("[data-action]")) {
    const [action, status] = [button.dataset.action, button.parentElement.querySelector("output")];
    button.addEventListener("click", async () => {
      try {
        await actions[action](button.closest("[data-file]"), button);
        status.value = action.startsWith("copy") ? words.copied : "";
      } catch {
        status.value = words.failed;
      }
    });
    button.addEventListener("blur", () => (status.value = ""));
  }
}
