// Everything that a key or a button can do, in the order in which it was asked for.

import { send } from "./connection.js";
import { clamp } from "./dom.js";
import * as marking from "./marking.js";
import { SPEEDS, goTo, open, pause, play, seek, settled, step } from "./player.js";
import * as reviewing from "./reviewing.js";
import { RESERVED, lanes, recording, say, update, view } from "./store.js";
import { show, zoom } from "./zoom.js";

const neighbour = (items, item, by) => items[clamp(items.indexOf(item) + by, 0, items.length - 1)];
const leap = (seconds) => seek(clamp(view.playhead + seconds, 0, recording().end));

export const chooseLane = (lane) => lane && update({ lane, selected: null });

function toEdge(direction) {
  const { stretches, boxes, findings, end, period } = recording();
  const times = [0, end, ...[...stretches, ...boxes, ...findings].flatMap((each) => [each.start, each.end])];
  const { time } = view.sample;
  const beyond = times.filter((edge) => (direction > 0 ? edge > time + 0.001 : edge <= time - period));
  return goTo(direction > 0 ? Math.min(end, ...beyond) : Math.max(0, ...beyond));
}

function toUnlabelled() {
  const gaps = recording().unlabelled;
  const gap = gaps.find(([start]) => start > view.sample.time) ?? gaps[0];
  return gap ? goTo(gap[0]) : say("All of this recording is labelled");
}

function turn(by) {
  const count = view.state.recordings.length;
  return open((view.index + by + count) % count);
}

/** These act on the sample in the picture, so they wait until there is one. */
const ON_SAMPLE = {
  previousEdge: () => toEdge(-1),
  nextEdge: () => toEdge(1),
  toUnlabelled,
  markIn: marking.markIn,
  markOut: marking.markOut,
  trimStart: () => marking.trim("start"),
  trimEnd: () => marking.trim("end"),
  split: marking.split,
  remove: marking.remove,
  copyBox: marking.copyBox,
};

const ACTIONS = {
  play: () => (view.isPlaying ? pause() : play()),
  slower: () => update({ speed: neighbour(SPEEDS, view.speed, -1) }),
  faster: () => update({ speed: neighbour(SPEEDS, view.speed, 1) }),
  back: () => step(-1),
  forward: () => step(1),
  leapBack: () => leap(-2),
  leapForward: () => leap(2),
  toStart: () => goTo(0),
  toEnd: () => goTo(recording().end, "before"),
  previousRecording: () => turn(-1),
  nextRecording: () => turn(1),
  zoomIn: () => zoom(2),
  zoomOut: () => zoom(1 / 2),
  zoomToFit: () => show(0, recording().end),
  laneAbove: () => chooseLane(neighbour(lanes(), view.lane, -1)),
  laneBelow: () => chooseLane(neighbour(lanes(), view.lane, 1)),
  target: (key) => chooseLane(view.state.targets[key - 1]),
  background: () => chooseLane("background"),
  ignore: () => chooseLane("ignore"),
  fill: marking.fill,
  cancel: marking.cancel,
  undo: () => send("undo"),
  redo: () => send("redo"),
  train: reviewing.train,
  nextFinding: () => reviewing.visitNext(1),
  previousFinding: () => reviewing.visitNext(-1),
  replay: reviewing.replay,
  accept: () => reviewing.settle("accept"),
  reject: () => reviewing.settle("reject"),
  help: () => update({ panel: view.panel === "keys" ? "model" : "keys" }),
};

/** These cannot wait their turn: the keys that follow are a name, not commands. */
const AT_ONCE = {
  newTarget: () => update({ naming: "" }),
  rename: () => !RESERVED.includes(view.lane) && update({ naming: view.lane }),
};

let queue = Promise.resolve();
let waiting = 0;

export const isBusy = () => waiting > 0;

/** Run a task after those before it, so that fast keys act on the sample that they led to. */
export function inTurn(task) {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue.then(task).catch(reportError).then(() => (document.body.ariaBusy = --waiting > 0));
}

export function act(name, key) {
  if (name in AT_ONCE) return AT_ONCE[name]();
  if (name === "play" && view.isPlaying) return pause(); // Or it would stop late, after a save.
  inTurn(async () => {
    if (name in ACTIONS) return ACTIONS[name](key);
    // While playing, the user means the picture that is there now.
    if (!view.isPlaying) await settled();
    if (view.sample) await ON_SAMPLE[name]();
  });
}
