// Single keys for the GM. A button declares its own with data-key.
import { $, $$, on } from "./page.js";
import { cycleTarget } from "./targets.js";
import { pressButton } from "./writes.js";

const off = $("#keys-off");
off.checked = localStorage.keysOff === "true";
off.addEventListener("change", () => (localStorage.keysOff = off.checked));

const actions = {
  j: () => cycleTarget(1),
  k: () => cycleTarget(-1),
  t: () => ($("#f-target") ?? $("#roll [name=targets]"))?.focus(),
  m: () => $("#map-view").focus(),
};

function buttonFor(key) {
  const name = CSS.escape(key);
  return $$(`[data-key="${name}"], [data-also-key="${name}"]`).find((found) => getComputedStyle(found).visibility !== "hidden");
}

on("keydown", (event) => {
  const { target } = event;
  if (off.checked || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (target.matches("select, textarea, input:not([type=checkbox], [type=radio])")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const button = buttonFor(key);
  if (!button && !Object.hasOwn(actions, key)) return;
  event.preventDefault();
  if (!button) actions[key]();
  else if (!event.repeat) pressButton(button);
});

