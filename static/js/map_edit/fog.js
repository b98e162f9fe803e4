// The fog brushes, and the GM's preview of what the players see.
import { centre, DOWN } from "../hexes.js";
import { view } from "../map_view.js";
import { $, $$, afterPart } from "../page.js";
import { addBrush } from "./painting.js";
import { chosenTool, send } from "./tools.js";

const eyes = $("#fog-eyes");

function tip(hex) {
  const reach = +$("#fog-brush").value;
  const [x, y] = centre(hex);
  const steps = Array.from({ length: 2 * reach + 1 }, (_, step) => step - reach);
  const square = steps.flatMap((across) => steps.map((down) => [hex[0] + across, hex[1] + down]));
  return square.filter((other) => Math.hypot(centre(other)[0] - x, centre(other)[1] - y) < (reach + 0.1) * DOWN);
}

addBrush("reveal", (places) => send("brush", { places, reveal: "on" }), tip);
addBrush("cover", (places) => send("brush", { places }), tip);

function show() {
  const fog = $("#map-fog .under")?.dataset;
  if (!fog && ["reveal", "cover"].includes(chosenTool())) $("#map [name=tool][value=move]").checked = true;
  if (!fog) eyes.checked = false;
  view.classList.toggle("players-eyes", eyes.checked);
  const [unseen, misremembered] = [fog?.unseen, fog?.misremembered].map((numbers) => numbers?.split(" ") ?? []);
  for (const token of $$("#map-tokens [data-figure]")) token.classList.toggle("fogged", unseen.includes(token.dataset.figure));
  for (const hold of $$("#map-tokens .hold")) {
    const ends = $$(".token").filter(({ dataset }) => [hold.dataset.holder, hold.dataset.held].includes(dataset.label));
    hold.classList.toggle("concealed", ends.some((token) => token.matches(".fogged, .concealed")));
  }
  for (const door of $$("#map-ground [data-door]")) {
    door.dataset.open ??= door.classList.contains("open");
    const swapped = eyes.checked && misremembered.includes(door.dataset.door);
    door.classList.toggle("open", (door.dataset.open === "true") !== swapped);
  }
}

eyes.addEventListener("change", show);
for (const part of ["map-fog", "map-ground", "map-tokens"]) afterPart(part, show);
show();
