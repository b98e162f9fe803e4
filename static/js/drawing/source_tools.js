// The tools that place a light or a cloud of smoke, or give one another radius.
import { centre } from "../hexes.js";
import { inside, nearest } from "../map_ground.js";
import { $$ } from "../page.js";
import { reach } from "./hand.js";
import { send } from "./palette.js";
import { hexUnder, toMetres } from "./surface.js";

function sourceIn({ dataset }) {
  const [x, y, radius] = dataset.metres.split(" ").map(Number);
  return { kind: dataset.kind, x, y, radius };
}

export const sourceUnder = (point) => nearest($$("#map-light [data-metres]").map(sourceIn), point, reach(), ({ x, y }) => [x, y]);
export const sourceInWords = ({ kind, radius }) => `${kind}, radius ${radius} m`;
export const takenAway = ({ kind, x, y }) => ({ kind, x, y, radius_m: 0 });

export function sourceTool(kind, about) {
  function aimedAt(point) {
    const there = sourceUnder(point);
    return there?.kind === kind ? [there.x, there.y] : toMetres(centre(hexUnder(point)));
  }

  function tap(point) {
    const [x, y] = aimedAt(point);
    if (inside(hexUnder([x, y]))) send({ sources: [{ kind, x, y }] });
  }

  const preview = (point) => ({ hint: `${about} Click to place it, or click one to change its radius.`, aim: point && aimedAt(point) });
  return { tap, preview };
}
