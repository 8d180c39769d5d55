// The stretches, the findings and the unlabelled time, lane by lane.

import { $, element, fill, percent, when } from "./dom.js";
import { rows } from "./lane_heads.js";
import { inPoint } from "./marking.js";
import { RESERVED, colourOf, recording, same, update, view, watch } from "./store.js";
import { clock } from "./words.js";
import { fractionAt, isVisible, placed, visible } from "./zoom.js";

const ROOM_FOR_TEXT = 70; // Pixels.

export const laneElement = (label) => $("#lanes").children[rows().indexOf(label)];

function stretchElement(stretch) {
  const { label, start, end, note } = stretch;
  const kind = `div.stretch${when(same(stretch, view.selected), "selected")}${when(same(stretch, view.draft?.entry), "dragged")}`;
  const title = [`${label}, ${clock(start)} to ${clock(end)}`, note].filter(Boolean).join("\n");
  // A curve needs the lane more than a name that its head has already.
  const hasText = ((end - start) / visible()) * view.width > ROOM_FOR_TEXT && !view.curves[label];
  return element(kind, { style: placed(stretch), title, stretch },
    hasText && element("span.name", {}, note ? `${label} · ${note}` : label),
    ["start", "end"].map((edge) => element("span.grip", { data: { edge } })));
}

function hint(label) {
  const { targets, recordings } = view.state;
  if (recordings.some((each) => each.stretches.length)) return null;
  let text = label === view.lane && "Drag here over the time in which it is in view, or press I and then O";
  if (!targets.length) text = label === rows()[0] && "Begin by naming a target, such as gate: press N";
  if (label === "") text = "Type the target's name, and press Enter";
  return text && element("div.hint", {}, element("span", {}, text));
}

function lane(label) {
  const { stretches, findings } = recording();
  const isTarget = !RESERVED.includes(label);
  const of = (name) => stretches.filter((each) => each.label === name && isVisible(each));
  const kind = `div.lane${when(!isTarget, "reserved")}${when(label === view.lane, "active")}`;
  return element(kind, { data: { label }, style: { "--colour": colourOf(label) } },
    hint(label),
    of(label).map(stretchElement),
    label !== "ignore" && of("ignore").map((each) => element("div.ignored", { style: placed(each) })),
    findings.filter((each) => each.target === label && isVisible(each)).map((each) =>
      element(`div.finding.${each.kind}${when(same(each, view.finding), "current")}`, { style: placed(each) })));
}

watch(
  () => [recording().stretches, recording().findings, recording().unlabelled, view.state.targets, view.from, view.to,
    view.width, view.lane, view.naming, view.selected, view.draft?.entry, view.finding, Object.keys(view.curves).join()],
  () => {
    fill($("#lanes"), rows().map(lane));
    const gaps = recording().unlabelled.map(([start, end]) => ({ start, end })).filter(isVisible);
    fill($("#gaps"), gaps.map((gap) => element("div.gap", { style: placed(gap) })));
  },
);

/** Stretches that are not saved yet: being dragged, begun with I, or waiting for the server. */
function drafts() {
  const { playhead } = view;
  const begun = rows().filter((label) => inPoint(label) !== undefined).map((label) => ({
    label,
    start: Math.min(inPoint(label), playhead),
    end: Math.max(inPoint(label), playhead) + (view.isPlaying ? 0 : recording().period),
  }));
  const waiting = view.outbox.filter(({ name, body }) => name === "mark" && body.recording === view.index);
  return [view.draft, ...begun, ...waiting.map(({ body }) => body)].filter((each) => each && laneElement(each.label));
}

watch(() => [view.draft, view.ins, view.outbox, view.playhead, view.from, view.to, view.index, view.naming, view.state.targets], () => {
  fill($("#drafts"), drafts().map((draft) => {
    const { offsetTop, offsetHeight } = laneElement(draft.label);
    const height = { top: `${offsetTop + 2}px`, height: `${offsetHeight - 5}px` };
    return element("div.draft", { style: { ...placed(draft), ...height, "--colour": colourOf(draft.label) } });
  }));
  for (const line of document.querySelectorAll(".playhead")) line.style.left = percent(fractionAt(view.playhead));
  const { end } = recording();
  Object.assign($("#window").style, { left: percent(view.from / end), width: percent(visible() / end) });
});

new ResizeObserver(([{ contentRect: { width, height } }]) => update({ width, height })).observe($("#tracks"));
