// The fog brushes, and the dimming of figures whom the players cannot see.
import { between, centre, DOWN, hexAt, named, outline } from "../hexes.js";
import { inside } from "../map_view.js";
import { $, $$, afterPart } from "../page.js";
import { addTool, chosenTool, send } from "./tools.js";

function tip(hex) {
  const reach = +$("#fog-brush").value;
  const [x, y] = centre(hex);
  const steps = Array.from({ length: 2 * reach + 1 }, (_, step) => step - reach);
  const square = steps.flatMap((across) => steps.map((down) => [hex[0] + across, hex[1] + down]));
  return square.filter((other) => Math.hypot(centre(other)[0] - x, centre(other)[1] - y) < (reach + 0.1) * DOWN);
}

function stroke(first, values) {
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
    end: () => send("brush", { places: [...painted].join(" "), ...values }).finally(cancel),
  };
}

for (const [name, values] of Object.entries({ reveal: { reveal: "on" }, hide: {} })) {
  addTool(name, { begin: ({ hex }) => stroke(hex, values), tap: ({ hex }) => stroke(hex, values).end() });
}

function show() {
  const fog = $("#map-fog .under")?.dataset;
  if (!fog && ["reveal", "hide"].includes(chosenTool())) $("#map [name=tool][value=move]").checked = true;
  const unseen = fog?.unseen.split(" ") ?? [];
  for (const token of $$("#map-tokens [data-figure]")) token.classList.toggle("fogged", unseen.includes(token.dataset.figure));
}

for (const part of ["map-fog", "map-tokens"]) afterPart(part, show);
show();
