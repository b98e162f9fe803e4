// Snapping. Points are in metres, and a line is [x1, y1, x2, y2].
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const endsOf = (line) => [line.slice(0, 2), line.slice(2)];

export function nearestOn([x1, y1, x2, y2], [x, y]) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = Math.min(Math.max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return [x1 + along * dx, y1 + along * dy];
}

// The item whose place is nearest to a point, if any is within reach.
export function nearest(items, point, reach, placeOf = (item) => item) {
  let found;
  for (const item of items) {
    const gap = distance(placeOf(item), point);
    if (gap <= reach) [found, reach] = [item, gap];
  }
  return found;
}

// Snaps first to an end and then to a line, so that walls leave no gaps; then to the grid, then to level or upright.
export function snapped(point, { reach, ends, lines, grid, from }) {
  const end = nearest(ends, point, reach);
  if (end) return end;
  let aim = nearest(grid, point, reach * 0.7);
  aim ??= point.map((value, axis) => (from && Math.abs(value - from[axis]) < reach / 2 ? from[axis] : value));
  const line = nearest(lines, point, reach * 0.7, (candidate) => nearestOn(candidate, point));
  return line ? nearestOn(line, aim) : aim;
}
