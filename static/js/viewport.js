// Panning and zooming a stack of SVG layers, by mouse, touch and keyboard. Points are in SVG units.
import { $$ } from "./page.js";

const ZOOM_KEYS = { "+": 0.7, "=": 0.7, "-": 1.4 };
export const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const within = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewport {
  // `begin` may take a press for itself by returning { move, end, cancel }; otherwise dragging pans.
  gestures = { begin: () => null, tap() {}, hover() {} };

  // The point at the middle of the view, and SVG units to a pixel. Null until the first pan or zoom: fit it all.
  #look = null;
  #pointers = new Map();
  #press = null;

  // `extent` gives the width and height of what is shown, or nothing. `focus` gives the point that buttons zoom on.
  constructor(element, { extent, focus, closest = 0.25 }) {
    Object.assign(this, { element, extent, focus, closest });
    element.addEventListener("pointerdown", (event) => this.#pressed(event));
    element.addEventListener("pointermove", (event) => this.#moved(event));
    element.addEventListener("pointerup", (event) => this.#released(event));
    element.addEventListener("pointercancel", (event) => this.#released(event));
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 500), this.pointAt(event));
    }, { passive: false });
    element.addEventListener("keydown", (event) => {
      if (!ZOOM_KEYS[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.zoom(ZOOM_KEYS[event.key]);
    });
    element.parentElement.addEventListener("click", ({ target }) => {
      const { zoom, fit } = target.closest("button")?.dataset ?? {};
      if (zoom) this.zoom(+zoom);
      if (fit !== undefined) this.fit();
    });
    new ResizeObserver(() => this.draw()).observe(element);
  }

  get look() {
    return this.#look ?? this.#fitted();
  }

  #fitted() {
    const [width, height] = this.extent();
    const scale = Math.max((width + 8) / this.element.clientWidth, (height + 8) / this.element.clientHeight);
    return { x: width / 2, y: height / 2, scale };
  }

  #show(look) {
    this.#look = look;
    this.draw();
  }

  draw() {
    if (!this.extent() || !this.element.clientWidth) return;
    const { x, y, scale } = this.look;
    const [width, height] = [this.element.clientWidth * scale, this.element.clientHeight * scale];
    const box = [x - width / 2, y - height / 2, width, height].join(" ");
    for (const layer of $$(".layer", this.element)) layer.setAttribute("viewBox", box);
  }

  pointAt({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    const { x, y, scale } = this.look;
    return [x + (clientX - box.x - box.width / 2) * scale, y + (clientY - box.y - box.height / 2) * scale];
  }

  fit() {
    this.#show(null);
  }

  zoom(factor, about) {
    const { x, y, scale } = this.look;
    const next = within(scale * factor, this.closest, this.#fitted().scale * 1.5);
    const [aboutX, aboutY] = about ?? this.focus() ?? [x, y];
    this.#show({ x: aboutX + ((x - aboutX) * next) / scale, y: aboutY + ((y - aboutY) * next) / scale, scale: next });
  }

  pan(dx, dy) {
    const { x, y, scale } = this.look;
    const [width, height] = this.extent();
    this.#show({ x: within(x - dx * scale, 0, width), y: within(y - dy * scale, 0, height), scale });
  }

  // Brings a point to the middle, unless everything is in view.
  follow([x, y]) {
    if (this.#look) this.#show({ ...this.#look, x, y });
  }

  // Keeps the same ground in view when everything is drawn this many times larger.
  stretch(factor) {
    if (!this.#look) return this.draw();
    const { x, y, scale } = this.#look;
    this.#show({ x: x * factor, y: y * factor, scale: scale * factor });
  }

  #pressed(event) {
    const middleButton = event.button === 1;
    if (event.button && !middleButton) return;
    this.element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    this.#press?.drag?.cancel();
    if (middleButton || this.#pointers.size > 1) {
      this.#press = { moved: true };
    } else {
      const at = this.pointAt(event);
      this.#press = { start: event, at, drag: this.gestures.begin(at, event) };
    }
  }

  #moved(event) {
    const last = this.#pointers.get(event.pointerId);
    const press = this.#press;
    if (!last || !press) return this.gestures.hover(this.pointAt(event), event);
    press.moved ||= apart(event, press.start) > 5;
    if (!press.moved) return;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (other) {
      // The ground between two fingers stays between them.
      const between = { clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 };
      this.pan(dx / 2, dy / 2);
      this.zoom(apart(last, other) / (apart(event, other) || 1), this.pointAt(between));
    } else if (press.drag) {
      press.drag.move(this.pointAt(event));
    } else {
      this.pan(dx, dy);
    }
  }

  #released(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    const { drag, moved, at } = this.#press;
    this.#press = null;
    const lifted = event.type === "pointerup";
    if (lifted && moved) return drag?.end(this.pointAt(event));
    drag?.cancel();
    if (lifted) this.gestures.tap(at, event);
  }
}
