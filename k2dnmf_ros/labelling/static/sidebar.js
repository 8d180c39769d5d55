// The model's panel: progress, verdicts, disputes and proposals.

import { act, inTurn } from "./actions.js";
import { send } from "./connection.js";
import { $, element, fill, kbd, meter, percent, when } from "./dom.js";
import { findingsOf, visit } from "./reviewing.js";
import { colourOf, inLaneOrder, same, update, view, watch } from "./store.js";
import { clock, counted, sentence, share } from "./words.js";

const tabs = document.querySelectorAll("[data-panel]");
for (const tab of tabs) tab.onclick = () => update({ panel: tab.dataset.panel });

watch(() => [view.panel], () => {
  for (const tab of tabs) {
    tab.ariaPressed = tab.dataset.panel === view.panel;
    $(`#${tab.dataset.panel}`).hidden = tab.dataset.panel !== view.panel;
  }
});

// Training's messages name its settings, which this command takes as options.
const message = (text) => sentence(text).replace(/`(\w+)`/g, (_, name) => `--${name.replaceAll("_", "-")}`);
const paragraph = (text, kind = "") => element(`p.${kind}`, {}, text);

watch(() => [view.state.job.activity, view.state.job.error, !view.state.model, view.state.file.otherRecordings], () => {
  const { job, model, output, file } = view.state;
  const others = file.otherRecordings ? `, with its rows for ${counted(file.otherRecordings, "other recording")}` : "";
  fill($("#job"),
    job.activity && element("div.progress", {},
      element("span.name"), element("button", { onclick: () => send("cancel") }, "Stop"), meter(0)),
    job.error && paragraph(message(job.error), "bad"),
    !job.activity && !model && [
      paragraph("Mark every target that is in view, and some background, and then press Train."),
      paragraph(`It learns from ${file.name}${others}, and writes ${output}.`),
    ]);
});

watch(() => [view.state.job, view.state.model], () => {
  const { activity, stage, fraction } = view.state.job;
  if (!$("#job .progress")) return;
  $("#job .name").textContent = activity === "scoring" ? stage.replace("Reading", "Scoring") : stage;
  $("#job .meter i").style.width = percent(fraction);
});

function verdictRow({ target, grade, reason, hitRate, falseAlarmRate, boxes }) {
  const falseAlarms = falseAlarmRate === null ? "" : ` · ${share(falseAlarmRate)} false alarms`;
  const title = [reason, boxes && `Boxes: ${boxes}.`].filter(Boolean).join("\n");
  return element("div.verdict", { title, style: { "--colour": colourOf(target) } },
    element("span.swatch"),
    element("span.name", {}, target),
    element("small", {}, `${share(hitRate)} hits${falseAlarms}`),
    element(`span.grade.${grade}`, {}, grade));
}

watch(() => [view.state.model, view.state.targets], () => {
  const { model, output } = view.state;
  const name = output.split(/[/\\]/).at(-1);
  fill($("#verdicts"), model && [
    element("h2", { title: output }, "Held out"),
    inLaneOrder(model.verdicts).map(verdictRow),
    model.verdicts.filter(({ grade }) => !["good", "usable"].includes(grade))
      .map(({ target, reason }) => paragraph(`${target}: ${reason}`)),
    !model.isSaved && paragraph(`This model was not kept, and ${name} was not written.`),
    model.isSaved && paragraph([
      model.isHeldOut ? `Saved as ${name}.` : `From ${name}. Train to see disputes.`,
      model.isHeldOut && model.isStale ? " The labels have changed since." : "",
    ].join("")),
  ]);
});

function choice(action, caption, key, title = "") {
  const onclick = (event) => (event.stopPropagation(), act(action));
  return element("button", { onclick, title }, caption, kbd(key));
}

function item(finding) {
  const { kind, target, start, end, degree, labels_say: labelsSay, model_says: modelSays } = finding;
  const [isDispute, isCurrent] = [kind === "dispute", same(finding, view.finding)];
  const list = (names, none) => names.join(" and ") || none;
  const text = isDispute ? `Labelled ${list(labelsSay, "background")}; the model sees ${list(modelSays, "nothing")}` : target;
  const place = `${view.state.recordings[finding.recording].name}, ${clock(start, 1)} to ${clock(end, 1)}`;
  const style = { "--colour": isDispute ? "var(--bad)" : colourOf(target) };
  return element(`div.item.${kind}${when(isCurrent, "current")}`, { style, onclick: () => inTurn(() => visit(finding)) },
    element("div.what", {}, element("span.name", { title: text }, text), element("small.name", {}, place)),
    element("small", { title: `The matching degree of ${target}` }, degree.toFixed(2)),
    isCurrent && element("div.choices", {},
      choice("replay", "Play", "P"),
      choice("accept", isDispute ? "Model is right" : "Accept", "A"),
      isDispute ? choice("reject", "Labels are right", "D") : choice("reject", "Reject as background", "D")));
}

watch(() => [...view.state.recordings.map((each) => each.findings), view.finding, view.state.model], () => {
  const { model } = view.state;
  const section = (heading, kind, none) => [
    element("h2", {}, `${heading} · ${findingsOf(kind).length}`),
    findingsOf(kind).length ? findingsOf(kind).map(item) : paragraph(none),
  ];
  fill($("#findings"),
    model?.isHeldOut && section("Disputes", "dispute", "No stretch of the labels is disputed."),
    model?.isSaved && section("Proposals", "proposal",
      model.isScored ? "There are none in the unlabelled time." : "Not all of the footage has been scored."));
  $("#findings .current")?.scrollIntoView({ block: "nearest" });
});

watch(() => [view.state.job.notes], () => {
  const { notes } = view.state.job;
  fill($("#notes"), notes.length && element("h2", {}, "Warnings"), notes.map((note) => paragraph(message(note), "warn")));
});
