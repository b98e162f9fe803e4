// Draws everyone's pings on the map. pointing.js sends them.
import { centre, named } from "./hexes.js";
import { ground, viewport } from "./map_view.js";
import { $, $$, afterPart, on } from "./page.js";

const LASTS = 4000;

// The time of the newest ping so far. It is null while the page catches up, since those pings may be hours old.
let newest = null;
const timeOf = (ping) => +ping.dataset.at;
on("visibilitychange", () => (newest = null));
export function expectPings() {
  if (newest === null) newest = Math.max(0, ...$$("#pings i").map(timeOf));
}
// After the part's own listener, which is called in a microtask.
on("streamed", () => queueMicrotask(expectPings));

function show(ping) {
  const [x, y] = centre(named(ping.dataset.pinged));
  if ("gathers" in ping.dataset) {
    viewport.show({ x, y, scale: viewport.look.scale });
    document.dispatchEvent(new CustomEvent("gathered"));
  }
  const mark = $("#ping-pattern").cloneNode(true);
  mark.removeAttribute("id");
  mark.setAttribute("transform", `translate(${x} ${y})`);
  $("text", mark).textContent = ping.textContent;
  $("#map-pings").append(mark);
  setTimeout(() => mark.remove(), LASTS);
  $("#spoken")?.replaceChildren(`${ping.textContent} pings hex ${ping.dataset.pinged.replace(",", ", ")}.`);
}

afterPart("pings", () => {
  if (newest === null || !ground()) return;
  for (const ping of $$("#pings i").filter((ping) => timeOf(ping) > newest)) {
    newest = timeOf(ping);
    show(ping);
  }
});
