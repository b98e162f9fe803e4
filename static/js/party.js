// The checkboxes for who rests or restocks. Their state survives a redraw of the list.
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
  // The page may have opened with a notice about first aid, which this action may have undone.
  for (const notice of $$("main > .notice")) notice.remove();
  // On a phone, the report is far above the Undo button.
  part.scrollIntoView({ block: "nearest" });
});
