// Say or roll: puts messages in among the log's entries, and opens handouts.
import { $, $$, afterPart, on, speak, toast } from "./page.js";

// Seconds. A message that is older than this is shown only in a fight during which it was said.
const TONIGHT = 12 * 60 * 60;

const [form, box] = [$("#say"), $("#chat-box")];
const timeOf = (line) => +line.dataset.at;
const open = (url) => htmx.ajax("GET", url, { source: box });

// A GM note belongs to the fight's log, and a roll made as one is for the GM alone.
on("htmx:configRequest", ({ detail }) => {
  if (detail.elt !== form || detail.parameters.to !== "note") return;
  if (/^\s*\/[a-z]/i.test(detail.parameters.text)) detail.parameters.to = $("[data-me]", form).value;
  else detail.path = "do/note/";
});
// The draft must hold the recipient too, or a private message would come back addressed to everyone.
addEventListener("input", ({ target }) => {
  if (target.form === form) form.elements.to.dispatchEvent(new Event("retyped", { bubbles: true }));
});

function fillLog() {
  for (const line of $$("#log .message")) line.remove();
  if ($("#log-figure")?.value) return;
  if (!$("#log > ol")) $("#log").prepend(Object.assign(document.createElement("ol"), { className: "entries" }));
  const entries = $$("#log > ol > li");
  const times = $("#log-times").textContent.split(" ").filter(Boolean).map(Number);
  for (const line of $$("#chat li")) {
    const place = times.findIndex((time) => time < timeOf(line));
    const outside = place <= 0;
    const onAnotherPage = $(place ? "#log-older" : "#log-newer");
    if (outside && (onAnotherPage || timeOf(line) < Date.now() / 1000 - TONIGHT)) continue;
    const copy = line.cloneNode(true);
    if (place < 0) $("#log > ol:last-of-type").append(copy);
    else entries[place].before(copy);
    htmx.process(copy);
  }
  document.dispatchEvent(new CustomEvent("chatted"));
}
if ($("#log")) {
  afterPart("log", fillLog);
  afterPart("chat", fillLog);
  fillLog();
}

let heard = Math.max(0, ...$$("#chat li").map(timeOf));
afterPart("chat", () => {
  for (const line of $$("#chat li").filter((line) => timeOf(line) > heard).reverse()) {
    const words = $(".said", line).textContent.replace(/\s+/g, " ").trim();
    heard = timeOf(line);
    // A busy log would soon push a private message out of sight.
    if (line.matches("[data-received]")) toast(`In private ${words.slice(0, 200)}`.replace("to you", "from"));
    else speak(words);
  }
});

on("answered", ({ detail }) => detail.element === form && $("#log, #chat:not([hidden])").scrollTo(0, 0));

afterPart("chat-dialog", ({ part }) => {
  if (!part.firstElementChild) return box.close();
  if (!box.open) box.showModal();
  $("[data-close]", box).focus();
});
box.addEventListener("close", () => document.body.append($("#toast")));

// Each showing of a handout opens once in a browser. Storage may be forbidden, and then it is once a page.
const OPENED = `handout:${document.body.dataset.user}:${form.getAttribute("hx-post")}`;
let opened;
function followHandouts() {
  const { shown, url, at } = $("#on-show [data-shown]")?.dataset ?? {};
  const reading = $("[data-handout]", box)?.dataset.handout;
  if (reading && shown?.split(" ").includes(reading) === false) box.close();
  const typing = document.activeElement.matches("input:not([type]), [type=text], textarea") && document.activeElement.value;
  if (!at || at === opened || typing || document.hidden) return;
  opened = at;
  try {
    if (localStorage.getItem(OPENED) === at) return;
    localStorage.setItem(OPENED, at);
  } catch {}
  open(url);
}
afterPart("on-show", followHandouts);
for (const type of ["written", "focusout", "visibilitychange"]) on(type, followHandouts);
followHandouts();

if (location.hash === "#handouts") {
  history.replaceState(null, "", location.href.split("#")[0]);
  open($("#handouts").getAttribute("hx-get"));
}
