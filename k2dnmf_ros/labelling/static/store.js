// All that the page shows. Parts are replaced, never changed, so that identity tells what is new.

export const view = {
  state: null, // The server's: labels, job and model.
  index: 0, // Which recording.
  sample: null, // The one in the picture.
  playhead: 0,
  isPlaying: false,
  speed: 1,
  from: 0, // The visible part of the timeline.
  to: 1,
  width: 1, // Of the lanes, in pixels.
  height: 1,
  lane: "background",
  ins: {}, // For each recording and lane, where an unfinished stretch began.
  selected: null, // A stretch or a box.
  draft: null, // The stretch that is being dragged.
  boxDraft: null,
  finding: null,
  curves: {},
  naming: null, // The target whose name is being typed; "" for a new one.
  panel: "keys",
  outbox: [], // Changes that the server has not confirmed.
  trouble: "", // "offline", or "replaced" if the address now serves other files.
  toast: null,
};

const watchers = [];
let isScheduled = false;

/** Call `render` whenever one of the values that `depends` lists has changed. */
export function watch(depends, render) {
  watchers.push({ depends, render, seen: null });
}

export function update(changes) {
  Object.assign(view, changes);
  if (isScheduled || !view.state) return;
  isScheduled = true;
  queueMicrotask(() => {
    isScheduled = false;
    for (const watcher of watchers) {
      const values = watcher.depends();
      if (watcher.seen?.every((value, index) => value === values[index])) continue;
      watcher.seen = values;
      watcher.render();
    }
  });
}

export const recording = () => view.state.recordings[view.index];
export const say = (text, isBad = false) => update({ toast: { text, isBad } });

export const RESERVED = ["background", "ignore"];
export const lanes = () => [...view.state.targets, ...RESERVED];
export const inLaneOrder = (items) =>
  [...items].sort((one, other) => lanes().indexOf(one.target) - lanes().indexOf(other.target));

// The first colours are those that stand out from water.
const PALETTE = ["#ffa24d", "#b0e65c", "#c792ff", "#ff86c4", "#f5dc5b", "#3ed3c0", "#66b5ff", "#d9a98a"];

export function colourOf(label) {
  const index = view.state.targets.indexOf(label);
  if (index >= 0) return PALETTE[index % PALETTE.length];
  return label === "background" ? "#6783a8" : "#8b8f98";
}

/** Whether two stretches, boxes or findings are the same one. */
export const same = (one, other) =>
  Boolean(one && other) &&
  ["label", "target", "kind", "recording", "start", "end", "box"].every(
    (key) => String(one[key] ?? "") === String(other[key] ?? ""));

/** Return `fresh`, but with the very objects of `old` wherever they are equal. */
export function shared(old, fresh) {
  if (JSON.stringify(old) === JSON.stringify(fresh)) return old;
  if (old && fresh && typeof old === "object" && typeof fresh === "object") {
    for (const key of Object.keys(fresh)) fresh[key] = shared(old[key], fresh[key]);
  }
  return fresh;
}
