// Placing and moving figures, by dragging them or by picking them up and choosing a hex.
import { hexAt, named } from "../hexes.js";
import { cursor, inside, point, pointAt, status, tokenAt, tokensAt, view } from "../map_view.js";
import { $, $$, on, onPart } from "../page.js";
import { pickTarget } from "../targets.js";
import { grip, tokenUnder } from "../token_layout.js";
import { aimAt } from "./aiming.js";
import { assess, clearRoute, drawRoute, showRoute } from "./route.js";
import { groupOf, lift, nameOf, select, selected, toggle, tokenOf, turn } from "./selection.js";
import { addTool, chooseTool, send } from "./tools.js";

// The figures that are picked up and waiting for a hex, and the move that is waiting for its warning to be answered.
let carried = [];
let warned = null;
export const carrying = () => carried.length > 0;

const SIDES = ["party", "allies", "enemies", "rivals", "neutral"];
const sideOf = (token) => SIDES.find((side) => token.classList.contains(side));

const isObject = (token) => Boolean(token?.matches(".object"));

function carry(figures) {
  select(figures);
  carried = selected;
  if (carrying()) status(`Choose a hex for ${nameOf(carried)}, or click a figure to stop.`);
}

function letGo() {
  if ($("#map-warning").contains(document.activeElement)) view.focus({ preventScroll: true });
  carried = [];
  warned = null;
  $("#map-warning").hidden = true;
  clearRoute();
}

function put(figures, hex, answer) {
  const values = { place: `${hex}`, reposition: answer === "reposition" };
  if (answer === "dice") values.throw = "typed";
  if (figures.length > 1) return send("place_group", { ...values, fighters: figures.join(" ") });
  return send("place", { ...values, fighter: figures[0] });
}

function warn(figures, hex, answer) {
  warned = { figures, hex };
  drawRoute(answer, hex);
  $("#warning-text").textContent = answer.warning;
  $("[data-answer=dice]").hidden = !answer.rolls;
  $("#map-warning").hidden = false;
  $("#map-warning [data-answer=move]").focus({ preventScroll: true });
}

async function placeFromTray(figures, hex) {
  await put(figures, hex);
  // The next figure is picked up at once, so that placing a side is one click each.
  const next = figures.length === 1 && $("[data-place]");
  if (next) carry([next.dataset.place]);
}

async function drop(figures, hex) {
  letGo();
  if (!inside(hex)) return status("That is off the map, so nobody has moved.");
  const [leader] = figures;
  // Nobody can charge a reserve, who has not arrived, or a fallen figure.
  const other = tokenAt(hex)?.matches(`.reserve, [data-down], [data-figure="${leader}"]`) ? null : tokenAt(hex)?.dataset.figure;
  point(hex);
  if (!tokenOf(leader)) return placeFromTray(figures, hex);
  if (tokenOf(leader).dataset.hex === `${hex}`) return;
  const boards = isObject(tokenAt(hex)) && !isObject(tokenOf(leader));
  if (other && figures.length === 1 && !boards && !tokenOf(leader).matches(".rider, .reserve")) {
    return htmx.ajax("GET", `form/?kind=collision&actor=${leader}&target=${other}`, { source: view });
  }
  const answer = await assess(figures, hex);
  if (answer.warning && answer.kind !== "refused") warn(figures, hex, answer);
  else put(figures, hex);
}

function drag(token, from) {
  const middle = grip(token, from);
  const figures = groupOf(token.dataset.figure);
  const home = token.getAttribute("transform");
  const withRiders = isObject(token) ? tokensAt(token.dataset.hex) : [token];
  let over = null;
  const cancel = () => {
    for (const each of withRiders) each.setAttribute("transform", home);
    token.classList.remove("held");
    if (over) clearRoute();
  };
  return {
    cancel,
    move(to) {
      if (!over) {
        letGo();
        select(figures);
        token.classList.add("held");
      }
      // A token may be drawn larger than its hex, so hit-test it as drawn.
      const other = tokenUnder(to);
      over = other && !withRiders.includes(other) && (figures.length === 1 || isObject(other)) ? named(other.dataset.hex) : hexAt(middle(to));
      for (const each of withRiders) each.setAttribute("transform", `translate(${middle(to).join(" ")})`);
      if (inside(over)) return showRoute(figures, over);
      clearRoute();
      status();
    },
    end() {
      cancel();
      drop(figures, over);
    },
  };
}

const begin = ({ token, at }) => token && drag(token, at);

// A click on the acting figure's own side only selects the token, and must not make it the target.
function isOnActorsSide(figure) {
  const actor = $("#f-target") && tokenOf($("#f-actor")?.value);
  return Boolean(actor) && sideOf(actor) === sideOf(tokenOf(figure));
}

function tap({ hex, token }) {
  if (carrying() && (tokenOf(carried[0]) || !token || isObject(token))) return drop(carried, hex);
  letGo();
  const figure = token?.dataset.figure;
  select(figure ? [figure] : []);
  if (!figure) aimAt(hex);
  else if (!isOnActorsSide(figure)) {
    aimAt(null);
    pickTarget(figure);
  }
  return figure;
}

function key(event) {
  const here = tokensAt(cursor);
  const figure = (here.find((token) => token.matches(".selected")) ?? (cursor && tokenAt(cursor)))?.dataset.figure;
  if (event.key === "Escape") {
    letGo();
    select([]);
    point(cursor);
  } else if (event.key.startsWith("Arrow") && carrying()) {
    showRoute(carried, cursor);
  } else if (!figure || carrying() || event.shiftKey) {
    return false;
  } else if (event.key === "Enter") {
    carry(groupOf(figure));
  } else if (event.key === "[" || event.key === "]") {
    select([figure]);
    turn(figure, event.key === "]" ? 1 : 5);
  } else if (event.key === "Delete") {
    lift(groupOf(figure));
  } else {
    return false;
  }
  return true;
}

addTool("move", { begin, tap, key });
addTool("select", { begin });

on("click", ({ target }) => {
  const answer = target.closest("[data-answer]")?.dataset.answer;
  if (!answer || !warned) return;
  const { figures, hex } = warned;
  letGo();
  point(hex);
  if (answer !== "cancel") put(figures, hex, answer);
});
$("#map-warning").addEventListener("keydown", (event) => event.key === "Escape" && letGo());
// The fight has changed, so the warning may no longer be true.
onPart("version", ({ part, fragment }) => warned && part.textContent !== fragment.textContent && letGo());

// The figures that a button in the tray stands for.
function waitingAt(target) {
  const { place, placeAll } = target.closest("#map-tray button")?.dataset ?? {};
  return (placeAll ?? place)?.split(" ") ?? [];
}

on("click", ({ target, shiftKey }) => {
  const figures = waitingAt(target);
  if (!figures.length) return;
  chooseTool("move");
  view.focus({ preventScroll: true });
  if (!shiftKey) return carry(figures);
  select(selected.filter((figure) => !tokenOf(figure)));
  figures.forEach(toggle);
  carry(selected);
});

// Figures can also be dragged out of the tray.
on("pointerdown", ({ target }) => {
  const waiting = waitingAt(target);
  if (!waiting.length) return;
  const figures = waiting.length > 1 ? waiting : groupOf(waiting[0]);
  on("pointerup", (event) => {
    if (view.contains(document.elementFromPoint(event.clientX, event.clientY))) drop(figures, hexAt(pointAt(event)));
  }, { once: true });
});
