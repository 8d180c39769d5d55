// Making elements. Text goes in only as text, so a name can never be markup.

export const $ = (selector) => document.querySelector(selector);

/** `kind` is a tag and classes, as in "div.box.model". Falsy children are left out. */
export function element(kind, { style = {}, data = {}, ...properties } = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes.filter(Boolean));
  Object.assign(made.dataset, data);
  for (const [name, value] of Object.entries(style)) made.style.setProperty(name, value);
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(2).filter(Boolean));
  return parent;
}

export const when = (condition, name) => (condition ? `.${name}` : "");
export const percent = (fraction) => `${100 * fraction}%`;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const kbd = (key) => element("kbd", {}, key);
export const meter = (fraction) =>
  element("span.meter", {}, element("i", { style: { width: percent(fraction) } }));

const ICONS = {
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6",
  redo: "m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H10",
  first: "M4 3.5v9m8-9L7.5 8l4.5 4.5",
  last: "M12 3.5v9m-8-9L8.5 8 4 12.5",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  play: "M5 3.5v9L12.5 8z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  cross: "m4 4 8 8m0-8-8 8",
  pencil: "m3 13 .6-3L11 2.6 13.4 5 6 12.4z",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

/** Follow the pointer until it is let go. Escape, or a lost pointer, cancels. */
export function drag(surface, down, { move, end = () => {}, cancel = () => {} }) {
  const listening = new AbortController();
  const on = (target, type, listener) =>
    target.addEventListener(type, listener, { signal: listening.signal });
  const stop = (then) => (event) => {
    listening.abort();
    then(event, hasMoved);
  };
  let hasMoved = false;
  surface.setPointerCapture(down.pointerId);
  on(surface, "pointermove", (event) => {
    hasMoved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
    if (hasMoved) move(event);
  });
  on(surface, "pointerup", stop(end));
  on(surface, "pointercancel", stop(cancel));
  on(window, "keydown", (event) => event.key === "Escape" && stop(cancel)(event));
}

/** Size a canvas for this screen, and return its cleared context in CSS pixels. */
export function paint(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
