// The playhead: seeking, stepping and playing. Only the newest wish is fetched.

import { get } from "./connection.js";
import { recording, update, view } from "./store.js";
import { reveal } from "./zoom.js";

export const SPEEDS = [0.5, 1, 2, 4, 8, 16];
let wish = null;
let loading = null;
let animation = 0;

const fetchSample = (index, way, time) => get(`recordings/${index}/sample/${way}`, { time });

async function load() {
  while (wish) {
    const { index, way, time, pins } = wish;
    wish = null;
    const sample = await fetchSample(index, way, time);
    if (!sample && view.sample) {
      // Keys act on the picture, so the playhead must not claim to be elsewhere.
      cancelAnimationFrame(animation);
      update({ isPlaying: false, playhead: view.sample.time });
    }
    if (!sample || index !== view.index) continue;
    // Decoded first, so that a picture never shows with another sample's boxes.
    const image = Object.assign(new Image(), { src: sample.picture });
    await image.decode().catch(() => {});
    if (index !== view.index) continue;
    update({ sample: { ...sample, ratio: image.naturalWidth / image.naturalHeight } });
    if (pins && !wish && !view.isPlaying) {
      update({ playhead: sample.time });
      reveal(sample.time);
    }
  }
  loading = null;
}

function want(way, time, pins = true) {
  wish = { index: view.index, way, time, pins };
  return (loading ??= load());
}

/** Resolves when the picture is the one that was last asked for. */
export const settled = () => loading;

export function pause() {
  if (!view.isPlaying) return;
  cancelAnimationFrame(animation);
  wish = null;
  update({ isPlaying: false });
  if (view.sample) want("from", view.sample.time);
}

/** Show the first sample from a time, or the last one before it. */
export function goTo(time, way = "from") {
  pause();
  update({ playhead: time });
  return want(way, time);
}

/** Show the sample nearest to a time. Playing goes on from there. */
export function seek(time) {
  update({ playhead: time });
  return want("from", time - recording().period / 2);
}

export async function step(direction) {
  pause();
  await settled();
  if (view.sample) await want(direction > 0 ? "after" : "before", view.sample.time);
}

/** Ask again what the labels and the model say of the sample. */
export function refresh() {
  if (view.isPlaying) return;
  Promise.resolve(settled()).then(() => {
    if (!loading) want("from", view.sample?.time ?? view.playhead, !view.sample);
  });
}

/** Return the end of a stretch whose last sample is the one in the picture. */
export async function endOfSample() {
  const { sample, index } = view;
  const next = await fetchSample(index, "after", sample.time);
  if (!next) return Math.round(100 * (sample.edge + recording().period)) / 100;
  return next.time > sample.time ? next.edge : recording().end;
}

export function play(until = recording().end) {
  const { period, end } = recording();
  cancelAnimationFrame(animation);
  update({ isPlaying: true, playhead: view.playhead > end - 1.5 * period ? 0 : view.playhead });
  let [last, asked] = [null, view.playhead];
  animation = requestAnimationFrame(function tick(now) {
    // The clock waits for a slow decoder, so the playhead never runs away from the picture.
    const isLate = loading && view.playhead - asked > Math.max(period, view.speed / 8);
    const elapsed = isLate ? 0 : Math.min((now - (last ?? now)) / 1000, 0.1);
    const time = view.playhead + elapsed * view.speed;
    last = now;
    if (time >= until) return void goTo(until, "before");
    update({ playhead: time });
    reveal(time);
    if (!loading && Math.abs(time - asked) >= period / 2) {
      asked = time;
      want("before", time + 1e-6, false);
    }
    animation = requestAnimationFrame(tick);
  });
}

const places = new Map();

/** Go to another recording, as it was left. */
export function open(index, time) {
  pause();
  if (view.sample) places.set(view.index, { from: view.from, to: view.to, playhead: view.playhead });
  const place = places.get(index) ?? { from: 0, to: view.state.recordings[index].end, playhead: 0 };
  update({ index, ...place, sample: null, selected: null, finding: null, curves: {} });
  return goTo(time ?? place.playhead);
}
