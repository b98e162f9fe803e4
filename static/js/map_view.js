// Looking at the map: pan, zoom, and a cursor that says what is in a hex.
import { centre, extent, hexAt, named, outline } from "./hexes.js";
import { $, $$, afterPart, on } from "./page.js";

export const view = $("#map-view");
export const ground = () => $("#map-ground svg")?.dataset;
export const tokenAt = (hex) => $(`.token[data-hex="${hex}"]`);
export const inside = ([column, row]) => column >= 0 && row >= 0 && column < ground().columns && row < ground().rows;
export const status = (text) => ($("#map-status").textContent = text || `One hex is ${ground().metres} m.`);
export let cursor = null;

// The point at the middle of the view, and SVG units to a pixel. Null until the first pan or zoom: fit it all.
let look = null;
let size;

function fitted() {
  const [width, height] = extent(+ground().columns, +ground().rows);
  return { x: width / 2, y: height / 2, scale: Math.max((width + 8) / view.clientWidth, (height + 8) / view.clientHeight) };
}

export function draw() {
  if (!ground() || !view.clientWidth) return;
  const { x, y, scale } = look ?? fitted();
  const [width, height] = [view.clientWidth * scale, view.clientHeight * scale];
  for (const layer of $$(".layer", view)) layer.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
}

export function pointAt({ clientX, clientY }) {
  const box = view.getBoundingClientRect();
  const { x, y, scale } = look ?? fitted();
  return [x + (clientX - box.x - box.width / 2) * scale, y + (clientY - box.y - box.height / 2) * scale];
}

function zoom(factor, about) {
  const { x, y, scale } = look ?? fitted();
  const next = Math.min(Math.max(scale * factor, 0.25), fitted().scale * 1.5);
  const [aboutX, aboutY] = about ?? (cursor ? centre(cursor) : [x, y]);
  look = { x: aboutX + ((x - aboutX) * next) / scale, y: aboutY + ((y - aboutY) * next) / scale, scale: next };
  draw();
}

function pan(dx, dy) {
  const { x, y, scale } = look ?? fitted();
  const [width, height] = extent(+ground().columns, +ground().rows);
  look = { x: Math.min(Math.max(x - dx * scale, 0), width), y: Math.min(Math.max(y - dy * scale, 0), height), scale };
  draw();
}

export function point(hex) {
  cursor = hex;
  $("#map-cursor").setAttribute("d", hex ? outline(hex) : "");
  status(hex && ($("title", tokenAt(hex) ?? document.createElement("g"))?.textContent ?? `Hex ${hex.join(", ")}`));
}

// An editor may take a press for itself by setting `gestures.begin`, which returns { move, end } or nothing.
export const gestures = { begin: () => null, tap: point };
const pointers = new Map();
let press;

view.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  view.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  press?.drag?.cancel();
  const hex = hexAt(pointAt(event));
  press = pointers.size > 1 ? { moved: true } : { start: event, hex, drag: gestures.begin(hex) };
});

view.addEventListener("pointermove", (event) => {
  const last = pointers.get(event.pointerId);
  if (!last || !press) return;
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  if (!(press.moved ||= apart(event, press.start) > 5)) return;
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
  if (other) zoom(apart(last, other) / (apart(event, other) || 1), pointAt(other));
  else if (press.drag) press.drag.move(pointAt(event));
  else pan(event.clientX - last.clientX, event.clientY - last.clientY);
});

for (const type of ["pointerup", "pointercancel"]) {
  view.addEventListener(type, (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    const { drag, moved, hex } = press;
    press = null;
    if (type === "pointerup" && moved) return drag?.end(hexAt(pointAt(event)));
    drag?.cancel();
    if (type === "pointerup" && inside(hex)) gestures.tap(hex);
  });
}

view.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(event.deltaY / 500), pointAt(event));
}, { passive: false });

view.addEventListener("keydown", (event) => {
  const step = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] }[event.key];
  const factor = { "+": 0.7, "=": 0.7, "-": 1.4 }[event.key];
  if ((!step && !factor) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (factor) return zoom(factor);
  const next = [cursor[0] + step[0], cursor[1] + step[1]];
  if (inside(next)) point(next);
  if (look) [look.x, look.y] = centre(cursor);
  draw();
});

view.addEventListener("focus", () => {
  if (!cursor || !inside(cursor)) point(named(($("[data-mine]") ?? $(".token.up"))?.dataset.hex ?? "0,0"));
});

on("click", ({ target }) => {
  const { zoom: factor, fit } = target.closest("#map button")?.dataset ?? {};
  if (factor) zoom(+factor);
  if (fit !== undefined) (look = null), draw();
});

function laidOut() {
  const now = ground() && `${ground().columns} ${ground().rows} ${ground().metres}`;
  if (now && now !== size) (look = null), point(null);
  size = now;
  draw();
}
afterPart("map-ground", laidOut);
afterPart("map-tokens", draw);
new ResizeObserver(draw).observe(view);
laidOut();
