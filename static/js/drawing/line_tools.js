// The tools that draw a line, or change one into their own kind.
import { distance, kindInWords } from "../map_ground.js";
import { extend, hand, lineUnder, reach, snap } from "./hand.js";
import { options, send } from "./palette.js";
import { endsOf } from "./snapping.js";
import { surface } from "./surface.js";

// With a door or a window in hand, a click on a wall longer than this begins an opening in it.
const WIDEST_OPENING_M = 4;

const isOpening = (kind) => kind === "window" || kind.endsWith("door");
const named = (kind) => (kind === "bars" ? kind : `a ${kindInWords(kind)}`);

// The line that a click would change. Near its ends, a click begins a new line instead.
function picked(kind, point) {
  const line = !hand.corners.length && !hand.free && lineUnder(point);
  if (!line) return null;
  const length = distance(...endsOf(line.ends));
  if (endsOf(line.ends).some((end) => distance(end, point) < Math.min(reach(), length / 4))) return null;
  if (isOpening(kind) && !isOpening(line.kind) && length > WIDEST_OPENING_M) return null;
  const isSame = line.kind === kind && line.height === options().height && line.armour === options().armour;
  return isSame && kind !== "door" ? null : line;
}

function hint(kind, line) {
  if (line?.kind === "door" && kind === "door") return `Click to ${line.open ? "close" : "open"} this door.`;
  if (line) return `Click to change this into ${named(kind)}, or drag along it to change a part.`;
  if (isOpening(kind)) return hand.corners.length ? "Click its other side." : "Click both sides, or drag. In a wall, it cuts its own opening.";
  return hand.corners.length ? "Click the next corner, or the last one again to finish." : "Click from corner to corner, or click a line to change it.";
}

export function lineTool(kind) {
  function tap(point) {
    const line = picked(kind, point);
    if (line?.kind === "door" && kind === "door") return surface.swing(line);
    if (line) return send({ draw: [{ ends: line.ends, kind }] });
    const ends = extend(point);
    if (!ends) return;
    send({ draw: [{ ends, kind }] });
    if (isOpening(kind) || distance(hand.corners[0], hand.corners.at(-1)) < 1e-3) hand.corners = [];
  }

  function drag(start) {
    // Between the corners of a wall, a drag pans.
    if (hand.corners.length) return null;
    const from = snap(start);
    return {
      move: () => (hand.corners = [from]),
      cancel: () => (hand.corners = []),
      end(to) {
        // A hand that slips while clicking draws no stub.
        const isClick = distance(start, to) < reach();
        const ends = !isClick && extend(to);
        hand.corners = [];
        if (isClick) tap(start);
        else if (ends) send({ draw: [{ ends, kind }] });
      },
    };
  }

  function preview(point) {
    const line = point && picked(kind, point);
    return { hint: hint(kind, line), picked: line, aim: point && !line ? snap(point) : point, isLine: true };
  }

  return { tap, drag, preview };
}
