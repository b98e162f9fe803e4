// Single keys for the GM. A button declares its own with data-key.
import { $, $$, on } from "./page.js";
import { diceLine } from "./real_dice.js";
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
  // An empty line of dice keeps the focus from roll to roll, so it lets the other keys through.
  if (target.matches("select, textarea, input:not([type=checkbox], [type=radio], #handful:placeholder-shown)")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (diceLine()) {
    // The browser types the digit into whatever has the focus by then.
    if (/^\d$/.test(key)) return diceLine().focus();
    key = event.code?.match(/^Digit(\d)$/)?.[1] ?? key;
  }
  const button = buttonFor(key);
  if (!button && !Object.hasOwn(actions, key)) return;
  event.preventDefault();
  if (!button) actions[key]();
  else if (!event.repeat) pressButton(button);
});

