// Starts the page, at the place where this tab last was.

import "./header.js";
import "./picture.js";
import "./boxes.js";
import "./transport.js";
import "./lanes.js";
import "./plots.js";
import "./film.js";
import "./dragging.js";
import "./sidebar.js";
import "./keys.js";
import { inTurn } from "./actions.js";
import { connect } from "./connection.js";
import { open, refresh } from "./player.js";
import { lanes, recording, update, view, watch } from "./store.js";

inTurn(async () => {
  await connect();
  const key = `place ${view.state.identity}`;
  const { index = 0, playhead = 0, ...kept } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const opened = open(index, playhead);
  update({ lane: lanes()[0], panel: view.state.model ? "model" : "keys", ...kept });
  addEventListener("pagehide", () => {
    const names = ["index", "playhead", "from", "to", "lane", "ins", "speed"];
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(names.map((name) => [name, view[name]]))));
  });
  await opened;
  watch(() => [recording().stretches, recording().boxes, recording().scored, view.state.model?.number, view.trouble], refresh);
});
