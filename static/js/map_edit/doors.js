// A click on a door opens or closes it.
import { ground, tokenAt } from "../map_view.js";
import { carrying } from "./tokens.js";
import { addTool, send } from "./tools.js";

addTool("move", {
  tap({ hex }) {
    if (carrying() || tokenAt(hex) || !ground().doors.split(" ").includes(`${hex}`)) return null;
    return send("door", { place: `${hex}` });
  },
});
