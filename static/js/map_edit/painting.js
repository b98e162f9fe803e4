// Tools that paint hexes with a stroke.
import { between, centre, hexAt, named, outline } from "../hexes.js";
import { inside, status } from "../map_view.js";
import { $, on } from "../page.js";
import { addTool, send } from "./tools.js";

// `paint` is given the hexes' names, joined by spaces, and returns its request. `tip` gives the hexes that one touch covers.
export function addBrush(name, paint, tip = (hex) => [hex]) {
  function stroke({ hex: first }) {
    const painted = new Set();
    const touch = (hex) => tip(hex).filter(inside).forEach((covered) => painted.add(`${covered}`));
    const cancel = () => $("#map-stroke").removeAttribute("d");
    let last = centre(first);
    touch(first);
    return {
      cancel,
      move(to) {
        between(last, to, 6).map(hexAt).forEach(touch);
        last = to;
        $("#map-stroke").setAttribute("d", [...painted].map((place) => outline(named(place))).join(""));
      },
      end: () => paint([...painted].join(" ")).finally(cancel),
    };
  }
  addTool(name, { begin: stroke, tap: (press) => stroke(press).end() });
}

for (const terrain of ["wall", "door", ""]) addBrush(terrain, (places) => send("paint", { places, terrain }));

// The map editor has tools of the same names that draw lines, so explain the difference.
on("change", ({ target }) => {
  if (!target.matches("#map [name=tool]:is([value=wall], [value=door])")) return;
  status("This paints whole hexes, in this encounter only. For thin walls and doors, use Edit map.");
});
