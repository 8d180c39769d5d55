// The film strip. Its pictures are fetched one by one, once the timeline has come to rest.

import { address } from "./connection.js";
import { $, element, fill, percent } from "./dom.js";
import { settled } from "./player.js";
import { recording, view, watch } from "./store.js";
import { fractionAt, visible } from "./zoom.js";

const TILE = 48; // Pixels, at the least.
const MOST_KEPT = 600;
const PAUSE = 200;
const tiles = new Map();
let timer = 0;
let isLoading = false;

function tile(time) {
  const source = address(`recordings/${view.index}/thumbnail`, { time });
  if (!tiles.has(source)) tiles.set(source, element("img", { alt: "", source }));
  if (tiles.size > MOST_KEPT) tiles.delete(tiles.keys().next().value);
  return tiles.get(source);
}

async function load() {
  if (isLoading) return;
  isLoading = true;
  for (let image; !view.trouble && (image = $("#film img:not([src], .empty)")); ) {
    await settled();
    image.src = image.source;
    await image.decode().catch(() => {
      image.removeAttribute("src");
      image.classList.toggle("empty", !view.trouble);
    });
  }
  isLoading = false;
}

watch(() => [view.index, view.from, view.to, view.width, view.trouble], () => {
  const { period, end } = recording();
  // Doubling steps let a zoom use half of the pictures again.
  const step = period * 2 ** Math.max(Math.ceil(Math.log2((TILE * visible()) / view.width / period)), 0);
  const shown = [];
  for (let number = Math.floor(view.from / step); number * step < Math.min(view.to, end); number++) {
    const image = tile(number * step);
    Object.assign(image.style, { left: percent(fractionAt(number * step)), width: percent(step / visible()) });
    shown.push(image);
  }
  fill($("#film"), shown);
  clearTimeout(timer);
  timer = setTimeout(load, PAUSE);
});
