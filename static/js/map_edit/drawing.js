// Drawing in a fight, with the map editor's tools. It is loaded when the GM first asks to draw.
import { choose, liftPen, showHand, takeUpPen } from "../drawing/pen.js";
import { DOWN } from "../hexes.js";
import { ground, groundLines } from "../map_ground.js";
import { viewport } from "../map_view.js";
import { $, afterPart, on } from "../page.js";
import { send } from "./tools.js";

const toggle = $("#map-draw");
const unsent = new Set();
const accepted = new Set();
let lastTool = "wall";

on("answered", ({ detail }) => detail.accepted && detail.values.has("stroke") && accepted.add(detail.values.get("stroke")));

takeUpPen({
  viewport,
  unit: () => DOWN / ground().metres,
  lines: groundLines,
  unsent: () => [...unsent],
  swing: ({ door }) => send("thin_door", { door }),
  async save(stroke) {
    const text = JSON.stringify(stroke);
    unsent.add(stroke);
    await send("draw_on_map", { stroke: text });
    unsent.delete(stroke);
    return accepted.delete(text);
  },
});

export function showPalette() {
  lastTool = $("#palette [name=tool]:checked")?.value ?? lastTool;
  $("#palette").hidden = !toggle.checked;
  choose(toggle.checked ? lastTool : "move");
}

function close() {
  toggle.checked = false;
  showPalette();
}

on("keydown", ({ key }) => key === "Escape" && toggle.checked && !$("dialog[open]") && close());

const gridNow = () => ground() && `${ground().columns} ${ground().rows} ${ground().metres}`;
let grid = gridNow();
afterPart("map-ground", () => {
  if (!ground()) close();
  if (grid === gridNow()) showHand();
  else liftPen();
  grid = gridNow();
});
