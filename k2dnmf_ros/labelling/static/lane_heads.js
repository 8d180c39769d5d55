// The lanes' names: choosing, adding, renaming and removing targets.

import { chooseLane, inTurn } from "./actions.js";
import { send } from "./connection.js";
import { $, element, fill, icon, kbd, when } from "./dom.js";
import { RESERVED, colourOf, lanes, update, view, watch } from "./store.js";

const KEYS = { background: "B", ignore: "X" };
const MEANINGS = { background: "No target is in view", ignore: "This time is left out of training" };

function nameField(label) {
  const field = element("input", { value: label, placeholder: "gate, buoy…", ariaLabel: "Target's name", maxLength: 100 });
  let isClosed = false;
  function close(saves) {
    if (isClosed) return;
    isClosed = true;
    const name = field.value.trim();
    if (view.naming === label) update({ naming: null });
    if (!saves || !name || name === label) return;
    inTurn(async () => chooseLane((await send(label ? "rename_target" : "add_target", { label, name }))?.target));
  }
  field.onkeydown = ({ key, isComposing }) => {
    if (!isComposing && ["Enter", "Escape"].includes(key)) close(key === "Enter");
  };
  field.onblur = () => close(true);
  return field;
}

const isUnused = (label) =>
  !view.state.recordings.some((each) => [...each.stretches, ...each.boxes].some((entry) => entry.label === label));

function head(label) {
  const isTarget = !RESERVED.includes(label);
  const kind = `div.lane-head${when(!isTarget, "reserved")}${when(label === view.lane, "active")}`;
  const style = { "--colour": colourOf(label) };
  if (label === view.naming) return element(kind, { style }, element("span.swatch"), nameField(label));
  const number = view.state.targets.indexOf(label) + 1;
  const key = isTarget ? number < 10 && String(number) : KEYS[label];
  const rename = () => isTarget && update({ naming: label });
  const onclick = (event) => (event.detail > 1 ? rename() : chooseLane(label));
  return element(kind, { style, title: isTarget ? label : MEANINGS[label], onclick },
    element("span.swatch"),
    element("span.name", {}, label),
    isTarget && element("button", { title: "Rename (F2)", onclick: rename }, icon("pencil")),
    isTarget && isUnused(label) &&
      element("button", { title: "Remove this empty lane", onclick: () => send("remove_target", { label }) }, icon("cross")),
    key && kbd(key));
}

/** The lanes from top to bottom. A target that is still being named is "". */
export const rows = () => (view.naming === "" ? [...view.state.targets, "", ...RESERVED] : lanes());

// While a name is typed, nothing redraws its field.
const describe = () => JSON.stringify([view.lane, view.state.targets, view.state.targets.map(isUnused)]);
watch(() => [view.naming, view.naming === null && describe()], () => {
  $("#timeline").style.setProperty("--targets", Math.max(view.state.targets.length, 1));
  fill($("#heads"), rows().map(head));
  const field = $("#heads input");
  field?.focus();
  field?.select();
  (field ?? $("#heads .active"))?.scrollIntoView({ block: "nearest" });
});

watch(() => [view.state.targets, view.lane], () => {
  if (!lanes().includes(view.lane)) chooseLane(lanes()[0]);
});
