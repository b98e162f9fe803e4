// The palette's options, and the strokes that are made with them. The server reads the typed numbers.
import { named, outline } from "../hexes.js";
import { $, on } from "../page.js";
import { mark, pathOf, surface } from "./surface.js";

const BOXES = { height: $("#draw-height"), armour: $("#draw-armour"), radius: $("#draw-radius") };

export const chosen = () => $("#map [name=tool]:checked");

// Each tool keeps its own numbers and shape.
const kept = {};
export const options = () => (kept[chosen().value] ??= { height: "", armour: "", radius: "", shape: chosen().dataset.shape });

// Strokes that were refused, most likely for a typed number. They are sent again once it is corrected.
let refused = [];
export const awaitsNumber = () => refused.length > 0;

export function showUnsent() {
  const strokes = [...surface.unsent(), ...refused];
  mark("unsent", pathOf(strokes.flatMap((stroke) => stroke.draw ?? []).map((line) => line.ends)));
  mark("unsent-hexes", strokes.flatMap((stroke) => stroke.brush?.places ?? []).map((name) => outline(named(name))).join(""));
}

function withNumbers({ draw, brush, sources }) {
  const { height, armour, radius } = options();
  if (sources) return { sources: sources.map((source) => ({ ...source, radius_m: radius || chosen().dataset.radius })) };
  if (draw) return { draw: draw.map((line) => ({ ...line, height_m: height || null, armour: armour || null })) };
  const usual = chosen().dataset.height ?? "0";
  // A trench goes down, whether or not its depth is typed with a minus.
  return { brush: { ...brush, height_m: usual < 0 ? (height || usual).replace(/^(?=[\d.,])/, "-") : height || usual } };
}

export async function send(stroke) {
  const [tool, isTyped] = [chosen(), !stroke.erase && Object.keys(BOXES).some((name) => options()[name])];
  const saving = surface.save(stroke.erase ? stroke : withNumbers(stroke));
  showUnsent();
  if (!(await saving) && isTyped && chosen() === tool) refused.push(stroke);
  showUnsent();
  document.dispatchEvent(new Event("drawing:answered"));
}

export function showOptions() {
  const { dataset } = chosen();
  for (const [name, box] of Object.entries(BOXES)) {
    box.parentElement.hidden = !dataset[name];
    box.placeholder = dataset[name]?.replace("-", "−") ?? "";
    box.value = options()[name];
  }
  $("#draw-shape").hidden = !dataset.shape;
  if (dataset.shape) $(`#draw-shape [value=${options().shape}]`).checked = true;
  $("#map-snap").parentElement.hidden = !("line" in dataset);
  refused = [];
  showUnsent();
}

function sendAgain() {
  for (const stroke of refused.splice(0)) send(stroke);
}

for (const [name, box] of Object.entries(BOXES)) {
  box.addEventListener("input", () => (options()[name] = box.value.trim()));
  box.addEventListener("change", sendAgain);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // Or the map, which now has the focus, would get the key too.
    event.preventDefault();
    sendAgain();
    surface.viewport.element.focus({ preventScroll: true });
  });
}

on("change", ({ target }) => target.name === "shape" && (options().shape = target.value));
