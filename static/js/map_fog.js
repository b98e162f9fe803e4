// Draws an encounter's fog, darkness and smoke, and swaps the tiles of its picture.
import { ACROSS, centre, DOWN, named } from "./hexes.js";
import { draw, ground, view } from "./map_view.js";
import { $, $$, afterPart, onPart } from "./page.js";

// The old tiles stay underneath until the new ones have loaded, or the picture would blink at every step.
let old = [];
onPart("map-picture", () => (old = $$("#map-picture svg")));
afterPart("map-picture", async () => {
  const [fresh, replaced] = [$("#map-picture svg"), old.filter((layer) => !layer.isConnected).slice(-2)];
  if (fresh && $("#map-fog svg")) fresh.before(...replaced);
  draw();
  const addresses = fresh ? $$("image", fresh).map((image) => image.getAttribute("href")) : [];
  await Promise.allSettled(addresses.map((src) => Object.assign(new Image(), { src }).decode()));
  if (fresh?.isConnected) requestAnimationFrame(() => replaced.forEach((layer) => layer.remove()));
});

// The neighbour across each side, from the first corner on, for an even column and for an odd one.
const ACROSS_SIDES = [
  [[1, 0], [0, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]],
  [[1, 1], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, 0]],
];

const CORNERS = [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]];

// Computed from integers, so that hexes that share a corner give exactly the same string.
function cornerOf(column, row, corner) {
  const [across, down] = CORNERS[corner];
  return `${((2 + 3 * column + across) * ACROSS) / 3} ${(((2 * row + 1 + (column & 1) + down) * DOWN) / 2).toFixed(1)}`;
}

// A path around the hexes for which `holds` is true.
function border(holds, columns, rows) {
  const onward = new Map();
  for (let column = -1; column <= columns; column++) {
    for (let row = -1; row <= rows; row++) {
      if (!holds(column, row)) continue;
      ACROSS_SIDES[column & 1].forEach(([across, down], side) => {
        if (holds(column + across, row + down)) return;
        onward.set(cornerOf(column, row, side), cornerOf(column, row, (side + 1) % 6));
      });
    }
  }
  let path = "";
  for (let point of onward.keys()) {
    path += `M${point}`;
    while (onward.has(point)) {
      const next = onward.get(point);
      onward.delete(point);
      path += `L${next}`;
      point = next;
    }
  }
  return path;
}

// Edge hexes whose centres are off the picture are never seen. They take their neighbours' state, or the picture's edge
// would look jagged.
function nearestOnPicture(frame, columns, rows) {
  const [width, height] = [frame.width.baseVal.value, frame.height.baseVal.value];
  const within = (value, count) => Math.max(Math.min(value, count - 1), 0);
  return (column, row) => {
    let [across, down] = [within(column, columns), within(row, rows)];
    if (across && centre([across, down])[0] >= width) across--;
    if (down && centre([across, down])[1] >= height) down--;
    return across * rows + down;
  };
}

// Each path covers every hex except the runs in its data-beyond, or only those in its data-within.
// A run is written as "column,row,length".
function drawFog() {
  const [columns, rows] = [+ground()?.columns, +ground()?.rows];
  // A picture also fills the notches around the grid, so the fog gets an extra ring of hexes that copy their
  // neighbours.
  const ring = $("#map-ground .pictured") ? 1 : 0;
  // Classes, because the table's screen cannot count on :has().
  view.classList.toggle("with-picture", Boolean(ring));
  view.classList.toggle("with-fog", Boolean($("#map-fog .fog")));
  for (const path of $$("[data-beyond], [data-within]", view)) {
    const { beyond, within } = path.dataset;
    const listed = new Uint8Array(columns * rows);
    for (const [column, row, length] of (beyond ?? within).split(" ").filter(Boolean).map(named)) {
      listed.fill(1, column * rows + row, column * rows + row + length);
    }
    const drawn = (column, row) => Math.min(column, row) >= -ring && column < columns + ring && row < rows + ring;
    const nearest = nearestOnPicture(path.ownerSVGElement, columns, rows);
    const covered = (column, row) => drawn(column, row) && listed[nearest(column, row)] === (within === undefined ? 0 : 1);
    path.setAttribute("d", border(covered, columns, rows));
  }
  draw();
}
for (const part of ["map-fog", "map-light", "map-ground"]) afterPart(part, drawFog);
drawFog();
