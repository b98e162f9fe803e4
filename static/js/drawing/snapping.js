// Snapping. Points are in metres, and a line is [x1, y1, x2, y2].
import { nearest, nearestOn } from "../map_ground.js";

export const endsOf = (line) => [line.slice(0, 2), line.slice(2)];

// Snaps first to an end and then to a line, so that walls leave no gaps; then to the grid, then to level or upright.
export function snapped(point, { reach, ends, lines, grid, from }) {
  const end = nearest(ends, point, reach);
  if (end) return end;
  let aim = nearest(grid, point, reach * 0.7);
  aim ??= point.map((value, axis) => (from && Math.abs(value - from[axis]) < reach / 2 ? from[axis] : value));
  const line = nearest(lines, point, reach * 0.7, (candidate) => nearestOn(candidate, point));
  return line ? nearestOn(line, aim) : aim;
}
