// The page's request queue. Every post, and every read that a button asks for, is a "press" and is sent from here in
// order. Each press fires "due", which may be cancelled, then "sending" and "answered". The body has the class
// "writing" until the queue is empty, and then "written" fires.
import { $, csrfToken, on, toast } from "./page.js";

// Milliseconds. After OVERDUE without a reply, the page says that it is waiting.
const OVERDUE = 1000;
const FIRST_TIMEOUT = 8000;
const LONGEST_TIMEOUT = 60000;
const PAUSE = 2000;
const PROGRESS_PAUSE = 500;
// Network and proxy errors, after which the server may or may not have made the change.
const NO_ANSWER = [0, 502, 503, 504];
// Buttons for which every press counts. For any other, a repeat before the reply is ignored.
const STEPS = "#next, [data-repeats], #roll [name=mode]";

// A press is { verb, path, values, element, button, name }. The first is the one in flight.
const queue = [];
let overdue = false;
let retryNow = () => {};
// Errors since the queue was last empty. They are kept because the next reply clears the toast.
let notices = [];

// htmx drops the reply to an element that has been redrawn meanwhile, so this permanent one makes every request.
const sender = document.body.appendChild(Object.assign(document.createElement("span"), { hidden: true }));

const announce = (type, detail) => document.dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
// The server may take many seconds over Play NPCs, a replay or a correction.
const isLong = ({ verb, button, values }) => verb === "post" && (button?.matches("#play-npcs, #replay") || values.has("entry"));
const isStep = ({ button }) => Boolean(button?.matches(STEPS));
const signature = ({ verb, path, values }) => `${verb} ${path} ${new URLSearchParams(values)}`;

export const waitingFrom = (form) => queue.slice(1).filter(({ element }) => element === form);

function nameOf(button) {
  const words = (button?.getAttribute("aria-label") ?? button?.textContent ?? "").replace("›", "").trim();
  return words ? `“${words}”` : "Your change";
}

// The queued press that this one duplicates, if any.
function repeated(press) {
  // Once the page has said that it is waiting, pressing the same step again is taken for a retry.
  if (isStep(press)) return overdue && queue.find(({ name }) => name === nameOf(press.button));
  const last = queue[queue.length - 1];
  return !press.makeValues && last?.signature === signature(press) && last;
}

function enqueue(press) {
  retryNow();
  const earlier = repeated(press);
  if (earlier) return earlier.finished;
  Object.assign(press, { name: nameOf(press.button), signature: signature(press), waited: queue.length > 0 });
  press.finished = new Promise((resolve) => (press.finish = resolve));
  press.button?.setAttribute("aria-busy", "true");
  queue.push(press);
  if (!press.waited) work();
  return press.finished;
}

// Queues a script's own post. `values` may be a function, if they depend on the results of earlier writes.
export function write(path, values, element) {
  const makeValues = typeof values === "function" && values;
  return enqueue({ verb: "post", path, element, makeValues, values: formData(makeValues ? {} : values) });
}

function formData(values) {
  const data = new FormData();
  for (const [name, value] of Object.entries(values)) data.set(name, value);
  return data;
}

// For keyboard shortcuts. A disabled step is still queued: Redo is disabled until the Undo before it is answered.
export function pressButton(button) {
  if (button.disabled && queue.length && button.matches(STEPS)) enqueue({ button, values: new FormData() });
  else button.click();
}

let take = enqueue;

// On the window, so that it runs after the page's own listeners have changed the values.
addEventListener("htmx:configRequest", (event) => {
  const { verb, path, formData: values, elt: element, errors, triggeringEvent } = event.detail;
  if (errors.length || (verb !== "post" && triggeringEvent?.type !== "click")) return;
  event.preventDefault();
  take({ verb, path, values, element, button: triggeringEvent?.submitter ?? element.closest("button") });
});

// Takes the values of the redrawn button that replaced the one pressed. Returns false if there is no such button.
function pressAgain(press) {
  const twin = document.getElementById(press.button.id);
  const same = ["value", "hx-post", "hx-get"].every((name) => twin?.getAttribute(name) === press.button.getAttribute(name));
  let again;
  take = (made) => (again = made);
  if (same) twin.click();
  take = enqueue;
  Object.assign(press, again);
  return Boolean(again);
}

// Updates a queued press to match the page as earlier presses have left it. Returns whether it still applies.
function carryOver(press, afterFailure) {
  const redrawn = !press.element?.isConnected;
  const behindDialog = $("dialog[open]")?.contains(document.getElementById(press.button?.id)) === false;
  if (isStep(press) && (afterFailure || behindDialog)) return false;
  if (isStep(press) && redrawn) return pressAgain(press);
  if (press.verb === "get" && redrawn) pressAgain(press);
  // The page's own earlier writes do not make a later one stale.
  const form = press.element.isConnected && press.element.closest("form");
  press.values.delete("revision");
  for (const name of ["revision", "seen"]) if (form?.elements?.[name]) press.values.set(name, form.elements[name].value);
  return true;
}

let sent;
sender.addEventListener("htmx:configRequest", (event) => {
  event.stopPropagation();
  event.detail.elt = queue[0].element;
  event.detail.timeout = sent.timeout;
  event.detail.headers["X-CSRFToken"] = csrfToken();
});
sender.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => xhr.addEventListener("loadend", () => sent.resolve(xhr)));
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  sender.addEventListener(failure, (event) => NO_ANSWER.includes(event.detail.xhr.status) && event.stopPropagation());
}

function attempt({ verb, path, values }, timeout) {
  return new Promise((resolve) => {
    sent = { resolve, timeout };
    htmx.ajax(verb, path, { source: sender, values }).catch(() => {});
  });
}

function sayWaiting(words) {
  overdue = true;
  toast(words).classList.add("pending");
}

// Adds the server's progress to the message about a slow request, for as long as that message is shown.
async function showProgress({ name }) {
  const message = $("#toast .pending");
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: name });
  // Hidden from screen readers, which would read out every count.
  const count = Object.assign(document.createElement("small"), { ariaHidden: "true" });
  const began = Date.now() - OVERDUE;
  while (message.isConnected) {
    const { steps } = await fetch("progress/").then((reply) => reply.json()).catch(() => ({}));
    if (Number.isInteger(steps)) {
      if (!bar.isConnected) message.replaceChildren(`${name} is being worked out…`, bar, count);
      const seconds = `${Math.round((Date.now() - began) / 1000)} s`;
      count.textContent = steps > 1 ? `${steps} steps so far · ${seconds}` : seconds;
    }
    await new Promise((resume) => setTimeout(resume, PROGRESS_PAUSE));
  }
}

// Retries until there is a reply. Every attempt has the same idempotency key, so the change is made only once.
async function deliver(press) {
  if (press.verb === "post") {
    press.values.set("token", $("#token").textContent);
    if ($("#version") && !press.values.has("revision")) press.values.set("revision", parseInt($("#version").textContent));
  }
  const slow = setTimeout(() => {
    sayWaiting(`${press.name} is waiting for the server…`);
    if (isLong(press)) showProgress(press);
  }, OVERDUE);
  // A slow request gets a longer timeout, since an early retry would make the server do the work twice.
  const firstTimeout = isLong(press) ? LONGEST_TIMEOUT : FIRST_TIMEOUT;
  let xhr = await attempt(press, firstTimeout);
  clearTimeout(slow);
  for (let tries = 0; NO_ANSWER.includes(xhr.status); tries++) {
    sayWaiting(`${press.name} has had no answer. Trying again: it will be done only once.`);
    await new Promise((resume) => setTimeout((retryNow = resume), tries && PAUSE));
    xhr = await attempt(press, Math.min(firstTimeout * (tries + 2), LONGEST_TIMEOUT));
  }
  overdue = false;
  $("#toast .pending")?.remove();
  return xhr;
}
addEventListener("online", () => retryNow());

function remove(press) {
  queue.splice(queue.indexOf(press), 1);
  press.button?.removeAttribute("aria-busy");
  press.finish();
}

function drop(press) {
  // One Redo too many needs no message.
  const surplus = document.getElementById(press.button?.id)?.disabled;
  if (!surplus) notices.push(`${press.name} was not done: it was pressed before the page had changed.`);
  remove(press);
}

// Returns whether the press did what it asked.
async function send(press) {
  const token = $("#token").textContent;
  const xhr = await deliver(press);
  const redirected = Boolean(xhr.getResponseHeader("HX-Redirect"));
  announce("answered", { ...press, accepted: xhr.status === 200 && !redirected });
  remove(press);
  if (xhr.status !== 200 && queue.length) notices.push($("#toast").textContent);
  // The remaining presses were made on a page that has turned out to be out of date.
  if (redirected) [...queue].forEach(remove);
  else if (![200, 422].includes(xhr.status)) [...queue].forEach(drop);
  // A completed write returns a new idempotency key. One that only asks for a die does not.
  return xhr.status === 200 && (press.verb === "get" || token !== $("#token").textContent);
}

async function work() {
  document.body.classList.add("writing");
  let failed = false;
  while (queue.length) {
    const [press] = queue;
    if (announce("due", press) && (!press.waited || carryOver(press, failed))) {
      if (press.makeValues) press.values = formData(press.makeValues());
      announce("sending", press);
      failed = !(await send(press));
    } else {
      drop(press);
      failed = true;
    }
  }
  if (notices.length) toast([...new Set([...notices, $("#toast").textContent])].join(" "));
  notices = [];
  document.body.classList.remove("writing");
  announce("written");
}

// The posts that would be lost by leaving the page.
const unsent = () => queue.filter(({ verb }, place) => verb === "post" && (place || overdue));
let agreedToLeave = false;
addEventListener("beforeunload", (event) => unsent().length && !agreedToLeave && event.preventDefault());

// iOS has no beforeunload, so a link waits for the queue, or asks for confirmation if the server does not answer.
on("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [download], [href^='#'])");
  if (!link || !unsent().length || event.ctrlKey || event.metaKey || event.shiftKey) return;
  agreedToLeave = overdue && confirm(`${unsent()[0].name} has had no answer from the server. Leave anyway?`);
  if (!agreedToLeave) event.preventDefault();
  if (!overdue) on("written", () => location.assign(link.href), { once: true });
});
