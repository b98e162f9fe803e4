// Reads what is drawn on a map from its ground layer. Points are in SVG units, but the ends of lines are in metres.
import { centre, DOWN } from "./hexes.js";
import { $, $$ } from "./page.js";

export const ground = () => $("#map-ground svg")?.dataset;
export const inside = ([column, row]) => column >= 0 && row >= 0 && column < ground().columns && row < ground().rows;
export const kindInWords = (kind) => kind.replace("_", " ");

export function nearestOn([x1, y1, x2, y2], [x, y]) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = Math.min(Math.max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return [x1 + along * dx, y1 + along * dy];
}

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// The item whose place is nearest to a point, if any is within reach.
export function nearest(items, point, reach, placeOf = (item) => item) {
  let found;
  for (const item of items) {
    const gap = distance(placeOf(item), point);
    if (gap <= reach) [found, reach] = [item, gap];
  }
  return found;
}

export const nearestLine = (lines, point, reach) => nearest(lines, point, reach, ({ ends }) => nearestOn(ends, point));

function linesIn(group) {
  const { kind, door, height = "", armour = "" } = group.dataset;
  const open = group.classList.contains("open");
  return group.firstElementChild.getAttribute("d").split("M").flatMap((run) => {
    const points = run.split("L").map((point) => point.split(" ").map(Number));
    return points.slice(1).map((point, index) => ({ ends: [...points[index], ...point], kind, door, height, armour, open }));
  });
}

let read = { layer: null, lines: [] };
// Each is { ends, kind, door, height, armour, open }. `door` is a door's id, which only a GM has.
export function groundLines() {
  const layer = $("#map-ground .lines");
  if (layer !== read.layer) read = { layer, lines: layer ? [...layer.children].flatMap(linesIn) : [] };
  return read.lines;
}

export function lineAt(at, reach, among = groundLines()) {
  const metres = ground().metres / DOWN;
  return nearestLine(among, at.map((value) => value * metres), reach * metres);
}

export function lineInWords({ kind, height, armour, open }) {
  return [`${open ? "open " : ""}${kindInWords(kind)}`, height && `${height} m high`, armour && `armour ${armour}`].filter(Boolean).join(", ");
}

// The outlines of the painted ground that a hex is part of. Each has `data-says`, and its parent `data-kind`.
export function patchesAt(hex) {
  const point = new DOMPoint(...centre(hex));
  return $$("#map-ground [data-says]").filter((patch) => patch.isPointInFill(point));
}

export const paintInWords = (hex) => patchesAt(hex).map((patch) => patch.dataset.says).join(", ");
