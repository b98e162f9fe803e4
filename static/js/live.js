// Follows the page's event stream. Every connection starts with the whole state, so reconnecting catches up.
import { $, $$, afterPart, on, onPart, speak, writing } from "./page.js";

const SILENCE = 25000;
const RETRY = 1500;
let source, timer, held = {};

// True while parts from the stream, rather than from a reply, are being put in place.
export let streaming = false;

function show(state, text) {
  Object.assign($("#live"), { textContent: text }).dataset.state = state;
}

function apply() {
  // A write's own reply comes first; what the stream sent meanwhile is then mostly the same.
  if (writing()) return;
  const parts = Object.entries(held).filter(([id]) => document.getElementById(id));
  const { first, version } = held;
  const older = parseInt(version) < parseInt($("#version")?.textContent) && !first;
  held = {};
  if (older || !parts.length) return;
  const html = parts.map(([id, part]) => `<div hx-swap-oob="innerHTML:#${id}">${part}</div>`).join("");
  streaming = true;
  htmx.swap(document.body, html, { swapStyle: "none", settleDelay: 0 });
  streaming = false;
  document.dispatchEvent(new CustomEvent("streamed", { detail: { first } }));
}
on("written", apply);

function disconnect() {
  source?.close();
  clearTimeout(timer);
}

function alive() {
  show("live", "live");
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE);
}

async function lost() {
  disconnect();
  show("lost", "disconnected");
  timer = setTimeout(connect, RETRY);
  const reply = await fetch("live/", { method: "HEAD" }).catch(() => null);
  if (reply?.redirected || reply?.status === 404) {
    disconnect();
    show("lost", reply.redirected ? "signed out: reload" : "no longer open to you");
  }
}

function connect() {
  disconnect();
  // Browsers allow six connections to a host, so a hidden tab gives its own up.
  if (document.hidden) return;
  let first = true;
  source = new EventSource("live/");
  timer = setTimeout(lost, SILENCE);
  source.addEventListener("ping", alive);
  source.addEventListener("error", lost);
  source.addEventListener("parts", ({ data }) => {
    alive();
    Object.assign(held, JSON.parse(data), first && { first });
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

on("part", (event) => {
  const { part } = event.detail;
  if (streaming && "keeps" in part.dataset && $("[data-touched]", part)) event.preventDefault();
});

// Through other people's changes, someone reading older or filtered entries keeps his place.
let asked = false;
on("htmx:beforeSwap", ({ detail }) => {
  asked = detail.requestConfig.path.startsWith("log/");
  queueMicrotask(() => (asked = false));
});
onPart("log", (_, veto) => {
  const page = $("#log .pages")?.dataset.page ?? "1";
  const figure = $("#log-figure")?.value;
  if (asked) return void ($("#log").scrollTop = 0);
  if (!streaming) {
    // The result of his own action must be in sight.
    if (figure) $("#log-figure").value = "";
    return void ($("#log").scrollTop = 0);
  }
  if (page === "1" && !figure) return;
  veto();
  if (page === "1") htmx.ajax("GET", `log/?figure=${figure}`, { source: "#log" });
});

const newest = () => $$("#log .said, #sheet-history .said")[0]?.innerText;
let lastSaid = newest();
for (const id of ["log", "sheet-history"]) {
  afterPart(id, () => {
    if (newest() !== lastSaid || !streaming) speak((lastSaid = newest()) ?? "");
  });
}
