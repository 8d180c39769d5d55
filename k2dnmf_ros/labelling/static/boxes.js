// Drawing, moving and resizing boxes on the picture.

import { inTurn } from "./actions.js";
import { send } from "./connection.js";
import { $, clamp, drag, element, fill, percent, when } from "./dom.js";
import { addBox, boxTarget } from "./marking.js";
import { boxStyle } from "./picture.js";
import { pause, refresh, settled } from "./player.js";
import { same, update, view, watch } from "./store.js";

const SMALLEST = 4; // Pixels.
const HANDLES = { nw: [0, 0], n: [0.5, 0], ne: [1, 0], e: [1, 0.5], se: [1, 1], s: [0.5, 1], sw: [0, 1], w: [0, 0.5] };
const frame = $("#frame");

function boxElement(entry, index) {
  const { label, box } = entry;
  // Other targets' boxes let the pointer through, so that one can be drawn inside another.
  const isEditable = label === view.lane;
  const isSelected = index < 0 || same(entry, view.selected);
  const kind = `div.box${when(isEditable, "editable")}${when(isSelected, "selected")}${when(box[1] < 0.05, "high")}`;
  return element(kind, { style: boxStyle(box, label), data: { index } },
    element("span.tag", {}, label),
    isEditable && Object.entries(HANDLES).map(([sides, [x, y]]) =>
      element("span.handle", { data: { sides }, style: { left: percent(x), top: percent(y), cursor: `${sides}-resize` } })));
}

watch(() => [view.sample, view.lane, view.selected, view.boxDraft, view.state.targets], () => {
  const draft = view.boxDraft?.time === view.sample?.time && view.boxDraft;
  fill($("#boxes"),
    view.sample?.boxes.map((entry, index) => !same(entry, draft?.entry) && boxElement(entry, index)),
    draft && boxElement(draft, -1));
});

function pointAt(event) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  return [clamp((event.clientX - left) / width, 0, 1), clamp((event.clientY - top) / height, 0, 1)];
}

function shifted([left, top, right, bottom], from, to) {
  const dx = clamp(to[0] - from[0], -left, 1 - right);
  const dy = clamp(to[1] - from[1], -top, 1 - bottom);
  return [left + dx, top + dy, right + dx, bottom + dy];
}

function resized(box, sides, [x, y]) {
  const [a, b, c, d] = [..."wnes"].map((side, edge) => (sides.includes(side) ? [x, y][edge % 2] : box[edge]));
  return [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
}

async function save({ entry, label, box, time }) {
  if (!entry) await addBox(label, box, time);
  else if (await send("adjust", { entry, box })) {
    update({ selected: { ...entry, box: box.map((edge) => Number(edge.toFixed(4))) } });
  }
  // The draft stays until the saved box can take its place.
  refresh();
  await settled();
}

frame.onpointerdown = (down) => {
  if (down.button || !view.sample) return;
  pause();
  const { time, boxes } = view.sample;
  const entry = boxes[down.target.closest(".box")?.dataset.index];
  const label = entry?.label ?? boxTarget();
  if (!label) return;
  const from = pointAt(down);
  const sides = entry ? down.target.dataset.sides : "se";
  const start = entry?.box ?? [...from, ...from];
  let draft = null;
  const drop = () => view.boxDraft === draft && update({ boxDraft: null });
  update({ lane: label, selected: entry });
  drag(frame, down, {
    move(event) {
      const box = sides ? resized(start, sides, pointAt(event)) : shifted(start, from, pointAt(event));
      update({ boxDraft: (draft = { entry, label, box, time }) });
    },
    end() {
      if (!draft) return;
      const [left, top, right, bottom] = draft.box;
      if (Math.min((right - left) * frame.clientWidth, (bottom - top) * frame.clientHeight) < SMALLEST) drop();
      else inTurn(() => save(draft).then(drop));
    },
    cancel: drop,
  });
};
