// The tools that paint hexes, with a brush or by the rectangle, and the eraser.
import { between, centre, outline } from "../hexes.js";
import { distance, ground, inside, patchesAt } from "../map_ground.js";
import { hand, lineUnder, reach } from "./hand.js";
import { options, send } from "./palette.js";
import { sourceUnder, takenAway } from "./source_tools.js";
import { hexUnder, mark, pathOf, toUnits } from "./surface.js";

const spans = () => options().shape === "rectangle";
const gap = () => Math.min(reach() / 2, ground().metres / 5);

// The hexes whose centres a closed path goes round, by the even-odd rule.
function enclosed(points) {
  const corners = points.map(toUnits);
  const found = [];
  for (let column = 0; column < ground().columns; column++) {
    const [x] = centre([column, 0]);
    const crossings = corners.flatMap(([x1, y1], index) => {
      const [x2, y2] = corners.at(index - 1);
      return x1 <= x === x2 <= x ? [] : [y1 + ((x - x1) / (x2 - x1)) * (y2 - y1)];
    });
    for (let row = 0; crossings.length && row < ground().rows; row++) {
      const [, y] = centre([column, row]);
      if (crossings.filter((crossing) => crossing < y).length % 2) found.push([column, row]);
    }
  }
  return found;
}

// One too thin to hold any hex's centre takes the hexes that it lies on.
function rectangle(from, to) {
  const hexes = enclosed([from, [to[0], from[1]], to, [from[0], to[1]]]);
  const isThin = from.some((value, axis) => Math.abs(value - to[axis]) < ground().metres / 2);
  return hexes.length && !isThin ? hexes : [from, ...between(from, to, gap())].map(hexUnder).filter(inside);
}

function paint(kind, hexes) {
  const places = [...new Set(hexes.filter(inside).map(String))];
  if (places.length) send({ brush: { kind, places } });
}

function sweep(start, visit, show, finish) {
  let last = start;
  visit(start);
  return {
    cancel: () => ["sweep", "picked"].forEach((id) => mark(id, "")),
    move(to) {
      between(last, to, gap()).forEach(visit);
      last = to;
      show();
    },
    end() {
      this.cancel();
      finish();
    },
  };
}

function brush(kind, start) {
  const hexes = new Map();
  const visit = (point) => hexes.set(`${hexUnder(point)}`, hexUnder(point));
  const show = () => mark("sweep", [...hexes.values()].filter(inside).map(outline).join(""));
  return sweep(start, visit, show, () => paint(kind, [...hexes.values()]));
}

function eraseLines(start) {
  const touched = new Set();
  const ends = () => [...touched].filter(Boolean).map((line) => line.ends);
  const show = () => mark("picked", pathOf(ends()));
  return sweep(start, (point) => touched.add(lineUnder(point)), show, () => ends().length && send({ erase: ends() }));
}

function eraseSources(start) {
  const touched = new Map();
  const visit = (point) => {
    const source = sourceUnder(point);
    if (source) touched.set(JSON.stringify(source), takenAway(source));
  };
  return sweep(start, visit, () => {}, () => send({ sources: [...touched.values()], erase: [] }));
}

export function groundTool(kind, about) {
  const erases = kind === "erase";

  function stroke(start) {
    if (erases && sourceUnder(start)) return eraseSources(start);
    // An eraser that begins on painted ground clears hexes, and spares the lines beside them.
    return erases && (lineUnder(start) || !patchesAt(hexUnder(start)).length) ? eraseLines(start) : brush(kind, start);
  }

  function finishRectangle(to) {
    paint(kind, rectangle(hand.corners[0], to));
    hand.corners = [];
  }

  function tap(point) {
    if (!spans()) stroke(point).end();
    else if (hand.corners.length) finishRectangle(point);
    else hand.corners = [point];
  }

  function drag(start) {
    if (!spans()) return { ...stroke(start), draws: true };
    const before = hand.corners;
    return {
      move: () => (hand.corners = [start]),
      cancel: () => (hand.corners = before),
      end(to) {
        if (distance(start, to) >= reach()) return finishRectangle(to);
        this.cancel();
        tap(start);
      },
    };
  }

  function hint() {
    if (hand.corners.length) return "Now the opposite corner.";
    if (erases) return spans() ? "Drag a rectangle to clear its ground. Lines stay." : "Click or drag over lines, over lights, or over painted ground.";
    return `${about} ${spans() ? "Drag a rectangle, or click two corners." : "Click or drag over hexes."}`;
  }

  function preview(point) {
    const picked = point && erases && !spans() && lineUnder(point);
    const hexes = point && !picked ? rectangle(hand.corners[0] ?? point, point) : [];
    return { hint: hint(), picked, hexes, aim: point };
  }

  return { tap, drag, preview };
}
