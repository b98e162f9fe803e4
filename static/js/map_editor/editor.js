// The map editor: the tools that a fight lacks, and Undo.
import { extend, hand, lineUnder, snap } from "../drawing/hand.js";
import { choose, letGo, liftPen, showHand, TOOLS } from "../drawing/pen.js";
import { endsOf } from "../drawing/snapping.js";
import { mark, pathOf, surface } from "../drawing/surface.js";
import { distance } from "../map_ground.js";
import { stored } from "../kept.js";
import { $, on } from "../page.js";
import { view } from "./canvas.js";
import { measured, reset } from "./grid_form.js";
import { flush, redo, save, saved, undo } from "./saving.js";

// The line that sets the scale.
let marked = null;
const showMarked = () => mark("measure", marked ? pathOf([marked]) : "");

TOOLS.move = {
  pans: true,
  tap(point) {
    const door = lineUnder(point, surface.lines().filter((line) => line.door));
    if (door) surface.swing(door);
  },
  preview: (point) => ({
    hint: "Drag to pan, and scroll or pinch to zoom. Click a door to have it start open or closed.",
    aim: view.matches(":focus-visible") && point,
  }),
};

TOOLS.scale = {
  measures: true,
  tap(point) {
    const line = extend(point);
    if (!line) return;
    hand.corners = [];
    marked = line;
    showMarked();
    measured(distance(...endsOf(line)));
  },
  preview: (point) => ({ hint: "Click both ends of something whose length you know.", aim: point && snap(point), isLine: true }),
};

function takeBack(step) {
  letGo();
  step();
}

on("keydown", (event) => {
  if ($("dialog[open]")) return;
  const key = event.key.toLowerCase();
  if (key === "escape") return reset();
  if (event.target.matches("input[type=text]") || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  takeBack(key === "z" && !event.shiftKey ? undo : redo);
});

$("#map-undo").addEventListener("click", () => takeBack(undo));
$("#map-redo").addEventListener("click", () => takeBack(redo));
$("#map-mark")?.addEventListener("click", () => {
  choose("scale");
  view.focus();
});

$("#windows-to-doors").addEventListener("click", () => {
  const windows = surface.lines().filter(({ kind, ends }) => kind === "window" && distance(...endsOf(ends)) > 0.01);
  save({ draw: windows.map(({ ends }) => ({ ends, kind: "door", open: true })) });
  $("#map-undo").focus();
});

const WINDOWS_KEPT = `windows kept ${location.pathname}`;
$("#windows-kept").addEventListener("click", () => {
  stored("localStorage", (store) => store.setItem(WINDOWS_KEPT, true));
  $("#map-windows").hidden = true;
  view.focus();
});

on("map:reset", () => {
  marked = null;
  showMarked();
  letGo();
});

let grid = JSON.stringify(saved.grid);
on("map:shown", () => {
  $("#map-windows").hidden = !saved.windows || stored("localStorage", (store) => WINDOWS_KEPT in store);
  $("#map-windows span").textContent = saved.windows;
  showMarked();
  if (grid === JSON.stringify(saved.grid)) showHand();
  else liftPen();
  grid = JSON.stringify(saved.grid);
});

flush();
