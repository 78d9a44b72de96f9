"use strict";
const byId = (id) => document.getElementById(id);
const replay = JSON.parse(byId("replay-data").textContent);
const [stage, slider, play, tip] = ["stage", "slider", "play", "tip"].map(byId);

function numbersAt(step) {
  const numbers = [];
  for (const frame of replay.frames.slice(0, step + 1)) {
    for (const [row, number] of frame.moves) numbers[row] = number;
  }
  return numbers;
}

// The replay.

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS(stage.namespaceURI, tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.textContent = text;
  return parent.appendChild(element);
}

/** Round values along an axis, each with its fraction of the way. */
function ticks(axis, most) {
  const [low, high] = replay.corners.map((corner) => corner[axis]);
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const gap = [1, 2, 5, 10].map((times) => times * power).find((each) => (high - low) / each <= most);
  const first = Math.ceil(low / gap);
  const values = Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, at) => (first + at) * gap);
  return values.map((value) => [(value - low) / (high - low), String(+value.toPrecision(12))]);
}

/** Draws the axes, and returns the function from fractions of the view to pixels. */
function drawAxes() {
  const [across, up] = replay.axes;
  const width = stage.getBoundingClientRect().width;
  const height = up === undefined ? 240 : Math.max(300, 0.58 * width);
  const upTicks = up === undefined ? [] : ticks(1, 7);
  const left = up === undefined ? 12 : 32 + 7.5 * Math.max(...upTicks.map(([, text]) => text.length));
  const [right, top, bottom] = [width - 20, 6, height - 44];
  const place = ([x, y]) => [left + x * (right - left), bottom - y * (bottom - top)];
  const label = (text, x, y, more) => add(stage, "text", { x, y, "text-anchor": "middle", ...more }, text);
  let lines = `M${left},${up === undefined ? bottom : top}V${bottom}H${right}`;
  for (const [fraction, text] of ticks(0, Math.max(4, (right - left) / 90))) {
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
  add(stage, "path", { class: "axis", d: lines });
  stage.setAttribute("height", height);
  return place;
}

let onStage;

function drawStep() {
  const step = slider.valueAsNumber;
  const frame = replay.frames[step];
  stage.replaceChildren();
  const [place, numbers] = [drawAxes(), numbersAt(step)];
  const mark = (parent, number, point, size, more) =>
    add(parent, "use", { href: `#mark-${number}`, transform: `translate(${place(point)}) scale(${size})`, ...more });
  const dots = add(stage, "g", { class: "dots" });
  replay.points.forEach((point, row) => {
    const inView = point.every((fraction) => fraction >= 0 && fraction <= 1);
    mark(dots, numbers[row], point, inView ? replay.size : 0);
  });
  frame.centres.forEach((_, cluster) => {
    const stops = replay.frames.slice(0, step + 1).map((each) => place(each.centres[cluster]));
    add(stage, "polyline", { class: "path", points: frame.search ? stops.slice(0, -1) : stops });
    if (frame.search) add(stage, "polyline", { class: "path jump", points: stops.slice(-2) });
  });
  frame.centres.forEach((centre, cluster) => mark(stage, cluster + 1, centre, 15, { class: "centre" }));
  byId("step").value = slider.ariaValueText = frame.title;
  onStage = { place, numbers };
}

let timer;

function pause() {
  timer = clearInterval(timer);
  play.textContent = play.dataset.play;
}

play.addEventListener("click", () => {
  if (timer) return pause();
  if (slider.value === slider.max) slider.value = 0;
  play.textContent = play.dataset.pause;
  drawStep();
  timer = setInterval(() => {
    slider.stepUp();
    drawStep();
    if (slider.value === slider.max) pause();
  }, Math.min(800, Math.max(120, 8000 / replay.frames.length)));
});
slider.addEventListener("input", () => {
  pause();
  drawStep();
});
addEventListener("resize", drawStep);
drawStep();

// Pointing at a dot.

/** `view(box)` gives the rows' clusters, and the function from fractions of the view to pixels. */
function nameDots(element, view) {
  const point = (event) => {
    const box = element.getBoundingClientRect();
    const { place, numbers } = view(box);
    const gaps = replay.points
      .map(place)
      .map(([x, y]) => Math.hypot(box.left + x - event.clientX, box.top + y - event.clientY));
    const row = gaps.indexOf(Math.min(...gaps));
    tip.hidden = gaps[row] > 18;
    tip.textContent = `${replay.names[row]}\n${replay.labels[numbers[row]]}`;
    tip.style.left = 0;
    const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
    tip.style.left = `${Math.max(4, Math.min(event.pageX + 12, room))}px`;
    tip.style.top = `${event.pageY - tip.offsetHeight - 10}px`;
  };
  element.addEventListener("pointermove", point);
  element.addEventListener("pointerdown", point);
  element.addEventListener("mouseleave", () => (tip.hidden = true));
}

nameDots(stage, () => onStage);
for (const image of document.querySelectorAll("img[data-corners]")) {
  const [[left, bottom], [right, top]] = JSON.parse(image.dataset.corners);
  const numbers = numbersAt(replay.frames.length - 1);
  nameDots(image, (box) => ({
    numbers,
    place: ([x, y]) => [box.width * (left + x * (right - left)), box.height * (1 - bottom - y * (top - bottom))],
  }));
}

// The member table.

const [search, only, more, found] = ["search", "only", "more", "found"].map(byId);
const members = JSON.parse(byId("member-rows").textContent);
const table = document.querySelector("#table-membership table");
// Case, accents and full-width forms make no difference to a search.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const memberNames = members.map(([name]) => folded(name));

function listMembers(most = +more.dataset.rows) {
  const wanted = folded(search.value.trim());
  const rows = members.filter(([, number], row) => memberNames[row].includes(wanted) && (only.value || number) === number);
  table.tBodies[0].replaceChildren();
  for (const row of rows.slice(0, most)) {
    const line = table.tBodies[0].insertRow();
    row.forEach((text, column) =>
      Object.assign(line.insertCell(), { textContent: text, className: table.rows[0].cells[column].className }),
    );
  }
  const shown = table.tBodies[0].rows.length;
  found.value = found.dataset.text.replace("%1", shown.toLocaleString("en")).replace("%2", rows.length.toLocaleString("en"));
  more.hidden = shown === rows.length;
}

search.addEventListener("input", () => listMembers());
only.addEventListener("input", () => listMembers());
more.addEventListener("click", () => listMembers(3 * table.tBodies[0].rows.length));
listMembers();

// In a notebook's frame, a plain link to a section would load the notebook's own address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  });
}
