// Hexes to and from SVG units, as combat/web/board/hexmap.py draws them. The rules' geometry is on the server.
const RADIUS = 20;
export const ACROSS = 1.5 * RADIUS;
export const DOWN = Math.sqrt(3) * RADIUS;

export const named = (name) => name.split(",").map(Number);
export const centre = ([column, row]) => [RADIUS + column * ACROSS, (row + (1 + (column & 1)) / 2) * DOWN];
export const outline = (hex) => `M${centre(hex).join(" ")}m-20 0l10-17.32h20l10 17.32-10 17.32h-20z`;
export const extent = (columns, rows) => [columns * ACROSS + RADIUS / 2, (rows + 0.5) * DOWN];

export function hexAt([x, y]) {
  const left = Math.floor((x - RADIUS) / ACROSS);
  const candidates = [left, left + 1].map((column) => [column, Math.floor(y / DOWN - (column & 1) / 2)]);
  const [first, second] = candidates.map((hex) => Math.hypot(centre(hex)[0] - x, centre(hex)[1] - y));
  return candidates[first <= second ? 0 : 1];
}

// Points along a line, at most `gap` apart, to fill in what a fast drag skips between two pointer events.
export function between(from, to, gap) {
  const steps = Math.max(1, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / gap));
  return Array.from({ length: steps }, (_, step) => from.map((start, axis) => start + ((to[axis] - start) * (step + 1)) / steps));
}

export function corners(hex) {
  const [x, y] = centre(hex);
  return [0, 1, 2, 3, 4, 5].map((turn) => [x + RADIUS * Math.cos((turn * Math.PI) / 3), y + RADIUS * Math.sin((turn * Math.PI) / 3)]);
}
