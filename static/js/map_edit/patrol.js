// Drawing a patrol: each click on the map adds a waypoint. The server finds the ways between them.
import { centre, named } from "../hexes.js";
import { view } from "../map_view.js";
import { $, afterPart, on } from "../page.js";
import { nameOf, selected, tokenOf } from "./selection.js";
import { addTool, chooseTool, send } from "./tools.js";

// Those whose patrol is being drawn, and its waypoints so far.
let figures = [];
let route = [];

function show() {
  const line = route.length ? `M${route.map(centre).join(" ")}` : "";
  const marks = route.map(centre).map(([x, y], index) => `<circle cx="${x}" cy="${y}" r="8"/><text x="${x}" y="${y}">${index + 1}</text>`);
  $("#patrol-draft").innerHTML = `<path class="under" d="${line}"/><path d="${line}"/>${marks.join("")}`;
  $("#map-patrol").hidden = !figures.length;
  if (!figures.length) return;
  $("#patrol-text").textContent = `Click each place on the patrol of ${nameOf(figures)}. It returns to 1.`;
  for (const name of ["save", "back"]) $(`[data-route=${name}]`).disabled = route.length < 2;
}

// It starts where the first of them stands.
function draw(those) {
  figures = those.filter(tokenOf);
  route = figures.length ? [named(tokenOf(figures[0]).dataset.hex)] : [];
  show();
}

function save(waypoints) {
  send("patrol", { fighters: figures.join(" "), route: waypoints.join(" ") });
}

const answers = { save: () => save(route), back: () => route.pop() && show(), clear: () => save([]), cancel: () => draw([]) };

addTool("move", {
  tap({ hex }) {
    if (!figures.length) return false;
    if (`${hex}` !== `${route.at(-1)}`) route.push(hex);
    show();
    return true;
  },
  key({ key }) {
    if (!figures.length || key !== "Escape") return false;
    draw([]);
    return true;
  },
});

on("click", ({ target }) => {
  const starter = target.closest("[data-patrol]");
  if (starter) {
    chooseTool("move");
    draw(starter.dataset.patrol ? starter.dataset.patrol.split(" ") : selected);
    view.focus();
  }
  answers[target.closest("#map-patrol button")?.dataset.route]?.();
});

// A route that is refused stays, to be put right.
on("htmx:beforeSwap", ({ detail }) => detail.requestConfig.path.endsWith("do/patrol/") && detail.xhr.status === 200 && draw([]));
afterPart("map-tokens", () => figures.every(tokenOf) || draw([]));
