// The large picture, with what the labels and the model say of it.

import { $, element, fill, meter, percent, when } from "./dom.js";
import { colourOf, inLaneOrder, lanes, view, watch } from "./store.js";

export const boxStyle = ([left, top, right, bottom], label) => ({
  left: percent(left),
  top: percent(top),
  ...(right !== undefined && { width: percent(right - left), height: percent(bottom - top) }),
  "--colour": colourOf(label),
});

function chip(label) {
  const style = label ? { "--colour": colourOf(label) } : {};
  return element(`span.chip${when(!label, "unlabelled")}`, { style },
    element("span.swatch"), element("span.name", {}, label || "unlabelled"));
}

function labelsOf({ isIgnored, isLabelled, targets }) {
  if (!isLabelled) return [isIgnored ? "ignore" : ""];
  return targets.length ? lanes().filter((lane) => targets.includes(lane)) : ["background"];
}

watch(() => [view.sample?.picture], () => {
  if (!view.sample) return;
  $("#picture").src = view.sample.picture;
  $("#frame").style.setProperty("--ratio", view.sample.ratio);
});

watch(() => [view.sample, view.state.targets], () => {
  const seen = inLaneOrder(view.sample?.seen ?? []);
  fill($("#says"), view.sample && labelsOf(view.sample).map(chip));
  fill($("#seen"), seen.filter((each) => each.place).map(({ target, degree, place }) =>
    element(`div.box.model${when(place.length === 2, "point")}${when(place[3] > 0.96, "low")}`, { style: boxStyle(place, target) },
      element("span.tag", {}, `${target} ${degree.toFixed(2)}`))));
  fill($("#degrees"),
    seen.length && element("small", {}, seen[0].isHeldOut ? "Degree, held out" : "Matching degree"),
    seen.map(({ target, degree }) => element("div", { style: { "--colour": colourOf(target) } },
      element("div.line", {}, element("span.name", {}, target), degree.toFixed(2)), meter(degree))));
});

let timer = 0;
watch(() => [view.toast], () => {
  const { text = "", isBad } = view.toast ?? {};
  Object.assign($("#toast"), { textContent: text, className: isBad ? "bad" : "" });
  clearTimeout(timer);
  timer = setTimeout(() => ($("#toast").textContent = ""), isBad ? 8000 : 2500);
});
