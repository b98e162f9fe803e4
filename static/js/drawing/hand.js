// What the pen holds between clicks, and where a click lands. Points are in metres.
import { corners } from "../hexes.js";
import { distance, ground, nearestLine } from "../map_ground.js";
import { $, toast } from "../page.js";
import { endsOf, snapped } from "./snapping.js";
import { hexUnder, metresOf, surface, toMetres } from "./surface.js";

// `corners` are the points of the unfinished line or rectangle. `reach` is the snapping distance in pixels, larger for
// touch. `free` is set while Alt is held, to stop snapping.
export const hand = { corners: [], reach: 12, free: false };

export const reach = () => metresOf(hand.reach);
export const lineUnder = (point, among = surface.lines()) => nearestLine(among, point, reach() * 0.7);

function gridNear(point) {
  const { square } = ground();
  if (square) return [point.map((value) => (Math.round((2 * value) / square) * square) / 2)];
  // On a picture, do not snap to hexes, which are unrelated to its walls.
  return square === undefined ? corners(hexUnder(point)).map(toMetres) : [];
}

export function snap(point) {
  if (hand.free || !$("#map-snap").checked) return point;
  const waiting = surface.unsent().flatMap((stroke) => stroke.draw ?? []);
  const lines = [...surface.lines(), ...waiting].map((line) => line.ends);
  const ends = [...lines.flatMap(endsOf), ...hand.corners];
  return snapped(point, { reach: reach(), ends, lines, grid: gridNear(point), from: hand.corners.at(-1) });
}

// Adds a corner, and returns the line that it completes. Clicking the last corner again ends the line.
export function extend(point) {
  const corner = snap(point);
  const last = hand.corners.at(-1);
  if (last && distance(last, corner) < metresOf(3)) {
    if (hand.corners.length === 1) toast("A line needs some length, and both ends of this one are in the same place.");
    hand.corners = [];
    return null;
  }
  hand.corners.push(corner);
  return last && [...last, ...corner];
}
