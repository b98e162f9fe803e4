// Follows the page's event stream. Every connection starts with the whole state, so reconnecting catches up.
import { current, outdated } from "./outdated.js";
import { $, $$, afterPart, on, onPart, speak, writing } from "./page.js";

const SILENCE = 25000;
const RETRY = 1000;
const SLOW_RETRY = 3000;
const LIST_RETRY = 200;
const { layout, edition } = $("#live").dataset;
const headingTitle = () => `${$("h1").textContent} · Knockdown`;
const titledByHeading = document.title === headingTitle();
// A page that is closed to him waits to hear that it has opened.
const waiting = layout === "closed";
const address = waiting ? "live/?wait" : "live/";
let source, timer, listTimer;
let held = {};
// Parts that wait for a list in them to close.
const putOff = new Map();

// True while parts from the stream, rather than from a reply, are being put in place.
let streaming = false;

function show(state, text) {
  $("#live").textContent = text;
  $("#live").dataset.state = state;
}

// Not every browser says whether a list is open. In those, it counts as open from a press until a choice or a blur.
let pressed;
for (const type of ["pointerdown", "keydown", "change"]) {
  on(type, ({ target }) => (pressed = type === "change" ? null : target.closest("select")));
}

function hasOpenList(part) {
  if (CSS.supports("selector(:open)")) return part.contains($("select:open"));
  return pressed === document.activeElement && part.contains(pressed);
}

function swap(parts) {
  const unfolded = $$("details[open][id]").map(({ id }) => id);
  // Where a list's own options are the part, its choice stays.
  const lists = parts.map(([id]) => document.getElementById(id)).filter((part) => part.matches("select"));
  const chosen = new Map(lists.map((list) => [list, list.value]));
  const html = parts.map(([id, part]) => `<div hx-swap-oob="innerHTML:#${id}">${part}</div>`).join("");
  streaming = true;
  htmx.swap(document.body, html, { swapStyle: "none", settleDelay: 0 });
  streaming = false;
  for (const [list, value] of chosen) list.value = value;
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  if (titledByHeading) document.title = headingTitle();
}

function apply() {
  // A write's own reply comes first; what the stream sent meanwhile is then mostly the same.
  if (writing()) return;
  const { first, ...arrived } = held;
  const older = parseInt(arrived.version) < parseInt($("#version")?.textContent) && !first;
  const due = new Map([...putOff, ...Object.entries(older ? {} : arrived)]);
  const parts = [];
  held = {};
  putOff.clear();
  for (const [id, html] of due) {
    const part = document.getElementById(id);
    if (part && hasOpenList(part)) putOff.set(id, html);
    else if (part) parts.push([id, html]);
  }
  clearTimeout(listTimer);
  // A list that closes with no choice sends no event.
  if (putOff.size) listTimer = setTimeout(apply, LIST_RETRY);
  if (!parts.length) return;
  swap(parts);
  document.dispatchEvent(new CustomEvent("streamed", { detail: { first } }));
}
on("written", apply);
// A reply's part is newer than one that was put off.
on("htmx:oobBeforeSwap", ({ detail }) => putOff.delete(detail.target.id));

function disconnect() {
  source?.close();
  clearTimeout(timer);
}

function retry(delay) {
  disconnect();
  timer = setTimeout(connect, delay);
}

function alive() {
  show("live", "live");
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE);
}

// The page no longer fits. It goes on asking, since the cause may pass while typing holds it here.
function giveWay(cause) {
  retry(RETRY);
  outdated(cause);
}

async function lost() {
  const ended = source;
  retry(RETRY);
  show("lost", "disconnected");
  // An EventSource does not say why it failed.
  const reply = await fetch(address, { method: "HEAD", redirect: "manual" }).catch(() => null);
  if (source !== ended && source.readyState === EventSource.OPEN) return;
  if (reply?.type === "opaqueredirect") giveWay("signedOut");
  else if (reply?.status === 404 && waiting) retry(SLOW_RETRY);
  else if (reply?.status === 404) giveWay("closed");
}

function connect() {
  disconnect();
  // Browsers allow six connections to a host, so a hidden tab gives its own up.
  if (document.hidden) return;
  let first = true;
  source = new EventSource(address);
  timer = setTimeout(lost, SILENCE);
  source.addEventListener("ping", alive);
  source.addEventListener("error", lost);
  source.addEventListener("parts", ({ data }) => {
    const parts = JSON.parse(data);
    if ((parts.layout ?? layout) !== layout || (parts.edition ?? edition) !== edition) return giveWay("changed");
    alive();
    current();
    Object.assign(held, parts, first && { first });
    first = false;
    apply();
  });
}

on("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("offline", lost);
addEventListener("pagehide", disconnect);
addEventListener("pageshow", ({ persisted }) => persisted && connect());
connect();

// Through other people's changes, someone reading older or filtered entries keeps his place.
let asked = false;
on("htmx:beforeSwap", ({ detail }) => {
  asked = detail.requestConfig.path.startsWith("log/");
  queueMicrotask(() => (asked = false));
});
onPart("log", (_, veto) => {
  const page = $("#log .pages")?.dataset.page ?? "1";
  const figure = $("#log-figure")?.value;
  if (asked || !streaming) {
    // The result of his own action must be in sight.
    if (!asked && figure) $("#log-figure").value = "";
    $("#log").scrollTop = 0;
  } else if (page !== "1" || figure) {
    veto();
    if (page === "1") htmx.ajax("GET", `log/?figure=${figure}`, { source: "#log" });
  }
});

const newest = () => $$("#log .said, #sheet-history .said")[0]?.innerText;
let lastSaid = newest();
for (const id of ["log", "sheet-history"]) {
  afterPart(id, () => {
    if (streaming && newest() === lastSaid) return;
    lastSaid = newest();
    speak(lastSaid ?? "");
  });
}
