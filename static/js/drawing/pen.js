// Passes the mouse, fingers and keys to the chosen drawing tool, and shows what it would do.
// A tool has `tap(point)` and `preview(point)`, and may have `drag(point)`, which replaces panning. Points are in metres.
import { outline } from "../hexes.js";
import { distance, lineInWords, paintInWords } from "../map_ground.js";
import { $, $$, on, speak, toast } from "../page.js";
import { ARROWS } from "../viewport.js";
import { groundTool } from "./ground_tools.js";
import { hand, lineUnder } from "./hand.js";
import { lineTool } from "./line_tools.js";
import { awaitsNumber, chosen, showOptions } from "./palette.js";
import { sourceInWords, sourceTool, sourceUnder } from "./source_tools.js";
import { hexUnder, mark, metresOf, pathOf, surface, toMetres, toUnits } from "./surface.js";

// By the value of its radio button. While the chosen one is not here, the page has the map as if there were no pen.
export const TOOLS = {};
for (const { value, dataset } of $$("#palette [name=tool]")) {
  if (dataset.line) TOOLS[value] = lineTool(dataset.line);
  else TOOLS[value] = dataset.brush ? groundTool(dataset.brush, dataset.hint) : sourceTool(value, dataset.hint);
}

const tool = () => TOOLS[chosen().value];
const blocked = () => !tool().measures && surface.blocked();
let pointer = null;

export const penAt = () => (tool() && pointer ? toUnits(pointer) : null);

function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function underPen() {
  const [source, line] = pointer ? [sourceUnder(pointer), lineUnder(pointer)] : [];
  if (source) return sourceInWords(source);
  return line ? lineInWords(line) : pointer ? paintInWords(hexUnder(pointer)) : "";
}

export function showHand() {
  const { hint = "", picked, hexes = [], aim, isLine } = tool()?.preview(pointer) ?? {};
  const last = isLine && hand.corners.at(-1);
  $("#map").classList.toggle("drawing", Boolean(tool()) && !tool().pans);
  mark("pen", aim ? pathOf([[...aim, ...aim]]) : "");
  mark("picked", picked ? pathOf([picked.ends]) : "");
  mark("sweep", hexes.map(outline).join(""));
  mark("line", last ? pathOf([[...last, ...(aim ?? last)]]) : "");
  $("#map-finish").hidden = !last;
  say("#map-length", last && aim ? `${distance(last, aim).toFixed(1)} m` : "");
  say("#map-hint", awaitsNumber() ? "Not drawn yet. Correct the number, and press Enter." : hint);
  if (tool()) say("#map-under", underPen());
}

export function letGo() {
  hand.corners = [];
  showHand();
}

// Points that were taken on another grid or scale are no longer valid.
export function liftPen() {
  pointer = null;
  letGo();
}

export function choose(name) {
  $(`#map [name=tool][value=${name}]`).checked = true;
  showOptions();
  letGo();
}

function moveTo(point, event) {
  pointer = point;
  hand.reach = event.pointerType === "touch" ? 22 : 12;
  hand.free = event.altKey;
}

function act() {
  if (blocked()) return toast(blocked());
  tool().tap(pointer);
  showHand();
}

const gestures = {
  begin(at, event) {
    moveTo(toMetres(at), event);
    const drag = !blocked() && tool().drag?.(pointer);
    if (!drag) return null;
    return {
      move(to) {
        drag.move((pointer = toMetres(to)));
        if (!drag.draws) showHand();
      },
      end(to) {
        drag.end(toMetres(to));
        showHand();
      },
      cancel() {
        drag.cancel();
        showHand();
      },
    };
  },
  tap: act,
  hover(at, event) {
    moveTo(toMetres(at), event);
    showHand();
  },
};

function moveByKey(event) {
  const step = ARROWS[event.key];
  const { viewport } = surface;
  const from = pointer ?? toMetres([viewport.look.x, viewport.look.y]);
  if (!step) {
    moveTo(from, event);
    return act();
  }
  const stride = metresOf(event.shiftKey ? 2 : 16);
  const far = toMetres(viewport.extent());
  moveTo(from.map((value, axis) => Math.min(Math.max(value + step[axis] * stride, 0), far[axis])), event);
  viewport.follow(toUnits(pointer));
  speak([`${pointer[0].toFixed(1)} m across, ${pointer[1].toFixed(1)} m down`, underPen()].filter(Boolean).join(": "));
  showHand();
}

// Returns whether the key was the pen's.
function takeKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || $("dialog[open]") || $("#palette").hidden) return false;
  if (key === "Escape" && hand.corners.length) {
    letGo();
  } else if (target === surface.viewport.element && tool() && (ARROWS[key] || key === "Enter" || key === " ")) {
    moveByKey(event);
  } else {
    const isTyping = target.matches("select, textarea, input:not([type=checkbox], [type=radio])");
    const radio = !isTyping && !event.altKey && !$("#keys-off")?.checked && /^[a-z]$/i.test(key) && $(`#map [data-letter=${key.toLowerCase()}]`);
    if (!radio) return false;
    choose(radio.value);
  }
  return true;
}

// `given` is as surface.js describes.
export function takeUpPen(given) {
  const { viewport } = Object.assign(surface, given);
  const others = viewport.gestures;
  viewport.gestures = {};
  for (const name of Object.keys(gestures)) viewport.gestures[name] = (...args) => (tool() ? gestures : others)[name](...args);

  viewport.element.addEventListener("contextmenu", (event) => {
    if (!tool()) return;
    event.preventDefault();
    letGo();
  });
  // Captured, since a fight has other uses for the same keys.
  on("keydown", (event) => {
    if (!takeKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  on("change", ({ target }) => {
    if (target.name === "tool") choose(target.value);
    else if (target.name === "shape") letGo();
  });
  on("drawing:answered", showHand);
  $("#map-finish").addEventListener("click", letGo);
}
