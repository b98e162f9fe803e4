// A click on a door opens or closes it.
import { centre, DOWN } from "../hexes.js";
import { ground, tokenAt, viewport } from "../map_view.js";
import { $, $$ } from "../page.js";
import { aimsAtHexes } from "./aiming.js";
import { carrying } from "./tokens.js";
import { addTool, send } from "./tools.js";

const TOKEN_RADIUS = 14;
const REACH_PIXELS = 14;

function distanceTo(door, [x, y]) {
  const [x1, y1, x2, y2] = $(".leaf", door).getAttribute("d").slice(1).split(/[L ]/).map(Number);
  const [across, down] = [x2 - x1, y2 - y1];
  const along = Math.min(Math.max(((x - x1) * across + (y - y1) * down) / (across ** 2 + down ** 2 || 1), 0), 1);
  return Math.hypot(x1 + along * across - x, y1 + along * down - y);
}

function thinDoorAt(at, reach) {
  const near = $$("#map-ground [data-door]").filter((door) => distanceTo(door, at) <= reach);
  return near.sort((one, other) => distanceTo(one, at) - distanceTo(other, at))[0]?.dataset.door;
}

addTool("move", {
  tap({ hex, at, event, token }) {
    const [x, y] = centre(hex);
    if (carrying() || token?.matches(".rider") || (tokenAt(hex) && Math.hypot(at[0] - x, at[1] - y) < TOKEN_RADIUS)) return null;
    // While aiming, a click on a doorway aims at it instead.
    if (aimsAtHexes()) return null;
    if (!tokenAt(hex) && ground().doors.split(" ").includes(`${hex}`)) return send("door", { place: `${hex}` });
    // The keyboard's cursor is always at a hex's centre, so it needs a longer reach.
    const door = thinDoorAt(at, event instanceof KeyboardEvent ? DOWN * 0.6 : REACH_PIXELS * viewport.look.scale);
    return door && send("thin_door", { door });
  },
});
