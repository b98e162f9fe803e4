// Next, Undo and Redo are often pressed several times, faster than the replies come. Each press waits its turn.
import { on, writing } from "./page.js";

const STEPS = "#next, #undo, #redo";
let waiting = [];

export function press(button) {
  // Redo is disabled until the Undo before it has been answered.
  if (writing() && button.matches(STEPS)) waiting.push(button.id);
  else button.click();
}

on("click", (event) => {
  const button = event.target.closest(STEPS);
  // A double click on Next is one slip of the finger; on Undo it is two steps back.
  const slip = event.detail > 1 && !button?.hasAttribute("data-repeats");
  if (!button || slip || !writing()) return;
  event.stopPropagation();
  waiting.push(button.id);
}, true);

let refused = false;
on("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.verb === "post") refused = detail.xhr.status !== 200;
});

on("written", () => {
  // A press that cannot be carried out now is dropped, with those behind it: kept, it would act on some later state.
  const button = document.getElementById(waiting.shift());
  if (button && !button.disabled && !refused) button.click();
  else waiting = [];
});
