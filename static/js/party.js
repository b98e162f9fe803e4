// The ticks that say who rests or restocks. They outlive a redrawing of the list.
import { $, $$, afterPart, on } from "./page.js";

const ticks = () => $$("#members [name=who]");
const unticked = new Set();

function show() {
  for (const tick of ticks()) tick.checked = !unticked.has(tick.value);
  const ticked = ticks().filter((tick) => tick.checked).length;
  $("#everyone").checked = ticked === ticks().length;
  $("#everyone").indeterminate = ticked > 0 && ticked < ticks().length;
}

on("change", ({ target }) => {
  const changed = target.id === "everyone" ? ticks() : ticks().filter((tick) => tick === target);
  for (const tick of changed) {
    if (target.checked) unticked.delete(tick.value);
    else unticked.add(tick.value);
  }
  show();
});
afterPart("members", show);
afterPart("report", ({ part }) => {
  // The page may have opened with the result of first aid, which this press can have undone.
  for (const notice of $$("main > .notice")) notice.remove();
  // On a phone, Undo is far below the answer to it.
  part.scrollIntoView({ block: "nearest" });
});
