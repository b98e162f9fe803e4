// The map editor: passes the mouse, fingers and keys to the chosen tool.
import { $, on, speak, toast } from "../page.js";
import { ARROWS } from "../viewport.js";
import { mark, metresOf, pathOf, showCursor, toMetres, toUnits, view, viewport } from "./canvas.js";
import { changing, reset } from "./grid_form.js";
import { flush, redo, saved, undo } from "./saving.js";
import { distance } from "./snapping.js";
import { hand, snap, TOOLS } from "./tools.js";

const tool = () => TOOLS[$("#map [name=tool]:checked").value];
// Drawing is blocked during a preview, whose grid may never be saved.
const held = () => changing() && tool() !== TOOLS.scale;
let pointer = null;

function showHand() {
  const aim = pointer && tool().snaps ? snap(pointer) : pointer;
  const last = hand.corners.at(-1);
  showCursor(tool() === TOOLS.move && !view.matches(":focus-visible") ? null : aim);
  mark("line", last ? pathOf([[...last, ...(aim ?? last)]]) : "");
  mark("measure", hand.marked ? pathOf([hand.marked]) : "");
  $("#map-length").textContent = last && aim ? `${distance(last, aim).toFixed(1)} m` : "";
  $("#map-finish").hidden = !last;
  if ($("#map-status").textContent !== tool().hint) $("#map-status").textContent = tool().hint;
}

function letGo() {
  hand.corners = [];
  showHand();
}

function choose(name) {
  $(`#map [name=tool][value=${name}]`).checked = true;
  letGo();
}

function moveTo(point, event) {
  pointer = point;
  hand.reach = event.pointerType === "touch" ? 22 : 12;
  hand.free = event.altKey;
}

function act() {
  if (held()) return toast("Apply or cancel the new scale and grid first.");
  if (tool().drag) tool().drag(pointer).end();
  else tool().tap(pointer);
  showHand();
}

viewport.gestures = {
  begin(at, event) {
    moveTo(toMetres(at), event);
    const drag = !held() && tool().drag?.(pointer);
    return drag ? { ...drag, move: (to) => drag.move(toMetres(to)) } : null;
  },
  tap: act,
  hover(at, event) {
    moveTo(toMetres(at), event);
    showHand();
  },
};

view.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  letGo();
});

view.addEventListener("keydown", (event) => {
  const step = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || !(step || ["Enter", " "].includes(event.key))) return;
  event.preventDefault();
  const from = pointer ?? toMetres([viewport.look.x, viewport.look.y]);
  if (!step) {
    moveTo(from, event);
    return act();
  }
  const stride = metresOf(event.shiftKey ? 2 : 16);
  const far = toMetres(viewport.extent());
  moveTo(from.map((value, axis) => Math.min(Math.max(value + step[axis] * stride, 0), far[axis])), event);
  viewport.follow(toUnits(pointer));
  speak(`${pointer[0].toFixed(1)} m across, ${pointer[1].toFixed(1)} m down`);
  showHand();
});

function takeBack(step) {
  letGo();
  step();
}

on("keydown", (event) => {
  if ($("dialog[open]")) return;
  const key = event.key.toLowerCase();
  if (key === "escape") return hand.corners.length ? letGo() : reset();
  if (event.target.matches("input[type=text]") || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    takeBack(key === "z" && !event.shiftKey ? undo : redo);
  } else if (/^[a-z]$/.test(key)) {
    const radio = $(`#map [name=tool][data-key=${key}]`);
    if (radio) choose(radio.value);
  }
});

on("change", ({ target }) => target.name === "tool" && letGo());
$("#map-finish").addEventListener("click", letGo);
$("#map-undo").addEventListener("click", () => takeBack(undo));
$("#map-redo").addEventListener("click", () => takeBack(redo));
$("#map-mark")?.addEventListener("click", () => {
  choose("scale");
  view.focus();
});

on("map:reset", () => {
  hand.marked = null;
  letGo();
});

// An unfinished line's points are invalid once the grid changes.
let grid = JSON.stringify(saved.grid);
on("map:shown", () => {
  if (grid !== JSON.stringify(saved.grid)) {
    grid = JSON.stringify(saved.grid);
    hand.corners = [];
    pointer = null;
  }
  showHand();
});

flush();
