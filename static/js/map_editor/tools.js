// The editor's tools. Each may have `tap`, which is given a point in metres, and `drag`, which replaces panning.
import { between, corners, hexAt, outline } from "../hexes.js";
import { $, speak } from "../page.js";
import { mark, metresOf, pathOf, toMetres, toUnits } from "./canvas.js";
import { measured } from "./grid_form.js";
import { save, saved, unsent } from "./saving.js";
import { distance, endsOf, nearest, nearestOn, snapped } from "./snapping.js";

// `corners` are the points of the unfinished line, and `marked` is the line that sets the scale. `reach` is the
// snapping distance in pixels, larger for touch. `free` is set while Alt is held, to stop snapping.
export const hand = { corners: [], marked: null, reach: 12, free: false };

const reach = () => metresOf(hand.reach);
const hexUnder = (point) => hexAt(toUnits(point));
const inside = ([column, row]) => column >= 0 && row >= 0 && column < saved.grid.columns && row < saved.grid.rows;
const pieces = () => [...saved.doors, ...saved.walls.map((ends) => ({ ends }))];
const pieceAt = (point, among) => nearest(among, point, reach() * 0.7, ({ ends }) => nearestOn(ends, point));

function gridNear(point) {
  if (saved.square_m) return [point.map((value) => (Math.round((2 * value) / saved.square_m) * saved.square_m) / 2)];
  // On a picture, do not snap to hexes, which are unrelated to its walls.
  return +saved.grid.width_m ? [] : corners(hexUnder(point)).map(toMetres);
}

export function snap(point) {
  if (hand.free || !$("#map-snap").checked) return point;
  const waiting = unsent().flatMap((change) => [...(change.add_walls ?? []), ...(change.put_doors ?? []).map((door) => door.ends)]);
  const lines = [...pieces().map((piece) => piece.ends), ...waiting];
  const ends = [...lines.flatMap(endsOf), ...hand.corners];
  return snapped(point, { reach: reach(), ends, lines, grid: gridNear(point), from: hand.corners.at(-1) });
}

// Adds a corner, and returns the line that it completes. Clicking the last corner again ends the line.
function extend(point) {
  const corner = snap(point);
  const last = hand.corners.at(-1);
  if (last && distance(last, corner) < metresOf(3)) {
    hand.corners = [];
    return null;
  }
  hand.corners.push(corner);
  return last && [...last, ...corner];
}

function swing(point) {
  const door = pieceAt(point, saved.doors);
  if (!door) return;
  const latest = unsent().flatMap((change) => change.put_doors ?? []).findLast(({ id }) => id === door.id) ?? door;
  save({ put_doors: [{ ...door, open: !latest.open }] });
  speak(latest.open ? "The door starts closed." : "The door starts open.");
}

function sweep(start, visit, finish) {
  let last = start;
  const cancel = () => mark("sweep", "");
  visit(start);
  return {
    cancel,
    move(to) {
      between(last, to, Math.min(reach() / 2, saved.grid.hex_m / 5)).forEach(visit);
      last = to;
    },
    end() {
      cancel();
      finish();
    },
  };
}

function brush(start, terrain) {
  const names = new Set();
  let path = "";
  const stroke = sweep(start, (point) => {
    const hex = hexUnder(point);
    if (!inside(hex) || names.has(`${hex}`)) return;
    names.add(`${hex}`);
    path += outline(hex);
  }, () => names.size && save({ paint: Object.fromEntries([...names].map((name) => [name, terrain])) }));
  return {
    ...stroke,
    move(to) {
      stroke.move(to);
      mark("sweep", path);
    },
  };
}

function eraser(start) {
  const all = pieces();
  // A stroke that begins on painted ground clears hexes and spares the walls beside them.
  if (!pieceAt(start, all) && saved.painted.includes(`${hexUnder(start)}`)) return brush(start, null);
  const touched = new Set();
  return sweep(start, (point) => {
    const piece = pieceAt(point, all);
    if (!piece || touched.has(piece)) return;
    touched.add(piece);
    mark("sweep", pathOf([...touched].map(({ ends }) => ends)));
  }, () => touched.size && save({
    erase_walls: [...touched].filter(({ id }) => !id).map(({ ends }) => ends),
    erase_doors: [...touched].map(({ id }) => id).filter(Boolean),
  }));
}

export const TOOLS = {
  move: { hint: "Drag to pan, and scroll or pinch to zoom. Click a door to have it start open or closed.", tap: swing },
  wall: {
    hint: "Click from corner to corner. Click the last corner again to finish.",
    snaps: true,
    tap(point) {
      const line = extend(point);
      if (!line) return;
      save({ add_walls: [line] });
      if (distance(hand.corners[0], hand.corners.at(-1)) < 1e-3) hand.corners = [];
    },
  },
  door: {
    hint: "Click both sides of the doorway. A door drawn on a wall cuts its own opening.",
    snaps: true,
    tap(point) {
      const door = pieceAt(point, saved.doors);
      if (door && !hand.corners.length && !nearest(endsOf(door.ends), point, reach())) return swing(point);
      const ends = extend(point);
      if (!ends) return;
      save({ put_doors: [{ ends, open: false }] });
      hand.corners = [];
    },
  },
  solid: { hint: "Drag over hexes that nobody can enter or see through.", drag: (start) => brush(start, "wall") },
  erase: { hint: "Click or drag over walls, doors or solid hexes.", drag: eraser },
  scale: {
    hint: "Click both ends of something whose length you know.",
    snaps: true,
    tap(point) {
      const line = extend(point);
      if (!line) return;
      hand.corners = [];
      hand.marked = line;
      measured(distance(...endsOf(line)));
    },
  },
};
