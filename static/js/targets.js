// Sets the roll form's target from outside the form: from the tracker, the map or a key.
import { $, $$, speak } from "./page.js";

function changed(control) {
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

export function pickTarget(number) {
  const list = $("#f-target");
  const tick = $(`#roll [name=targets][value="${number}"]`);
  if (list && $(`[value="${number}"]`, list)) {
    list.value = number;
    changed(list);
  } else if (tick) {
    tick.checked = !tick.checked;
    changed(tick);
  }
}

export function cycleTarget(step) {
  const options = $$("#f-target option").filter(({ value }) => value);
  if (!options.length) return;
  const option = options.at((options.findIndex(({ selected }) => selected) + step) % options.length);
  pickTarget(option.value);
  speak(`Target: ${option.text}`);
}

export function markTargets() {
  const ticks = $$("#roll [name=targets]");
  const chosen = ticks.length ? ticks.filter(({ checked }) => checked).map(({ value }) => value) : [$("#f-target")?.value];
  for (const name of $$("[data-target]")) name.setAttribute("aria-pressed", chosen.includes(name.dataset.target));
  for (const token of $$(".token[data-figure]")) token.classList.toggle("targeted", chosen.includes(token.dataset.figure));
}
