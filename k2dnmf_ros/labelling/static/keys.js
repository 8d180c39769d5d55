// The keys: one table, from which they are bound, listed and put on the buttons.

import { act, isBusy } from "./actions.js";
import { $, element, fill, icon, kbd } from "./dom.js";

// A row is a caption, and then for each action its name, its title and its keys.
const GROUPS = {
  Label: [
    ["New target", ["newTarget", "Add a target", "N"]],
    ["Rename it", ["rename", "Rename the target", "F2"]],
    ["Choose lane", ["laneAbove", "", "ArrowUp"], ["laneBelow", "", "ArrowDown"]],
    ["Rest is background", ["fill", "Make all unlabelled time in this recording background", "R"]],
    ["Mark in, out", ["markIn", "Begin a stretch at this sample", "I"], ["markOut", "End the stretch with this sample", "O"]],
    ["Trim to here", ["trimStart", "", "["], ["trimEnd", "", "]"]],
    ["Split", ["split", "Split the stretch at the playhead", "S"]],
    ["Delete", ["remove", "Delete the selected stretch or box", "Delete", "Backspace"]],
    ["Copy a box here", ["copyBox", "", "C"]],
    ["Cancel", ["cancel", "", "Escape"]],
    ["Undo", ["undo", "Undo", "Ctrl+Z"]],
    ["Redo", ["redo", "Redo", "Ctrl+Y", "Ctrl+Shift+Z"]],
  ],
  Move: [
    ["Play, pause", ["play", "Play or pause", " ", "K"]],
    ["Slower, faster", ["slower", "", "J"], ["faster", "", "L"]],
    ["One sample", ["back", "One sample back", "ArrowLeft"], ["forward", "One sample on", "ArrowRight"]],
    ["2 s", ["leapBack", "", "Shift+ArrowLeft"], ["leapForward", "", "Shift+ArrowRight"]],
    ["Edge or box", ["previousEdge", "To the edge or box before", ","], ["nextEdge", "To the next edge or box", "."]],
    ["Next unlabelled", ["toUnlabelled", "", "U"]],
    ["Start, end", ["toStart", "", "Home"], ["toEnd", "", "End"]],
    ["Recording", ["previousRecording", "", "PageUp"], ["nextRecording", "", "PageDown"]],
    ["Zoom", ["zoomOut", "Zoom out", "-"], ["zoomIn", "Zoom in", "+", "="], ["zoomToFit", "Show the whole recording", "0"]],
    ["Keys or model", ["help", "", "?"]],
  ],
  Review: [
    ["Train", ["train", "Train on the labels file", "T"]],
    ["Next finding", ["nextFinding", "", "F"], ["previousFinding", "", "Shift+F"]],
    ["Play it", ["replay", "", "P"]],
    ["Accept, reject", ["accept", "", "A"], ["reject", "", "D"]],
  ],
};
// These are shown on the lanes.
const LANE_KEYS = [["target", "", ..."123456789"], ["background", "", "B"], ["ignore", "", "X"]];
const BINDINGS = [...Object.values(GROUPS).flat().flatMap(([, ...actions]) => actions), ...LANE_KEYS];
const REPEATING = ["back", "forward", "leapBack", "leapForward", "zoomIn", "zoomOut", "undo", "redo"];

const SHORT = {
  " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓",
  Escape: "Esc", Delete: "Del", PageUp: "PgUp", PageDown: "PgDn",
};
const written = (key) => key.replace(/\w+$| /, (name) => SHORT[name] ?? name).replace(/\+(?=.)/, " ");

function nameOf(event) {
  // Whether a sign needs Shift or AltGr depends on the keyboard, so for signs they do not count.
  if (/^[^\p{L}]$/u.test(event.key) && !event.metaKey && (event.altKey || !event.ctrlKey)) return event.key;
  if (event.altKey) return "";
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input") || (event.key === " " && event.target.matches("button"))) return;
  const key = nameOf(event);
  const [name] = BINDINGS.find(([, , ...keys]) => keys.includes(key)) ?? [];
  if (!name) return;
  event.preventDefault();
  // A held key must not pile up steps that go on after it is let go.
  if (!event.repeat || (REPEATING.includes(name) && !isBusy())) act(name, key);
});

// A clicked button takes no focus, or Space would press it again instead of playing.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

for (const button of document.querySelectorAll("[data-action]")) {
  const [name, title, key] = BINDINGS.find(([action]) => action === button.dataset.action);
  button.title = `${title} (${written(key)})`;
  if (button.textContent) button.append(kbd(written(key)));
  else button.ariaLabel = title;
  if (button.dataset.icon) button.append(icon(button.dataset.icon));
  button.onclick = () => act(name);
}

fill(
  $("#keys"),
  element("p", {}, "Drag in a lane to mark a stretch, and on the picture to draw a box. Scroll to zoom."),
  Object.entries(GROUPS).map(([heading, rows]) => [
    element("h2", {}, heading),
    element("div.keys", {}, rows.map(([caption, ...actions]) =>
      element("div", {}, element("span", {}, caption), actions.map(([, , key]) => kbd(written(key)))))),
  ]),
);
