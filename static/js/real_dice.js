// My dice: a mode that stays on, in which the GM types a handful of real dice for each roll.
import { $, afterPart, on, onPart, writing } from "./page.js";

const STORED = "gmTypesDice";
const isOn = () => document.body.classList.contains("real-dice");
// The roll form's line, if it is in view.
export const diceLine = () => ($("#handful")?.offsetParent ? $("#handful") : null);
const readLine = () => diceLine() && htmx.trigger("#handful-legend", "read");

function show() {
  $("#my-dice")?.setAttribute("aria-pressed", isOn());
  readLine();
}

// Storage may be forbidden, and the mode then lasts as long as the page.
try {
  document.body.classList.toggle("real-dice", localStorage[STORED] === "true");
} catch {}

on("click", ({ target }) => {
  if (target.id !== "my-dice") return;
  const switchedOn = document.body.classList.toggle("real-dice");
  try {
    localStorage[STORED] = switchedOn;
  } catch {}
  // Dice that can no longer be seen must not be used.
  if (!switchedOn && $("#handful")) $("#handful").value = "";
  show();
  diceLine()?.focus();
});

for (const part of ["action", "buttons"]) afterPart(part, show);
on("DOMContentLoaded", show);
// The line keeps the focus from roll to roll, so that a tablet's keyboard stays open.
let hadFocus;
onPart("action", () => (hadFocus = document.activeElement.id === "handful"));
afterPart("action", () => hadFocus && diceLine()?.focus({ preventScroll: true }));
on("input", ({ target }) => {
  if (target.matches(".handful")) target.removeAttribute("aria-invalid");
  if (target.closest("#roll")) readLine();
});

// The server then asks for the dice of any roll that a press leads to.
let mayAsk = false;
on("sending", ({ detail: { verb, values } }) => {
  if (verb === "post" && isOn() && !values.has("throw")) values.set("throw", "typed");
  mayAsk = values.has("throw") || values.get("mode") === "dice";
});

// Keeps the dice that are typed while a reply is on its way, since the reply replaces the line.
let ahead = [];
on("keydown", (event) => {
  const { target, key } = event;
  const isElsewhere = target.matches("dialog :not(#drawn-dice *), :is(input, textarea, select):not(.dice *, #drawn-dice *)");
  const isDice = /^\d$/.test(key) || (/^([ .,]|Enter|Backspace)$/.test(key) && (ahead.length || target.matches("input")));
  if (!writing() || !mayAsk || !isDice || isElsewhere) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (key === "Backspace") ahead.pop();
  else ahead.push(key === "Enter" ? "\n" : key);
}, true);

// Enter is passed on only to dice that were asked for. A fresh form waits, since the GM has yet to see its target.
on("written", () => {
  const [typed, ...later] = ahead.join("").trimStart().split("\n");
  const line = $("dialog[open]") ? $("dialog[open] .handful") : diceLine();
  ahead = [];
  if (!typed || !line || $("[aria-invalid=true]", line.form)) return;
  line.focus();
  line.value += typed;
  line.dispatchEvent(new Event("input", { bubbles: true }));
  if (!later.length || !line.matches("[data-asked]")) return;
  ahead = [...later.join("\n")];
  $("#use-dice, [value=typed]", line.form).click();
});
