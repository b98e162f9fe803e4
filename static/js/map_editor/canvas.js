// Draws the editor's map: the server's layers, and over them the unsaved strokes, whose coordinates are in metres.
import { DOWN, extent, named, outline } from "../hexes.js";
import { $ } from "../page.js";
import { Viewport } from "../viewport.js";
import { saved, unsent } from "./saving.js";

// The saved map, or a preview of it under another scale or grid.
let shown = saved;
let cursor = null;

export const view = $("#map-view");
export const viewport = new Viewport(view, {
  closest: 0.03,
  focus: () => cursor && toUnits(cursor),
  // A picture stays where it is while grids are tried over it.
  extent() {
    const { columns, rows, hex_m, width_m, height_m } = shown.grid;
    return shown.picture ? [width_m, height_m].map((side) => (side * DOWN) / hex_m) : extent(columns, rows);
  },
});

const pictureUnits = ({ grid }) => (grid.width_m * DOWN) / grid.hex_m;
// SVG units per metre of the saved map, even while a preview is shown.
const unit = () => pictureUnits(shown) / saved.grid.width_m || DOWN / saved.grid.hex_m;
export const toUnits = (point) => point.map((value) => value * unit());
export const toMetres = (point) => point.map((value) => value / unit());
export const metresOf = (pixels) => (pixels * viewport.look.scale) / unit();
export const pathOf = (lines) => lines.map((line) => `M${toUnits(line).join(" ")}`).join("");

export function mark(id, path) {
  $(`#map-${id}`).setAttribute("d", path);
}

export function showCursor(point) {
  cursor = point;
  mark("pen", point ? pathOf([[...point, ...point]]) : "");
}

let drawn = {};
export function show(map) {
  const growth = pictureUnits(map) / pictureUnits(shown) || 1;
  shown = map;
  // A picture that is put back unchanged would flicker.
  for (const layer of ["picture", "ground"]) {
    if (drawn[layer] !== map[layer]) $(`#map-${layer}`).innerHTML = map[layer];
  }
  drawn = map;
  viewport.stretch(growth);

  const changes = unsent();
  const doors = changes.flatMap((change) => change.put_doors ?? []).map((door) => door.ends);
  mark("unsent", pathOf([...changes.flatMap((change) => change.add_walls ?? []), ...doors]));
  mark("stroke", changes.flatMap((change) => Object.keys(change.paint ?? {})).map((name) => outline(named(name))).join(""));
  document.dispatchEvent(new Event("map:shown"));
}
