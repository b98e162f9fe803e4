// Placing, dragging and turning figures.
import { hexAt } from "../hexes.js";
import { cursor, inside, point, pointAt, status, tokenAt, view } from "../map_view.js";
import { $, $$, afterPart, on } from "../page.js";
import { pickTarget } from "../targets.js";
import { addTool, send } from "./tools.js";

const tokenOf = (figure) => $(`.token[data-figure="${figure}"]`);

// The figure that the turn buttons act on, and the one waiting for a hex to be chosen.
let selected, carried;
export const carrying = () => Boolean(carried);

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

function drag(token) {
  const home = token.getAttribute("transform");
  const cancel = () => token.setAttribute("transform", home);
  return {
    cancel,
    move: (to) => token.setAttribute("transform", `translate(${to.join(" ")})`),
    end: (hex) => (cancel(), drop(token.dataset.figure, hex)),
  };
}

addTool("move", {
  begin({ hex }) {
    if (!tokenAt(hex)) return null;
    if (!tokenOf(carried)) carry(null);
    return drag(tokenAt(hex));
  },
  tap({ hex }) {
    if (carried && (tokenOf(carried) || !tokenAt(hex))) {
      drop(carried, hex);
      return true;
    }
    carry(null);
    const figure = tokenAt(hex)?.dataset.figure;
    select(figure);
    if (figure) pickTarget(figure);
    return figure;
  },
  key({ key }) {
    const token = tokenAt(cursor);
    if (key === "Enter" && token && !carried) carry(token);
    else if (key === "Escape") carry(null), point(cursor);
    else if (key === "[" || key === "]") select(token?.dataset.figure), turn(key === "]" ? 1 : 5);
    else if (key === "Delete" && token) send("place", { fighter: token.dataset.figure });
    else return false;
    return true;
  },
});

on("click", ({ target }) => {
  const button = target.closest("#map button");
  if (!button) return;
  const { turn: steps, lift, place } = button.dataset;
  if (steps) turn(+steps);
  if (lift !== undefined) send("place", { fighter: selected });
  if (place) {
    $("#map [name=tool][value=move]").checked = true;
    view.focus({ preventScroll: true });
    carry(button);
  }
});

// A figure can also be dragged out of the tray.
on("pointerdown", ({ target }) => {
  const figure = target.closest("[data-place]")?.dataset.place;
  if (!figure) return;
  on("pointerup", (event) => {
    if (view.contains(document.elementFromPoint(event.clientX, event.clientY))) drop(figure, hexAt(pointAt(event)));
  }, { once: true });
});

afterPart("map-tokens", () => select(selected));
