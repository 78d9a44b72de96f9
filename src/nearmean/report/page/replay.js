/** The replay of the iterations, and the names of the dots in it and in the figures. */
function mountReplay(root, byId, words) {
  const replay = JSON.parse(byId("replay-data").textContent);
  const [stage, slider, play, tip] = ["stage", "slider", "play", "tip"].map(byId);

  function numbersAt(step) {
    const numbers = [];
    for (const frame of replay.frames.slice(0, step + 1)) {
      for (const [row, number] of frame.moves) numbers[row] = number;
    }
    return numbers;
  }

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
    let [right, top, bottom] = [width - 20, 6, height - 44];
    if (replay.aspect) {
      // Places are drawn to scale.
      const [wide, tall] = [0, 1].map((axis) => replay.corners[1][axis] - replay.corners[0][axis]);
      const pixels = Math.min((right - left) / wide, (bottom - top) / tall / replay.aspect);
      [right, top] = [left + pixels * wide, bottom - pixels * tall * replay.aspect];
    }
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
    onStage = { place, numbers, centres: frame.centres, width: stage.clientWidth };
    tip.hidden = true;
  }

  let timer;

  function pause() {
    timer = clearInterval(timer);
    play.textContent = words.play;
  }

  play.addEventListener("click", () => {
    if (timer) return pause();
    if (slider.value === slider.max) slider.value = 0;
    play.textContent = words.pause;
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
  new ResizeObserver(() => stage.clientWidth !== onStage.width && drawStep()).observe(byId("replay"));
  drawStep();

  // Pointing at a dot.

  const [REACH, SAME_SPOT, MOST_NAMED] = [18, 3, 8];

  /** The lines that name what lies nearest to a pixel, with all that it hides. */
  function namesAt({ place, numbers, centres }, pixel) {
    const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
    const spots = [...centres, ...replay.points].map(place);
    const nearest = spots.reduce((best, spot) => (apart(spot, pixel) < apart(best, pixel) ? spot : best));
    if (apart(nearest, pixel) > REACH) return [];
    const here = (point) => apart(place(point), nearest) <= SAME_SPOT;
    const lines = centres.flatMap((centre, at) => (here(centre) ? [filled(words.centre, replay.labels[at + 1])] : []));
    const rows = [...replay.points.keys()].filter((row) => here(replay.points[row]));
    const named = rows.slice(0, MOST_NAMED);
    for (const number of new Set(named.map((row) => numbers[row]))) {
      lines.push(...named.filter((row) => numbers[row] === number).map((row) => replay.names[row]), replay.labels[number]);
    }
    return rows.length > MOST_NAMED ? [...lines, filled(words.more, rows.length - MOST_NAMED)] : lines;
  }

  /** `view(box)` gives the rows' clusters, the centres, and the function from fractions of the view to pixels. */
  function nameDots(element, view) {
    const point = (event) => {
      const box = element.getBoundingClientRect();
      tip.textContent = namesAt(view(box), [event.clientX - box.left, event.clientY - box.top]).join("\n");
      tip.hidden = !tip.textContent;
      tip.style.left = 0;
      const frame = root.getBoundingClientRect();
      tip.style.left = `${Math.max(0, Math.min(event.clientX - frame.left + 12, frame.width - tip.offsetWidth))}px`;
      tip.style.top = `${event.clientY - frame.top - tip.offsetHeight - 14}px`;
    };
    element.addEventListener("pointermove", point);
    element.addEventListener("pointerdown", point);
    // A finger leaves as it lifts, and its name must stay.
    element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || (tip.hidden = true));
  }

  for (const type of ["pointerdown", "pointercancel"]) root.addEventListener(type, () => (tip.hidden = true), true);
  nameDots(stage, () => onStage);
  for (const image of root.querySelectorAll("img[data-corners]")) {
    const [[left, bottom], [right, top]] = JSON.parse(image.dataset.corners);
    const numbers = numbersAt(replay.frames.length - 1);
    nameDots(image, (box) => ({
      numbers,
      centres: image.closest("#figure-clusters") ? replay.frames.at(-1).centres : [],
      place: ([x, y]) => [box.width * (left + x * (right - left)), box.height * (1 - bottom - y * (top - bottom))],
    }));
  }
}
