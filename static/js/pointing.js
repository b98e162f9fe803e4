// A long press or the full stop key pings the map, and the Measure button loads the ruler.
import { hexAt } from "./hexes.js";
import { cursor, inside, view, viewport } from "./map_view.js";
import { $, csrfToken, toast } from "./page.js";
import { expectPings } from "./pings.js";
import { tokenUnder } from "./token_layout.js";

const OFFERED = 8000;
const gather = $("#gather");
let pinged, withdrawing;

// Not through the queue of writes: a ping changes no fight, and one that is late is worthless.
async function ping(hex, gathers) {
  const body = new URLSearchParams({ column: hex[0], row: hex[1], ...(gathers && { gathers }) });
  const request = { method: "POST", body, headers: { "X-CSRFToken": csrfToken() }, redirect: "manual" };
  const reply = await fetch("ping/", request).catch(() => null);
  if (![200, 422].includes(reply?.status)) return toast("The ping did not reach the server.");
  expectPings();
  htmx.swap(document.body, await reply.text(), { swapStyle: "none", settleDelay: 0 });
  if (!gather) return;
  pinged = hex;
  gather.hidden = gathers || !reply.ok;
  clearTimeout(withdrawing);
  withdrawing = setTimeout(() => (gather.hidden = true), OFFERED);
}
gather?.addEventListener("click", () => ping(pinged, true));

// With a brush or a pen, a pause is part of the work, and a ping would show the players where the GM is drawing.
const drawing = () => $("#map [name=tool]:checked:not([value=move], [value=select])");

viewport.gestures.hold = (at, event) => {
  const hex = tokenUnder(at)?.dataset.hex.split(",").map(Number) ?? hexAt(at);
  if (!inside(hex) || drawing()) return false;
  ping(hex, Boolean(gather) && event.shiftKey);
  return true;
};
// A phone opens a menu on a long press.
view.addEventListener("contextmenu", (event) => event.pointerType === "touch" && event.preventDefault());

view.addEventListener("keydown", (event) => {
  if (event.key !== "." || !cursor || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) ping(cursor, false);
});

$("#measure").addEventListener("click", async () => (await import("./ruler.js")).toggleRuler());
