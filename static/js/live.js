// Swaps live updates into the page. connection.js fetches them.
import { follow } from "./connection.js";
import { $, $$, afterPart, on, onPart, speak, writing } from "./page.js";

const LIST_RETRY = 200;
const headingTitle = () => `${$("h1").textContent} · Knockdown`;
const titledByHeading = document.title === headingTitle();
let listTimer;
let held = {};
// Parts that are held back until an open <select> in them closes.
const heldBack = new Map();

// True while parts from the stream, rather than from a reply, are being put in place.
let streaming = false;

// Without :open, a <select> counts as open from a click or key press until it changes or loses the focus.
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
  // If the part is itself a <select>, its selection is kept.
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
  // Wait for a pending write's own reply. What the stream sent meanwhile is then mostly the same.
  if (writing()) return;
  const { first, ...arrived } = held;
  const older = parseInt(arrived.version) < parseInt($("#version")?.textContent) && !first;
  const due = new Map([...heldBack, ...Object.entries(older ? {} : arrived)]);
  const parts = [];
  held = {};
  heldBack.clear();
  for (const [id, html] of due) {
    const part = document.getElementById(id);
    if (part && hasOpenList(part)) heldBack.set(id, html);
    else if (part) parts.push([id, html]);
  }
  clearTimeout(listTimer);
  // Polled, since a <select> that closes without a change fires no event.
  if (heldBack.size) listTimer = setTimeout(apply, LIST_RETRY);
  if (!parts.length) return;
  swap(parts);
  document.dispatchEvent(new CustomEvent("streamed", { detail: { first } }));
}
on("written", apply);
// A reply's part is newer than one that was held back.
on("htmx:oobBeforeSwap", ({ detail }) => heldBack.delete(detail.target.id));

follow((parts, first) => {
  Object.assign(held, parts, first && { first });
  apply();
});

// Other people's changes do not disturb a reader of older or filtered log entries.
let asked = false;
on("htmx:beforeSwap", ({ detail }) => {
  asked = detail.requestConfig.path.startsWith("log/");
  queueMicrotask(() => (asked = false));
});
onPart("log", (_, veto) => {
  const page = $("#log .pages")?.dataset.page ?? "1";
  const figure = $("#log-figure")?.value;
  if (asked || !streaming) {
    // The result of the user's own action must be visible.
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
