// Talking to the server. A change waits in the outbox until it is saved, even through a reload.

import { say, shared, update, view } from "./store.js";
import { sentence } from "./words.js";

const POLL = 500;
const NOT_KEPT = ["undo", "redo", "train", "cancel"]; // These mean nothing to a later server.
let commands = 0;
let sending = Promise.resolve();

class Refusal extends Error {}

export const address = (path, query = {}) =>
  `${path}?${new URLSearchParams({ ...query, ...(view.state && { identity: view.state.identity }) })}`;

async function request(path, query, options) {
  let response, body;
  try {
    response = await fetch(address(path, query), options);
    body = await response.text();
  } catch (error) {
    update({ trouble: "offline" });
    throw error;
  }
  update({ trouble: response.status === 410 ? "replaced" : "" });
  if (response.ok) return JSON.parse(body);
  if (response.status === 410) throw new Error("replaced");
  const text = response.status === 409 ? JSON.parse(body).error : "that failed: see the terminal";
  say(sentence(text), true);
  throw new Refusal(text);
}

/** Return the answer, or null once the user has been told why there is none. */
export const get = (path, query) => request(path, query).catch(() => null);

function keep(outbox) {
  update({ outbox });
  const kept = outbox.filter((change) => !NOT_KEPT.includes(change.name));
  sessionStorage.setItem(`outbox ${view.state.identity}`, JSON.stringify(kept));
}

async function flush() {
  while (view.outbox.length) {
    const [change] = view.outbox;
    try {
      const { state, ...answer } = await request(`commands/${change.name}`, {}, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(change.body),
      });
      change.answer = answer;
      take(state);
      if (answer.said) say(answer.said);
    } catch (error) {
      if (!(error instanceof Refusal)) {
        return keep(view.outbox.filter((each) => !NOT_KEPT.includes(each.name)));
      }
    } finally {
      commands += 1;
    }
    keep(view.outbox.slice(1));
  }
}

/** Ask for a change in the current recording. Return the answer if it was made, or else null. */
export async function send(name, body = {}) {
  const change = { name, body: { recording: view.index, ...body } };
  keep([...view.outbox, change]);
  await (sending = sending.then(flush));
  return change.answer ?? null;
}

function take(state) {
  if (view.state && state.file.outsideChanges > view.state.file.outsideChanges) {
    say(`${state.file.name} was changed by another program, and is shown as it is now`);
  }
  update({ state: shared(view.state, state) });
}

async function poll() {
  const before = commands;
  const state = await get("state");
  // An answer that set out before a change was made would take that change off the page.
  if (state && commands === before) take(state);
  if (state) await (sending = sending.then(flush));
  setTimeout(poll, view.state?.job.activity ? POLL / 2 : POLL);
}

export async function connect() {
  const state = await request("state");
  const outbox = JSON.parse(sessionStorage.getItem(`outbox ${state.identity}`) ?? "[]");
  update({ state, outbox });
  setTimeout(poll);
  addEventListener("beforeunload", (event) => {
    if (view.trouble && view.outbox.length) event.preventDefault();
  });
}
