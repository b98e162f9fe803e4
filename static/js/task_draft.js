// Keeps a player's half-typed task through redraws and reloads, until it has been sent.
import { draftsAt, keep } from "./kept.js";
import { $, $$, on, onPart } from "./page.js";

// The values of the form's boxes, by id.
let typed = draftsAt(location.pathname).task?.typed ?? {};
let caret = null;

export const hasTask = () => Boolean(typed["p-label"]);

function remember(values) {
  typed = values;
  keep("task", hasTask() ? { typed } : undefined);
}

on("input", ({ target }) => target.closest("#p-task") && remember({ ...typed, [target.id]: target.value }));

on("answered", ({ detail: { element, values, accepted } }) => {
  if (!accepted || element.id !== "p-task" || values.get("label") !== typed["p-label"]) return;
  remember({});
  $("#p-task")?.reset();
});

onPart("play", () => {
  const box = document.activeElement;
  caret = box.matches("#p-task input") ? { id: box.id, range: [box.selectionStart, box.selectionEnd] } : null;
});

// Call this once the form is visible, since a hidden input cannot take the focus.
export function putTaskBack() {
  for (const box of $$("#p-task :is(input, select)")) {
    const offered = !box.options || [...box.options].some(({ value }) => value === typed[box.id]);
    if (box.id in typed && offered) box.value = typed[box.id];
  }
  const focused = document.getElementById(caret?.id);
  focused?.focus({ preventScroll: true });
  focused?.setSelectionRange(...caret.range);
}
