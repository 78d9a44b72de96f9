/** Drawing in SVG, for the map of the clusters and for the replay. */
const SVG = "http://www.w3.org/2000/svg";

function addShape(parent, tag, attributes, text = "") {
  const element = document.createElementNS(SVG, tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.textContent = text;
  return parent.appendChild(element);
}

/** The marker of cluster `number`, at a pixel. */
function addMark(parent, number, pixel, size, more) {
  const transform = `translate(${pixel}) scale(${size})`;
  return addShape(parent, "use", { href: `#mark-${number}`, transform, "data-cluster": number, ...more });
}

/** Round values from `low` to `high`, each with its fraction of the way. */
function ticks(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const gap = [1, 2, 5, 10].map((times) => times * power).find((each) => (high - low) / each <= most);
  const first = Math.ceil(low / gap);
  const values = Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, at) => (first + at) * gap);
  return values.map((value) => [(value - low) / (high - low), String(+value.toPrecision(12)).replace("-", "−")]);
}

/** Draws the axes of `view`, and returns the function from fractions of the view to pixels. */
function drawAxes(stage, view, height) {
  const [across, up] = view.axes;
  const range = (axis) => view.corners.map((corner) => corner[axis]);
  const upTicks = up === undefined ? [] : ticks(...range(1), 7);
  const left = up === undefined ? 12 : 28 + 7.5 * Math.max(...upTicks.map(([, text]) => text.length));
  let [right, top, bottom] = [stage.getBoundingClientRect().width - 16, 6, height - 44];
  if (view.aspect) {
    // Places are drawn to scale.
    const [wide, tall] = [0, 1].map((axis) => view.corners[1][axis] - view.corners[0][axis]);
    const pixels = Math.min((right - left) / wide, (bottom - top) / tall / view.aspect);
    [right, top] = [left + pixels * wide, bottom - pixels * tall * view.aspect];
  }
  const place = ([x, y]) => [left + x * (right - left), bottom - y * (bottom - top)];
  const label = (text, x, y, more) => addShape(stage, "text", { x, y, "text-anchor": "middle", ...more }, text);
  let lines = `M${left},${up === undefined ? bottom : top}V${bottom}H${right}`;
  for (const [fraction, text] of ticks(...range(0), Math.max(4, (right - left) / 70))) {
    const [x] = place([fraction, 0]);
    lines += `M${x},${bottom}v4`;
    label(text, x, bottom + 18);
  }
  for (const [fraction, text] of upTicks) {
    const [, y] = place([0, fraction]);
    lines += `M${left},${y}h-4`;
    label(text, left - 7, y + 4, { "text-anchor": "end" });
  }
  label(across, (left + right) / 2, height - 6);
  label(up, -(top + bottom) / 2, 13, { transform: "rotate(-90)" });
  addShape(stage, "path", { class: "axis", d: lines });
  stage.setAttribute("height", height);
  stage.setAttribute("viewBox", `0 0 ${stage.getBoundingClientRect().width} ${height}`);
  return place;
}

const isInView = (point) => point.every((fraction) => fraction >= 0 && fraction <= 1);

function drawDots(stage, view, place, numbers) {
  const dots = addShape(stage, "g", { class: "dots" });
  view.points.forEach((point, row) => addMark(dots, numbers[row], place(point), isInView(point) ? view.size : 0));
}

/** Calls `draw` now, and whenever `stage` gets another width. */
function drawToFit(stage, draw) {
  let drawnWidth;
  const redraw = () => {
    if (!stage.clientWidth || stage.clientWidth === drawnWidth) return;
    drawnWidth = stage.clientWidth;
    stage.replaceChildren();
    draw();
  };
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(stage.parentElement);
  redraw();
}
