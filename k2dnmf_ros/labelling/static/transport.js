// The time, the play button and the speeds.

import { $, clamp, element, fill, icon } from "./dom.js";
import { SPEEDS, goTo } from "./player.js";
import { recording, say, update, view, watch } from "./store.js";
import { clock, seconds } from "./words.js";

const field = $("#time");

function showTime() {
  // A paused time is written as a stretch that starts with this sample would have it.
  const time = view.sample?.time === view.playhead ? view.sample.edge : view.playhead;
  if (document.activeElement !== field) field.value = clock(time);
}

watch(() => [view.playhead, view.sample], showTime);
watch(() => [recording().end], () => {
  $("#length").textContent = `/ ${clock(recording().end)}`;
  field.style.width = `${clock(recording().end).length + 0.5}ch`;
});
watch(() => [view.isPlaying], () => fill($("#play"), icon(view.isPlaying ? "pause" : "play")));
watch(() => [view.speed], () => fill($("#speeds"), SPEEDS.map((speed) =>
  element("button", { ariaPressed: speed === view.speed, onclick: () => update({ speed }) }, `${speed}×`))));

field.onfocus = () => field.select();
field.onblur = showTime;
field.onkeydown = ({ key }) => {
  if (key === "Enter") {
    const time = seconds(field.value);
    if (Number.isNaN(time)) return say("Type seconds (75.5) or m:ss (1:15.5)", true);
    goTo(clamp(time, 0, recording().end));
  }
  if (key === "Enter" || key === "Escape") field.blur();
};
