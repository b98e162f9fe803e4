// Measures between two hexes. It counts hexes and asks the server nothing, so it cannot tell of what fog hides.
import { centre, hexAt } from "./hexes.js";
import { cursor, ground, inside, status, view, viewport } from "./map_view.js";
import { $, afterPart, on } from "./page.js";

const ruler = $("#ruler");
// The first end, while the second is still to be chosen.
let from = null;

// As `distance` in combat/geometry/hexes.py.
function distance([column, row], [endColumn, endRow]) {
  const across = endColumn - column;
  const down = endRow - (endColumn >> 1) - row + (column >> 1);
  return Math.max(Math.abs(across), Math.abs(down), Math.abs(across + down));
}

function draw(start, end) {
  if (!inside(start) || !inside(end)) return;
  const hexes = distance(start, end);
  const length = `${+(hexes * ground().metres).toFixed(3)} m`;
  for (const line of ruler.querySelectorAll("path")) line.setAttribute("d", `M${centre(start)}L${centre(end)}`);
  $(".label", ruler).setAttribute("transform", `translate(${centre(end)})`);
  $("text", ruler).textContent = hexes ? length : "";
  ruler.removeAttribute("hidden");
  status(hexes ? `${length}, or ${hexes} ${hexes > 1 ? "hexes" : "hex"}` : "Choose the other end.");
}

function choose(hex) {
  if (!inside(hex)) return;
  draw(from ?? hex, hex);
  from = from ? null : hex;
}

const gestures = {
  begin(at) {
    const start = hexAt(at);
    return { move: (to) => draw(start, hexAt(to)), end: () => (from = null), cancel() {} };
  },
  tap: (at) => choose(hexAt(at)),
  hover: (at) => from && draw(from, hexAt(at)),
};

let usual = null;

export function toggleRuler() {
  const starting = !usual;
  [viewport.gestures, usual] = starting ? [{ ...viewport.gestures, ...gestures }, viewport.gestures] : [usual, null];
  from = null;
  ruler.setAttribute("hidden", "");
  $("#measure").setAttribute("aria-pressed", starting);
  view.classList.toggle("measuring", starting);
  if (starting) view.focus({ preventScroll: true });
  if (ground()) status(starting && "Drag, or choose two hexes, to measure.");
}

// Captured, so that Enter does not also pick up a figure.
on("keydown", (event) => {
  if (!usual || event.target !== view) return;
  if (event.key === "Escape") toggleRuler();
  else if (cursor && (event.key === "Enter" || event.key === " ")) choose(cursor);
  else return;
  event.preventDefault();
  event.stopPropagation();
}, true);
view.addEventListener("keydown", ({ key }) => from && key.startsWith("Arrow") && draw(from, cursor));

// Another tool ends the measuring, and so does a map that is put away.
on("click", ({ target }) => usual && target.closest("#map [name=tool], #map-draw, #map-tray button") && toggleRuler(), true);
afterPart("map-ground", () => usual && !ground() && toggleRuler());
