/** The replay of the iterations. Its view is that of the map, widened to hold the centres of every step. */
function mountReplay(byId, view, words, nameDots) {
  const replay = JSON.parse(byId("replay-data").textContent);
  const [stage, slider, play] = ["stage", "slider", "play"].map(byId);
  const [[left, bottom], [right, top]] = replay.within;
  const widened = ([x, y]) => [left + x * (right - left), bottom + y * (top - bottom)];
  let onStage, timer;

  function numbersAt(step) {
    const numbers = [];
    for (const frame of replay.frames.slice(0, step + 1)) {
      for (const [row, number] of frame.moves) numbers[row] = number;
    }
    return numbers;
  }

  function drawStep() {
    const step = slider.valueAsNumber;
    const frame = replay.frames[step];
    stage.replaceChildren();
    const height = view.axes.length > 1 ? Math.max(300, 0.58 * stage.clientWidth) : 240;
    const toPixel = drawAxes(stage, { ...view, corners: replay.corners }, height);
    const [place, numbers] = [(point) => toPixel(widened(point)), numbersAt(step)];
    drawDots(stage, view, place, numbers);
    frame.centres.forEach((_, cluster) => {
      const stops = replay.frames.slice(0, step + 1).map((each) => place(each.centres[cluster]));
      addShape(stage, "polyline", { class: "path", points: frame.search ? stops.slice(0, -1) : stops });
      if (frame.search) addShape(stage, "polyline", { class: "path jump", points: stops.slice(-2) });
    });
    frame.centres.forEach((centre, cluster) => addMark(stage, cluster + 1, place(centre), 15, { class: "centre" }));
    byId("step").value = slider.ariaValueText = frame.title;
    onStage = { place, numbers, centres: frame.centres };
    byId("tip").hidden = true;
  }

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
  drawToFit(stage, drawStep);
  nameDots(stage, () => onStage);
}
