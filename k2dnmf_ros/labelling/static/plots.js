// What is painted on the timeline: the ruler, the matching degrees and the boxes' diamonds.

import { $, paint } from "./dom.js";
import { laneElement } from "./lanes.js";
import { colourOf, recording, view, watch } from "./store.js";
import { clock } from "./words.js";
import { fractionAt, isVisible, visible } from "./zoom.js";

// Seconds between numbers, and the ticks into which each such step is divided.
const STEPS = [[0.25, 1], [0.5, 2], [1, 4], [2, 4], [5, 5], [10, 5], [15, 3], [30, 6], [60, 6], [120, 4],
  [300, 5], [600, 5], [1800, 6], [3600, 6], [14400, 4]];
const x = (time) => fractionAt(time) * view.width;

watch(() => [view.from, view.to, view.width], () => {
  const context = paint($("#ruler"));
  const [step, parts] = STEPS.find(([each]) => (each / visible()) * view.width > 72) ?? STEPS.at(-1);
  context.font = "10.5px Inter, system-ui, sans-serif";
  for (let tick = Math.floor(view.from / step) * parts; (tick * step) / parts <= view.to; tick++) {
    const [time, isNumbered] = [(tick * step) / parts, tick % parts === 0];
    context.fillStyle = isNumbered ? "#97a1b2" : "#4a5466";
    context.fillRect(Math.round(x(time)), isNumbered ? 8 : 17, 1, 14);
    if (isNumbered) context.fillText(clock(time, step < 1 ? 2 : 0), x(time) + 5, 14);
  }
});

/** Each degree holds for its sample's time. The line breaks where there are no samples. */
function curve(context, points, y, colour) {
  const gaps = points.slice(1).map(([time], index) => time - points[index][0]).sort((a, b) => a - b);
  const { period } = recording();
  const longest = 2.5 * Math.max(gaps[gaps.length >> 1] ?? 0, period);
  let last = -Infinity;
  context.beginPath();
  for (const [time, degree] of points) {
    if (!isVisible({ start: time - longest, end: time + longest })) continue;
    if (time - last > longest) context.moveTo(x(time), y(degree));
    context.lineTo(x(time + period / 2), y(degree));
    last = time;
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: 1.3, lineJoin: "round" });
  context.stroke();
}

/** The live degrees, except where there are held-out ones: those are the honest ones. */
function beyond({ heldOut, live }) {
  const reach = 1.5 * Math.max(recording().period, (heldOut[1]?.[0] ?? 0) - (heldOut[0]?.[0] ?? 0));
  let next = 0;
  return live.filter(([time]) => {
    while (heldOut[next]?.[0] < time) next++;
    const [before, after] = [heldOut[next - 1]?.[0], heldOut[next]?.[0]];
    return after !== time && !(after - before <= 2 * Math.min(reach, 4));
  });
}

function diamond(context, centre, middle, colour) {
  context.beginPath();
  for (const [dx, dy] of [[-4, 0], [0, -4], [4, 0], [0, 4]]) context.lineTo(centre + dx, middle + dy);
  context.closePath();
  Object.assign(context, { fillStyle: colour, strokeStyle: "#0b0d11", lineWidth: 1 });
  context.fill();
  context.stroke();
}

watch(() => [view.from, view.to, view.width, view.height, view.curves, view.naming, view.state.targets, recording().boxes], () => {
  const context = paint($("#plots"));
  for (const target of view.state.targets) {
    const { offsetTop, offsetHeight } = laneElement(target);
    const y = (degree) => offsetTop + 5 + (1 - degree) * (offsetHeight - 11);
    const curves = view.curves[target];
    if (curves && view.state.model) {
      context.fillStyle = "#ffffff24";
      context.fillRect(0, Math.round(y(view.state.model.limit)), view.width, 1);
      curve(context, beyond(curves), y, colourOf(target));
      curve(context, curves.heldOut, y, "#fff");
    }
    for (const box of recording().boxes.filter((each) => each.label === target && isVisible(each))) {
      diamond(context, x(box.start), offsetTop + offsetHeight - 10, "#fff");
    }
  }
});
