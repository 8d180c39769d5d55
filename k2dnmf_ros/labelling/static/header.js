// The recordings' tabs, whether all is saved, and the banners.

import { inTurn } from "./actions.js";
import { send } from "./connection.js";
import { $, element, fill, meter, when } from "./dom.js";
import { open } from "./player.js";
import { recording, view, watch } from "./store.js";
import { clock, counted, sentence, share } from "./words.js";

const missing = ({ unlabelled }) => unlabelled.reduce((sum, [start, end]) => sum + end - start, 0);
const labelled = (each) => 1 - missing(each) / each.end;

watch(() => [view.index, view.state.recordings.map(labelled).join()], () => {
  const tabs = view.state.recordings.map((each, index) =>
    element("button", {
      title: `${each.path}: ${share(labelled(each))} labelled`,
      ariaCurrent: index === view.index,
      onclick: () => inTurn(() => open(index)),
    }, element("span.name", {}, each.name), meter(labelled(each))));
  fill($("#recordings"), tabs);
  tabs[view.index].scrollIntoView({ block: "nearest", inline: "nearest" });
  document.title = `${recording().name} · k2dnmf label`;
  const left = missing(recording());
  $("#coverage").textContent = left ? `${clock(left, left < 1 ? 2 : 0)} unlabelled` : "All labelled";
  $("#coverage").classList.toggle("whole", !left);
});

watch(() => [view.state.undo, view.state.redo, view.state.job.activity], () => {
  for (const name of ["undo", "redo"]) $(`[data-action=${name}]`).disabled = !view.state[name];
  $("#train").disabled = view.state.job.activity === "training";
});

watch(() => [view.state.file, view.outbox, view.trouble], () => {
  const { name, path, unreadable } = view.state.file;
  let [className, textContent] = view.outbox.length ? ["waiting", "Saving…"] : ["", `Saved to ${name}`];
  if (unreadable) [className, textContent] = ["failed", `Cannot read ${name}`];
  if (view.trouble) [className, textContent] = ["failed", "Not connected"];
  Object.assign($("#saved"), { className, textContent, title: path });
});

function banner(isBad, text, buttons = {}) {
  return element(`div.banner${when(isBad, "bad")}`, {}, element("div", {}, text),
    Object.entries(buttons).map(([caption, onclick]) => element("button", { onclick }, caption)));
}

watch(() => [view.state.file, view.trouble, view.trouble && view.outbox.length], () => {
  const { name, unreadable, problems, problemCount, overwritten } = view.state.file;
  const waiting = view.outbox.length
    ? `This tab holds ${counted(view.outbox.length, "unsaved change")} until then.`
    : "All your changes are saved.";
  fill($("#banners"),
    view.trouble === "offline" &&
      banner(true, `k2dnmf label has stopped. Start it again, and this page carries on. ${waiting}`),
    view.trouble === "replaced" &&
      banner(true, `This address now serves other files. Run the earlier command again to carry on. ${waiting}`,
        { "Show the other files": () => location.assign("/") }),
    unreadable && banner(true, `${sentence(unreadable)}. Nothing can be changed until then.`),
    overwritten && banner(false,
      `Another program saved ${name} without changes that were made here, in ${counted(overwritten, "row")}.`,
      { "Put them back": () => send("restore"), "Keep the file as it is": () => send("keep_file") }),
    problemCount && banner(false,
      [`Training needs ${counted(problemCount, "fault")} in ${name} mended first. The rows are kept as they are.`,
        ...problems].join("\n")));
});
