// Shows the editor's map, and lays it under the pen.
import { showUnsent } from "../drawing/palette.js";
import { penAt, takeUpPen } from "../drawing/pen.js";
import { DOWN, extent } from "../hexes.js";
import { groundLines } from "../map_ground.js";
import { $, speak } from "../page.js";
import { Viewport } from "../viewport.js";
import { save, saved, unsent } from "./saving.js";

// The saved map, or a preview of it under another scale or grid.
let shown = saved;
let savedLines = [];

export const view = $("#map-view");
const viewport = new Viewport(view, {
  closest: 0.03,
  focus: penAt,
  // On a wide screen, the toolbar and the hint float over the map.
  margin: matchMedia("(min-width: 700px)").matches ? 36 : 0,
  // A picture stays where it is while grids are tried over it.
  extent() {
    const { columns, rows, hex_m, width_m, height_m } = shown.grid;
    return shown.picture ? [width_m, height_m].map((side) => (side * DOWN) / hex_m) : extent(columns, rows);
  },
  drawn: () => view.style.setProperty("--scale", viewport.look.scale),
});

const pictureUnits = ({ grid }) => (grid.width_m * DOWN) / grid.hex_m;

function swing({ ends, kind, open }) {
  if (kind !== "door") return;
  const latest = unsent().flatMap((change) => change.draw ?? []).findLast((line) => `${line.ends}` === `${ends}`) ?? { open };
  save({ draw: [{ ends, kind, open: !latest.open }] });
  speak(latest.open ? "The door starts closed." : "The door starts open.");
}

takeUpPen({
  viewport,
  // Metres are those of the saved map, even while a preview is shown.
  unit: () => pictureUnits(shown) / saved.grid.width_m || DOWN / saved.grid.hex_m,
  lines: () => savedLines,
  save,
  unsent,
  swing,
  blocked: () => ($("#map-apply").hidden ? "" : "Apply or cancel the new scale and grid first."),
});

let drawn = {};
export function show(map) {
  const growth = pictureUnits(map) / pictureUnits(shown) || 1;
  shown = map;
  // A picture that is put back unchanged would flicker.
  for (const layer of ["picture", "ground", "light"]) {
    if (drawn[layer] !== map[layer]) $(`#map-${layer}`).innerHTML = map[layer];
  }
  drawn = map;
  if (map === saved) savedLines = groundLines();
  viewport.stretch(growth);
  showUnsent();
  document.dispatchEvent(new Event("map:shown"));
}
