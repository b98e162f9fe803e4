// Sends each change as it is made, in order. One that fails is retried, and survives closing the tab. The queue in
// writes.js is not used, because these changes are drawn at once and must outlive the page.
import { draftsAt, keep } from "../kept.js";
import { $, csrfToken, on, toast } from "../page.js";

const UNDO_STEPS = 200;
const RETRY_MS = 3000;

// The map as the server last gave it.
export let saved = JSON.parse($("#map-state").textContent);

const key = `map ${$("#map").dataset.key}`;
const work = recalled() ?? { waiting: [], undo: [], redo: [] };
// What a closed tab left unsent.
if (!work.waiting.length) work.waiting = draftsAt(location.pathname)[key]?.waiting ?? [];
let keptAny = false;
let sending = false;
let trouble = "";
// By idempotency key, who waits to hear whether a change was taken.
const listeners = new Map();

function recalled() {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

function remember() {
  // Undo and Redo steps are not kept for other tabs, since they need this tab's history.
  const waiting = work.waiting.filter((step) => step.change);
  if (keptAny || waiting.length) keep(key, waiting.length ? { waiting } : undefined);
  keptAny = waiting.length > 0;
  // If storage is full, keep the unsent changes and drop the undo history.
  for (const kept of [work, { ...work, undo: [], redo: [] }]) {
    try {
      return sessionStorage.setItem(key, JSON.stringify(kept));
    } catch {
      continue;
    }
  }
}

export const settled = () => !work.waiting.length;
export const unsent = () => work.waiting.map((step) => step.change).filter(Boolean);

function report() {
  remember();
  const status = $("#map-saving");
  status.textContent = trouble || (work.waiting.length ? "Saving…" : "Saved");
  status.classList.toggle("bad", Boolean(trouble));
  $("#map-undo").disabled = !work.undo.length && !work.waiting.length;
  $("#map-redo").disabled = !work.redo.length;
  document.dispatchEvent(new Event("map:changed"));
}

async function post(change, token = "") {
  const body = new FormData();
  body.set("change", JSON.stringify(change));
  body.set("token", token);
  const request = { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body, redirect: "manual" };
  const reply = await fetch("drawing/", { ...request, signal: AbortSignal.timeout?.(20_000) });
  if (reply.status === 404) return { trouble: "Not saved: this map is deleted. Restore it, and saving goes on." };
  if (reply.status === 403 || reply.type === "opaqueredirect") return { trouble: "Not saved: reload and sign in. Your drawing is kept." };
  if (reply.status === 400 || reply.status === 413) return { map: saved, problem: "That is too much to change at once." };
  return reply.json();
}

// Sends the first queued step, and returns whether it can leave the queue. The reply includes the step's inverse.
async function sendFirst() {
  const { change, from, token } = work.waiting[0];
  const sent = change ?? work[from].at(-1);
  if (!sent) return true;
  const reply = await post(sent, token).catch(() => ({ trouble: "Not saved yet: the server does not answer. Trying again…" }));
  trouble = reply.trouble ?? "";
  if (trouble) return false;
  saved = reply.map;
  if (reply.problem) toast(reply.problem);
  else if (change) $("#toast").replaceChildren();
  listeners.get(token)?.(!reply.problem);
  listeners.delete(token);
  if (from) work[from].pop();
  if (reply.reverse) {
    if (change) work.redo = [];
    work[from === "undo" ? "redo" : "undo"].push(reply.reverse);
    work.undo = work.undo.slice(-UNDO_STEPS);
  }
  return true;
}

export async function flush() {
  report();
  if (sending) return;
  sending = true;
  while (work.waiting.length) {
    const done = await sendFirst();
    if (done) work.waiting.shift();
    report();
    if (!done) await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  sending = false;
}

function enqueue(step) {
  // The idempotency key: a retried step is applied once, and still gets its inverse.
  const token = `${Date.now()} ${Math.random()}`;
  work.waiting.push({ ...step, token });
  flush();
  return new Promise((resolve) => listeners.set(token, resolve));
}

export const save = (change) => enqueue({ change: { drawn_on: saved.grid, ...change } });
export const undo = () => enqueue({ from: "undo" });
export const redo = () => enqueue({ from: "redo" });

// Shows what was drawn in another tab meanwhile.
async function catchUp() {
  if (document.hidden || sending) return;
  const reply = await fetch("drawing/").then((answer) => answer.json()).catch(() => null);
  if (!reply || sending || reply.map.revision <= saved.revision) return;
  saved = reply.map;
  report();
}
on("visibilitychange", catchUp);
addEventListener("focus", catchUp);

addEventListener("beforeunload", (event) => {
  if (work.waiting.length) event.preventDefault();
});
