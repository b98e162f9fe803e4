// The map that is drawn on. The editor and a fight each fill in `surface`:
//   viewport
//   unit()       SVG units to a metre
//   lines()      as `groundLines`
//   save(stroke) resolves to whether the server took it
//   unsent()     the strokes that are on their way
//   swing(door)  opens or closes a door, given as a line
//   blocked()    optional: why nothing can be drawn just now
import { hexAt } from "../hexes.js";
import { $ } from "../page.js";

export const surface = { blocked: () => "" };

export const toUnits = (point) => point.map((value) => value * surface.unit());
export const toMetres = (point) => point.map((value) => value / surface.unit());
export const metresOf = (pixels) => (pixels * surface.viewport.look.scale) / surface.unit();
export const hexUnder = (point) => hexAt(toUnits(point));
export const pathOf = (lines) => lines.map((line) => `M${toUnits(line).join(" ")}`).join("");

// Sets a path of maps/hand.html.
export function mark(id, path) {
  $(`#map-${id}`).setAttribute("d", path);
}
