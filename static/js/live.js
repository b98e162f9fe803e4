// Puts what the server sends in its place on the page. connection.js fetches it.
import { follow } from "./connection.js";
import { $, $$, afterPart, on, onPart, speak, writing } from "./page.js";

const LIST_RETRY = 200;
const headingTitle = () => `${$("h1").textContent} · Knockdown`;
const titledByHeading = document.title === headingTitle();
let listTimer;
let held = {};
// Parts that wait for a list in them to close.
const putOff = new Map();

// True while parts from the stream, rather than from a reply, are being put in place.
let streaming = false;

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

follow((parts, first) => {
  Object.assign(held, parts, first && { first });
  apply();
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
