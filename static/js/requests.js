// The GM's tray of players' requests: draws their paths, and hides a card while the roll form edits it.
import { $, $$, afterPart, on, writing } from "./page.js";

const cards = () => $$("#requests .request");
const edited = () => $("#roll [name=request]")?.value;

function show() {
  for (const card of cards()) card.hidden = card.dataset.request === edited();
  $("#route-asked").setAttribute("d", cards().map(({ dataset }) => dataset.line).join(" "));
}
afterPart("requests", show);
afterPart("action", show);
show();

// If the request being edited is withdrawn or lapses, the server answers with a fresh form and says why.
function closeIfGone() {
  const key = edited();
  if (!key || writing() || cards().some(({ dataset }) => dataset.request === key)) return;
  htmx.ajax("GET", `form/?keep=1&${new URLSearchParams(new FormData($("#roll")))}`, { source: "#requests" });
}
on("streamed", closeIfGone);
on("written", closeIfGone);
