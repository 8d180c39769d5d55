// Which part of the recording the timeline shows.

import { clamp, percent } from "./dom.js";
import { recording, update, view } from "./store.js";

const FEWEST_SAMPLES = 16;

export const visible = () => view.to - view.from;
export const fractionAt = (time) => (time - view.from) / visible();
export const isVisible = ({ start, end }) => end >= view.from && start <= view.to;

export function timeAt(event, surface) {
  const { left, width } = surface.getBoundingClientRect();
  return clamp(view.from + ((event.clientX - left) / width) * visible(), 0, recording().end);
}

/** The style of a span. It is cut just outside the window, or it could be miles wide. */
export function placed({ start, end }) {
  const [left, right] = [start, end].map((time) => clamp(fractionAt(time), -0.01, 1.01));
  return { left: percent(left), width: percent(right - left) };
}

export function show(from, length = visible()) {
  const start = clamp(from, 0, recording().end - length);
  update({ from: start, to: start + length });
}

export function zoom(factor, about = clamp(view.playhead, view.from, view.to)) {
  const { end, period } = recording();
  const length = clamp(visible() / factor, FEWEST_SAMPLES * period, end);
  show(about - fractionAt(about) * length, length);
}

/** Turn the page if a time is out of sight. */
export function reveal(time) {
  if (time > view.to) show(time - 0.1 * visible());
  if (time < view.from) show(time - 0.9 * visible());
}

/** Bring a span to the middle, large enough to edit. */
export function frame({ start, end }) {
  const length = Math.min(clamp(visible(), 1.5 * (end - start), 40 * (end - start)), recording().end);
  show((start + end - length) / 2, length);
}
