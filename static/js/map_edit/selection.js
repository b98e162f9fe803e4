// Which figures are selected, on the map or in the tray, and the buttons that act on them.
import { centre, named } from "../hexes.js";
import { $, $$, afterPart, on } from "../page.js";
import { assess, drawReach } from "./route.js";
import { addTool, chooseTool, send } from "./tools.js";

export const tokenOf = (figure) => $(`.token[data-figure="${figure}"]`);
const trayButtonOf = (figure) => $(`[data-place="${figure}"]`);
export const nameOf = (figures) => (figures.length > 1 ? `${figures.length} figures` : (tokenOf(figures[0]) ?? trayButtonOf(figures[0])).dataset.label);

export let selected = [];
// The door beside the one selected figure.
let doorAtHand = null;

export function select(figures) {
  selected = [...new Set(figures)].filter((figure) => tokenOf(figure) || trayButtonOf(figure));
  const tokens = selected.map(tokenOf).filter(Boolean);
  const alone = selected.length === 1 && tokens.length === 1;
  for (const button of $$("[data-place]")) button.setAttribute("aria-pressed", selected.includes(button.dataset.place));
  for (const token of $$(".token")) token.classList.toggle("selected", tokens.includes(token));
  $("#map-selected").hidden = !tokens.length;
  $("#selected-name").textContent = tokens.length ? nameOf(selected) : "";
  $("#selected-postures").hidden = !alone;
  $("#selected-patrol").hidden = !tokens.every((token) => token.matches(".unaware"));
  // A rider turns and leaves the map with the vehicle.
  const rides = alone && tokens[0].matches(".rider");
  $("#selected-turns").hidden = !alone || rides;
  $("#map-selected [data-lift]").hidden = rides;
  drawReach();
  if (!alone) offerDoor(null);
  if (alone) showStanding(selected);
}

function offerDoor(door) {
  doorAtHand = door;
  $("#selected-door").hidden = !door;
  $("#selected-door").textContent = door?.open ? "Close door" : "Open door";
}

async function showStanding(figures) {
  const { posture, reach, door } = await assess(figures);
  if (figures !== selected) return;
  drawReach(reach);
  offerDoor(door);
  $("#selected-postures").hidden = posture === "";
  for (const button of $$("#map [data-posture]")) button.setAttribute("aria-pressed", button.dataset.posture === posture);
}

export function toggle(figure) {
  select(selected.includes(figure) ? selected.filter((other) => other !== figure) : [...selected, figure]);
}

// The selection with this figure first, or the figure alone if it is not selected.
export function groupOf(figure) {
  return selected.includes(figure) ? [figure, ...selected.filter((other) => other !== figure)] : [figure];
}

export function turn(figure, steps) {
  const token = tokenOf(figure);
  if (token && !token.matches(".rider")) {
    send("face", () => ({ fighter: figure, facing: (+(tokenOf(figure) ?? token).dataset.facing + steps) % 6 }));
  }
}

export function lift(figures) {
  if (figures.length > 1) send("place_group", { fighters: figures.join(" ") });
  else send("place", { fighter: figures[0] });
  select([]);
}

function box(from, kept) {
  const rectangle = $("#route-box");
  const cancel = () => rectangle.removeAttribute("width");
  let caught = [];
  return {
    cancel,
    move(to) {
      const [x, y] = [Math.min(from[0], to[0]), Math.min(from[1], to[1])];
      const [width, height] = [Math.abs(from[0] - to[0]), Math.abs(from[1] - to[1])];
      for (const [name, value] of Object.entries({ x, y, width, height })) rectangle.setAttribute(name, value);
      const within = ([across, down]) => across >= x && across <= x + width && down >= y && down <= y + height;
      caught = $$(".token").filter((token) => within(centre(named(token.dataset.hex))));
    },
    end() {
      cancel();
      select([...kept, ...caught.map((token) => token.dataset.figure)]);
      chooseTool("move");
    },
  };
}

function toggleToken(token) {
  if (token) toggle(token.dataset.figure);
  return true;
}

addTool("move", {
  begin: ({ at, event }) => event.shiftKey && box(at, selected.length > 1 ? selected : []),
  tap: ({ token, event }) => event.shiftKey && toggleToken(token),
});

// For touch screens, which have no Shift key.
addTool("select", {
  begin: ({ token, at }) => !selected.includes(token?.dataset.figure) && box(at, []),
  tap: ({ token }) => toggleToken(token),
});

on("click", ({ target }) => {
  const { turn: steps, lift: lifts, posture } = target.closest("#map-selected button")?.dataset ?? {};
  if (steps) turn(selected[0], +steps);
  if (lifts !== undefined) lift(selected);
  if (posture) send("posture", { fighter: selected[0], posture });
  if (target.closest("#selected-door")) send(doorAtHand.command, doorAtHand.values);
});

// "version" is included because the cached previews depend on it, and the same reply swaps it in.
for (const part of ["map-tokens", "map-tray", "version"]) afterPart(part, () => select(selected));
