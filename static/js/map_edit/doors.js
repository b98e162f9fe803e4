// A click on a door opens or closes it, even a locked or a secret one.
import { centre, DOWN } from "../hexes.js";
import { groundLines, lineAt, patchesAt } from "../map_ground.js";
import { tokenAt, viewport } from "../map_view.js";
import { aimsAtHexes } from "./aiming.js";
import { carrying } from "./tokens.js";
import { addTool, send } from "./tools.js";

const TOKEN_RADIUS = 14;
const REACH_PIXELS = 14;

const isPaintedDoor = (hex) => patchesAt(hex).some((patch) => patch.parentElement.dataset.kind.endsWith("door"));

addTool("move", {
  tap({ hex, at, event, token }) {
    const [x, y] = centre(hex);
    if (carrying() || token?.matches(".rider") || (tokenAt(hex) && Math.hypot(at[0] - x, at[1] - y) < TOKEN_RADIUS)) return null;
    // While aiming, a click on a doorway aims at it instead.
    if (aimsAtHexes()) return null;
    if (!tokenAt(hex) && isPaintedDoor(hex)) return send("door", { place: `${hex}` });
    // The keyboard's cursor is always at a hex's centre, so it needs a longer reach.
    const reach = event instanceof KeyboardEvent ? DOWN * 0.6 : REACH_PIXELS * viewport.look.scale;
    const door = lineAt(at, reach, groundLines().filter((line) => line.door))?.door;
    return door && send("thin_door", { door });
  },
});
