// The GM's hand on the map: painting, placing, dragging and turning.
import { centre, hexAt, named, outline } from "./hexes.js";
import { cursor, draw, gestures, ground, inside, point, pointAt, status, tokenAt, view } from "./map_view.js";
import { $, $$, afterPart, on } from "./page.js";
import { pickTarget } from "./targets.js";

const tool = () => $("#map [name=tool]:checked").value;
const send = (command, values) => htmx.ajax("POST", `do/${command}/`, { source: view, values });
const tokenOf = (figure) => $(`.token[data-figure="${figure}"]`);

// The figure that the turn buttons act on, and the one waiting for a hex to be chosen.
let selected, carried;

function select(figure) {
  selected = figure;
  $("#map-selected").hidden = !tokenOf(figure);
}

function carry(source) {
  carried = source && (source.dataset.figure ?? source.dataset.place);
  for (const button of $$("[data-place]")) button.setAttribute("aria-pressed", button === source);
  if (source) status(`Choose a hex for ${source.dataset.label}, or click a figure to stop.`);
}

function drop(figure, hex) {
  carry(null);
  if (!inside(hex)) return;
  const other = tokenAt(hex)?.dataset.figure;
  point(hex);
  selected = figure;
  // From the tray, the next figure is picked up at once, so that placing a side is one click each.
  if (!tokenOf(figure)) send("place", { fighter: figure, place: `${hex}` }).then(() => carry($("[data-place]")));
  else if (!other) send("place", { fighter: figure, place: `${hex}` });
  else if (other !== figure) htmx.ajax("GET", `form/?kind=collision&actor=${figure}&target=${other}`, { source: view });
}

function turn(steps) {
  const token = tokenOf(selected);
  if (token) send("face", { fighter: selected, facing: (+token.dataset.facing + steps) % 6 });
}

function stroke(first) {
  const painted = new Set([`${first}`]);
  const show = () => $("#map-stroke").setAttribute("d", [...painted].map((name) => outline(named(name))).join(""));
  const cancel = () => $("#map-stroke").removeAttribute("d");
  let last = centre(first);
  return {
    cancel,
    move(to) {
      // A quick hand skips hexes between two pointer events.
      const steps = Math.ceil(Math.hypot(to[0] - last[0], to[1] - last[1]) / 6);
      for (let step = 1; step <= steps; step++) {
        const hex = hexAt(last.map((from, axis) => from + ((to[axis] - from) * step) / steps));
        if (inside(hex)) painted.add(`${hex}`);
      }
      last = to;
      show();
    },
    end: () => send("paint", { places: [...painted].join(" "), terrain: tool() }).finally(cancel),
  };
}

function drag(token) {
  const home = token.getAttribute("transform");
  const cancel = () => token.setAttribute("transform", home);
  return {
    cancel,
    move: (to) => token.setAttribute("transform", `translate(${to.join(" ")})`),
    end: (hex) => (cancel(), drop(token.dataset.figure, hex)),
  };
}

gestures.begin = (hex) => {
  if (!inside(hex) || (carried && tool() === "move" && !tokenAt(hex))) return null;
  if (!tokenOf(carried)) carry(null);
  return tool() !== "move" ? stroke(hex) : tokenAt(hex) && drag(tokenAt(hex));
};

gestures.tap = (hex) => {
  if (carried && (tokenOf(carried) || !tokenAt(hex))) return drop(carried, hex);
  carry(null);
  point(hex);
  const figure = tokenAt(hex)?.dataset.figure;
  select(figure);
  if (tool() !== "move") send("paint", { places: `${hex}`, terrain: tool() });
  else if (figure) pickTarget(figure);
  else if (ground().doors.split(" ").includes(`${hex}`)) send("door", { place: `${hex}` });
};

view.addEventListener("keydown", (event) => {
  const token = cursor && tokenAt(cursor);
  if (event.key === "Enter" && token && !carried && tool() === "move") carry(token);
  else if (event.key === "Enter" || event.key === " ") gestures.tap(cursor);
  else if (event.key === "Escape") carry(null), point(cursor);
  else if (event.key === "[" || event.key === "]") select(token?.dataset.figure), turn(event.key === "]" ? 1 : 5);
  else if (event.key === "Delete" && token) send("place", { fighter: token.dataset.figure });
  else return;
  event.preventDefault();
});

on("click", ({ target }) => {
  const button = target.closest("#map button");
  if (!button) return;
  const { turn: steps, lift, large, place } = button.dataset;
  if (steps) turn(+steps);
  if (lift !== undefined) send("place", { fighter: selected });
  if (large !== undefined) button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
  if (place) view.focus({ preventScroll: true }), carry(button);
});

// A figure can also be dragged out of the tray.
on("pointerdown", ({ target }) => {
  const figure = target.closest("[data-place]")?.dataset.place;
  if (!figure) return;
  on("pointerup", (event) => {
    if (view.contains(document.elementFromPoint(event.clientX, event.clientY))) drop(figure, hexAt(pointAt(event)));
  }, { once: true });
});

function showOverlay() {
  $("#map-overlay").innerHTML = $("#odds [data-state]")?.innerHTML ?? "";
  draw();
}
afterPart("odds", showOverlay);
afterPart("action", showOverlay);
afterPart("map-tokens", () => select(selected));
showOverlay();
