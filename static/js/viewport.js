// Panning and zooming a stack of SVG layers, by mouse, touch and keyboard. Points are in SVG units.
import { $$ } from "./page.js";

const ZOOM_KEYS = { "+": 0.7, "=": 0.7, "-": 1.4 };
// Something within this many pixels of the edge is as good as out of view.
const EDGE = 14;
// Milliseconds that make a press a long one.
const LONG_PRESS = 600;
export const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const within = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewport {
  // `begin` may claim a drag by returning { move, end, cancel }. Otherwise dragging pans.
  // `hold` may claim a long press by returning true. It is then no tap, but may still become a drag.
  gestures = { begin: () => null, tap() {}, hover() {}, hold() {} };

  // The view's centre, and its scale in SVG units per pixel. Null means fit everything, until the first pan or zoom.
  #look = null;
  #pointers = new Map();
  #press = null;

  // `extent` returns the content's width and height, or nothing. `focus` returns the point that buttons zoom on.
  // `margin` is the pixels at the top and bottom that toolbars cover. `drawn` is called with `#look` after a draw.
  constructor(element, { extent, focus, closest = 0.25, margin = 0, drawn = () => {} }) {
    Object.assign(this, { element, extent, focus, closest, margin, drawn });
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
    const scale = Math.max((width + 8) / this.element.clientWidth, (height + 8) / (this.element.clientHeight - 2 * this.margin));
    return { x: width / 2, y: height / 2, scale };
  }

  show(look) {
    this.#look = look;
    this.draw();
  }

  draw() {
    if (!this.extent() || !this.element.clientWidth) return;
    const { x, y, scale } = this.look;
    const [width, height] = [this.element.clientWidth * scale, this.element.clientHeight * scale];
    const box = [x - width / 2, y - height / 2, width, height].join(" ");
    for (const layer of $$(".layer", this.element)) layer.setAttribute("viewBox", box);
    this.drawn(this.#look);
  }

  pointAt({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    const { x, y, scale } = this.look;
    return [x + (clientX - box.x - box.width / 2) * scale, y + (clientY - box.y - box.height / 2) * scale];
  }

  fit() {
    this.show(null);
  }

  zoom(factor, about) {
    const { x, y, scale } = this.look;
    const next = within(scale * factor, this.closest, this.#fitted().scale * 1.5);
    const [aboutX, aboutY] = about ?? this.focus() ?? [x, y];
    this.show({ x: aboutX + ((x - aboutX) * next) / scale, y: aboutY + ((y - aboutY) * next) / scale, scale: next });
  }

  pan(dx, dy) {
    const { x, y, scale } = this.look;
    const [width, height] = this.extent();
    this.show({ x: within(x - dx * scale, 0, width), y: within(y - dy * scale, 0, height), scale });
  }

  // Centres on a point, as nearly as it can without showing more than necessary beyond the edges.
  #centreOn([x, y], scale) {
    const [width, height] = this.extent();
    const across = Math.min((this.element.clientWidth / 2 - EDGE) * scale, width / 2);
    const down = Math.min((this.element.clientHeight / 2 - this.margin) * scale, height / 2);
    this.show({ x: within(x, across, width - across), y: within(y, down, height - down), scale });
  }

  // Shows these points with some room around them, no closer than a scale. If that is nearly everything, shows everything.
  frame(points, closest) {
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.max(closest, (right - left) / (clientWidth * 0.75), (bottom - top) / (clientHeight * 0.75 - this.margin));
    if (scale * 1.15 >= this.#fitted().scale) this.fit();
    else this.#centreOn([(left + right) / 2, (top + bottom) / 2], scale);
  }

  // Brings a point into view, zooming out to keep `other` in view too if it is given. Does nothing during a drag.
  follow(point, other) {
    if (!this.#look || this.#press) return;
    const { x, y, scale } = this.#look;
    const across = Math.abs(point[0] - x) / scale < this.element.clientWidth / 2 - EDGE;
    const down = Math.abs(point[1] - y) / scale < this.element.clientHeight / 2 - Math.max(this.margin, EDGE);
    if (across && down) return;
    if (other) this.frame([point, other], scale);
    else this.#centreOn(point, scale);
  }

  // Keeps the same ground in view when everything is drawn this many times larger.
  stretch(factor) {
    if (!this.#look) return this.draw();
    const { x, y, scale } = this.#look;
    this.show({ x: x * factor, y: y * factor, scale: scale * factor });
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
      const press = (this.#press = { start: event, at, drag: this.gestures.begin(at, event) });
      setTimeout(() => (press.held = press === this.#press && !press.moved && this.gestures.hold(at, event)), LONG_PRESS);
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
      // Pinching keeps the point between the two fingers in place.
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
    const { drag, moved, held, at } = this.#press;
    this.#press = null;
    const lifted = event.type === "pointerup";
    if (lifted && moved) return drag?.end(this.pointAt(event));
    drag?.cancel();
    if (lifted && !held) this.gestures.tap(at, event);
  }
}
