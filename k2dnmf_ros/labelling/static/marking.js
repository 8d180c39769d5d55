// Editing stretches and boxes at the playhead.

import { send } from "./connection.js";
import { endOfSample } from "./player.js";
import { RESERVED, recording, same, say, update, view } from "./store.js";

export const inPoint = (lane) => view.ins[view.index]?.[lane];

function setInPoint(lane, time) {
  update({ ins: { ...view.ins, [view.index]: { ...view.ins[view.index], [lane]: time } } });
}

export const stretchAt = (label, time) =>
  recording().stretches.findLast((each) => each.label === label && each.start <= time && time < each.end);

const underPlayhead = () => stretchAt(view.lane, view.sample.time);
const selectedStretch = () => recording().stretches.find((each) => same(each, view.selected));

export function markIn() {
  setInPoint(view.lane, view.sample.edge);
  say(`${view.lane} begins here. Go to its last sample and press O.`);
}

export async function markOut() {
  const { lane, sample, index } = view;
  const from = inPoint(lane);
  if (from === undefined) return say(`Press I first, where ${lane} begins`, true);
  const end = from > sample.edge ? Math.round(100 * (from + recording().period)) / 100 : await endOfSample();
  const body = { recording: index, label: lane, start: Math.min(from, sample.edge), end };
  if ((await send("mark", body)) || view.trouble) setInPoint(lane, undefined);
}

export function cancel() {
  setInPoint(view.lane, undefined);
  update({ selected: null, finding: null });
}

export async function trim(edge) {
  const entry = underPlayhead() ?? selectedStretch();
  if (!entry) return say("Select a stretch first", true);
  const moved = { ...entry, [edge]: edge === "start" ? view.sample.edge : await endOfSample() };
  if (await send("move", { entry, start: moved.start, end: moved.end })) {
    update({ selected: stretchAt(entry.label, moved.start) });
  }
}

export function split() {
  const entry = underPlayhead();
  if (!entry) return say(`There is no stretch of ${view.lane} at the playhead`, true);
  update({ selected: null });
  return send("split", { entry, time: view.sample.edge });
}

export function remove() {
  const box = view.sample.boxes.find((each) => same(each, view.selected));
  const entry = box ?? selectedStretch() ?? underPlayhead();
  if (!entry) return say("Select a stretch or a box first", true);
  update({ selected: null });
  return send("delete", { entry });
}

export async function fill() {
  if (!recording().unlabelled.length) return say("All of this recording is labelled");
  await send("fill");
}

/** Return the target that a new box belongs to, or say why there is none. */
export function boxTarget() {
  const { targets } = view.state;
  if (!RESERVED.includes(view.lane)) return view.lane;
  if (targets.length === 1) return targets[0];
  return say(targets.length ? "Choose a target's lane first" : "Add a target first, with N", true);
}

export async function addBox(label, box, time = view.sample.time) {
  const before = recording().boxes;
  if (!(await send("box", { label, box, time }))) return;
  const added = recording().boxes.find((each) => !before.some((old) => same(old, each)));
  update({ lane: label, selected: added });
}

/** Start from the model's box if it shows one, or else from the nearest that was drawn. */
export function copyBox() {
  const label = boxTarget();
  if (!label) return;
  const { time, seen } = view.sample;
  const place = seen.find((each) => each.target === label)?.place;
  const [nearest] = recording().boxes
    .filter((each) => each.label === label)
    .sort((one, other) => Math.abs(one.start - time) - Math.abs(other.start - time));
  const box = place?.length === 4 ? place : nearest?.box;
  return box ? addBox(label, box) : say(`Drag a first box around ${label} on the picture`, true);
}
