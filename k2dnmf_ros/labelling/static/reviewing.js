// Training, and going through what the model disputes and proposes.

import { get, send } from "./connection.js";
import { goTo, open, play } from "./player.js";
import { recording, same, say, update, view, watch } from "./store.js";
import { frame } from "./zoom.js";

export const findingsOf = (kind) =>
  view.state.recordings.flatMap((each) => each.findings).filter((each) => each.kind === kind);
const findings = () => [...findingsOf("dispute"), ...findingsOf("proposal")];
const position = () => findings().findIndex((each) => same(each, view.finding));

export function train() {
  update({ panel: "model", finding: null });
  return send("train");
}

export async function visit(finding) {
  const moved = finding.recording === view.index ? goTo(finding.start) : open(finding.recording, finding.start);
  update({ finding, lane: finding.target, selected: null, panel: "model" });
  frame(finding);
  await moved;
}

export function visitNext(direction) {
  const all = findings();
  if (!all.length) return say(view.state.model ? "There is nothing left to review" : "Train first, with T");
  const next = position() < 0 ? Math.min(direction, 0) : position() + direction;
  return visit(all.at(next % all.length));
}

export async function replay() {
  const { finding } = view;
  if (position() < 0) return say("Go to a finding first, with F", true);
  await goTo(finding.start);
  play(finding.end);
}

/** Accept or reject the current finding, and go on to the next. */
export async function settle(command) {
  const index = position();
  if (index < 0) return say("Go to a finding first, with F", true);
  if (!(await send(command, view.finding))) return;
  const next = findings()[index] ?? findings()[0];
  if (next) await visit(next);
  else update({ finding: null });
}

watch(
  () => [view.index, view.state.model?.number, recording().scored, view.state.targets],
  async () => {
    const { index } = view;
    const curves = view.state.model ? await get(`recordings/${index}/curves`) : {};
    if (curves && index === view.index) update({ curves });
  },
);
