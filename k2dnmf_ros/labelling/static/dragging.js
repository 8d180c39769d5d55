// The mouse on the timeline: scrubbing, zooming, and drawing, moving and trimming stretches.

import { inTurn } from "./actions.js";
import { send } from "./connection.js";
import { $, clamp, drag } from "./dom.js";
import { stretchAt } from "./marking.js";
import { goTo, pause, seek } from "./player.js";
import { recording, update, view } from "./store.js";
import { show, timeAt, visible, zoom } from "./zoom.js";

const MAGNET = 6; // Pixels.
const [scrub, tracks, overview] = ["#scrub", "#tracks", "#overview"].map($);
const hundredths = (time) => Math.round(time * 100) / 100;

/** Return the nearest of the times that is within the magnet's reach. */
function attracted(time, times) {
  const distance = (other) => Math.abs(other - time);
  const near = times.filter((other) => distance(other) <= (MAGNET / view.width) * visible());
  return near.sort((one, other) => distance(one) - distance(other))[0];
}

scrub.onpointerdown = (down) => {
  if (down.button) return;
  seek(timeAt(down, scrub));
  drag(scrub, down, { move: (event) => (pause(), seek(timeAt(event, scrub))) });
};

/** Return how a drag shapes its stretch, and which of its edges the picture should show. */
function shaping(entry, edge, from) {
  const { stretches, end, period } = recording();
  const others = stretches.filter((each) => each !== entry).flatMap((each) => [each.start, each.end]);
  const magnets = [0, end, view.sample?.edge ?? 0, ...others];
  const gridded = (time) => clamp(hundredths(Math.round(time / period) * period), 0, end);
  const snapped = (time, isFree) => (isFree ? undefined : attracted(time, magnets)) ?? gridded(time);
  if (entry && !edge) {
    const length = entry.end - entry.start;
    return (time, isFree) => {
      const free = clamp(entry.start + time - from, 0, Math.max(end - length, 0));
      const byEnd = isFree ? undefined : attracted(free + length, magnets);
      if (byEnd >= length) return { start: hundredths(byEnd - length), end: byEnd, shows: "start" };
      const start = snapped(free, isFree);
      return { start, end: hundredths(start + length), shows: "start" };
    };
  }
  return (time, isFree) => {
    const anchor = entry ? entry[edge === "start" ? "end" : "start"] : snapped(from, isFree);
    const moved = snapped(time, isFree);
    return { start: Math.min(anchor, moved), end: Math.max(anchor, moved), shows: moved < anchor ? "start" : "end" };
  };
}

async function save({ entry, label, start, end }) {
  if (start < end && (await send(entry ? "move" : "mark", { entry, label, start, end }))) {
    update({ selected: stretchAt(label, start) });
  }
}

tracks.onpointerdown = (down) => {
  const label = down.target.closest(".lane")?.dataset.label;
  if (down.button || !label) return;
  const entry = down.target.closest(".stretch")?.stretch;
  const from = timeAt(down, tracks);
  const shape = shaping(entry, down.target.dataset.edge, from);
  let draft = null;
  const drop = () => view.draft === draft && update({ draft: null });
  update({ lane: label, selected: entry });
  drag(tracks, down, {
    move(event) {
      update({ draft: (draft = { entry, label, ...shape(timeAt(event, tracks), event.altKey) }) });
      // The picture is the stretch's first or last sample, so the edge can be set by eye.
      goTo(draft[draft.shows], draft.shows === "start" ? "from" : "before");
    },
    end() {
      if (draft) return inTurn(() => save(draft).then(drop));
      const { boxes, findings } = recording();
      const finding = findings.find((each) => each.target === label && each.start <= from && from < each.end);
      if (finding) update({ finding, panel: "model" });
      seek(attracted(from, boxes.filter((each) => each.label === label).map((each) => each.start)) ?? from);
    },
    cancel: drop,
  });
};

overview.onpointerdown = (down) => {
  const seconds = (pixels) => (pixels / overview.clientWidth) * recording().end;
  if (down.target === overview) show(seconds(down.offsetX) - visible() / 2);
  const { from } = view;
  drag(overview, down, { move: (event) => show(from + seconds(event.clientX - down.clientX)) });
};

for (const surface of [scrub, tracks]) {
  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { deltaX, deltaY, shiftKey, ctrlKey } = event;
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      show(view.from + ((deltaX || deltaY) / view.width) * visible());
    } else {
      // A pinch arrives as a slow wheel with Ctrl.
      zoom(Math.exp(-clamp(deltaY * (ctrlKey ? 0.01 : 0.003), -0.7, 0.7)), timeAt(event, surface));
    }
  }, { passive: false });
}
