/** The picture that the page opens with: the map of the clusters, and their profiles. */
function mountOverview(byId, view, nameDots) {
  const HEIGHT = view.axes.length > 1 ? 370 : 240;
  const [map, chart] = ["map", "profiles"].map(byId);
  let place;

  /** Each name goes right beside its dot, clear of all others. One that finds no such place is left to the pointer. */
  function writeNames() {
    const [[left, bottom], [right, top]] = [place([0, 0]), place([1, 1])];
    const around = ([x, y], reach) => [x - reach, y - reach, x + reach, y + reach];
    const overlap = (a, b) => a[0] < b[2] && a[2] > b[0] && a[1] < b[3] && a[3] > b[1];
    const dots = view.points.map((point) => around(place(point), view.size / 2 + 4));
    const written = view.centres.map((centre) => around(place(centre), 9));
    for (const row of view.named.filter((each) => isInView(view.points[each]))) {
      const text = addShape(map, "text", { class: "name", "data-cluster": view.numbers[row] }, view.names[row]);
      const [[x, y], width, height] = [place(view.points[row]), text.getComputedTextLength(), 12];
      const gap = view.centres.some((centre) => overlap(around(place(centre), 0), dots[row])) ? 13 : view.size / 2 + 2;
      const [lefts, tops] = [[x - gap - width, x - width / 2, x + gap], [y - gap - height, y - height / 2, y + gap]];
      const box = [[2, 1], [0, 1], [1, 0], [1, 2], [2, 0], [0, 0], [2, 2], [0, 2]]
        .map(([across, down]) => [lefts[across], tops[down], lefts[across] + width, tops[down] + height])
        .filter((each) => each[0] > left && each[1] > top && each[2] < right + 16 && each[3] < bottom)
        .find((each) => ![...written, ...dots].some((other) => other !== dots[row] && overlap(each, other)));
      if (box) {
        written.push(box);
        text.setAttribute("transform", `translate(${box[0]} ${box[3] - 2})`);
      } else text.remove();
    }
  }

  function drawMap() {
    place = drawAxes(map, view, HEIGHT);
    const drawCentres = (look) => view.centres.forEach((centre, at) => addMark(map, at + 1, place(centre), 15, { class: look }));
    // Among few rows the centres are pale and lie behind, to hide none.
    if (view.isSparse) drawCentres("centre pale");
    drawDots(map, view, place, view.numbers);
    if (!view.isSparse) drawCentres("centre");
    writeNames();
  }

  function drawProfiles() {
    const { columns, values, title } = view.profiles;
    const width = chart.clientWidth;
    const height = Math.min(370, 50 + 60 * columns.length);
    const pitch = (height - 50) / columns.length;
    const level = (column) => 6 + pitch * (column + 0.5);
    const names = columns.map(([name, full], column) => {
      const text = addShape(chart, "text", { y: level(column) + 4, "text-anchor": "end" }, name);
      addShape(text, "title", {}, full);
      return text;
    });
    const left = Math.max(...names.map((name) => name.getComputedTextLength())) + 12;
    for (const name of names) name.setAttribute("x", left - 8);
    const known = values.flat().filter((value) => value !== null);
    const [low, high] = [Math.min(-0.5, ...known) - 0.15, Math.max(0.5, ...known) + 0.15];
    const across = (value) => left + ((value - low) / (high - low)) * (width - 8 - left);
    addShape(chart, "path", { class: "grid", d: columns.map((_, column) => `M${left},${level(column)}H${width - 8}`).join("") });
    addShape(chart, "path", { class: "axis jump", d: `M${across(0)},6V${height - 44}` });
    addShape(chart, "path", { class: "axis", d: `M${left},${height - 44}H${width - 8}` });
    for (const [fraction, text] of ticks(low, high, Math.max(4, (width - left) / 45))) {
      addShape(chart, "text", { x: across(low + fraction * (high - low)), y: height - 26, "text-anchor": "middle" }, text);
    }
    addShape(chart, "text", { x: width - 8, y: height - 6, "text-anchor": "end" }, title);
    values.forEach((profile, at) => {
      const stops = profile.flatMap((value, column) => (value === null ? [] : [[across(value), level(column)]]));
      const line = addShape(chart, "g", { "data-cluster": at + 1 });
      addShape(line, "polyline", { class: "reach", points: stops });
      addShape(line, "polyline", { class: "profile", points: stops, stroke: byId(`mark-${at + 1}`).getAttribute("fill") });
      for (const stop of stops) addMark(line, at + 1, stop, 8);
    });
    chart.setAttribute("height", height);
    chart.setAttribute("viewBox", `0 0 ${width} ${height}`);
  }

  drawToFit(map, drawMap);
  nameDots(map, () => ({ place, numbers: view.numbers, centres: view.centres }));
  if (chart) drawToFit(chart, drawProfiles);
  for (const card of byId("cards").children) {
    card.style.borderColor = byId(`mark-${card.dataset.cluster}`).getAttribute("fill");
  }
}
