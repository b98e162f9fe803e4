// A player's panel. It remembers the player's choices, and asks the server to render the rest.
import { centre, hexAt, named } from "./hexes.js";
import { drawReach, drawRoute } from "./map_edit/route.js";
import { cursor, draw, gestures, ground, inside, point, tokenAt, view, viewport } from "./map_view.js";
import { grip } from "./token_layout.js";
import { $, $$, afterPart, on, onPart, speak, writing } from "./page.js";
import { hasTask, putTaskBack } from "./task_draft.js";

const TYPING = "typesDice";
const DICE = "#play input:not([type], #p-task *)";
const NOTHING_OPEN = { place: "", moving: "", menu: "", offer: "" };
let picks = {};
let unfolded = hasTask();

const field = (name) => $(`#acting [name=${name}]`)?.value;
const mayMove = () => JSON.parse($("#acting")?.dataset.reach ?? "[]").length > 0;
const stepsIn = ({ offer }) => offer?.startsWith("step_in:");

// Whether the player types real dice is remembered between visits. Storage may be forbidden.
let typing = "";
try {
  typing = localStorage.getItem(TYPING) ?? "";
} catch {}

function refresh() {
  if (writing()) return;
  // htmx rejects a request that a newer one replaces.
  htmx.ajax("GET", `turn/?${new URLSearchParams({ ...picks, typing })}`, { source: "#play-asker" }).catch(() => {});
}

function pick(values) {
  picks = { ...picks, actor: field("actor") ?? "", ...values };
  refresh();
}

function placeOf(label) {
  const token = $$(".token[data-hex]").find(({ dataset }) => dataset.label === label);
  return token && centre(named(token.dataset.hex));
}

function bringIntoView(target) {
  const place = placeOf(target);
  if (place) viewport.follow(place, placeOf(field("actor")));
}

function picked({ target }) {
  const name = target.dataset.pick;
  if (!name) return;
  const ticked = target.checked ? "on" : "";
  const value = target.type === "checkbox" ? ticked : target.value;
  if (name === "typing") {
    typing = value;
    try {
      localStorage.setItem(TYPING, typing);
    } catch {}
    refresh();
  } else if (name === "actor") {
    picks = { actor: value };
    refresh();
  } else {
    // Careful aim and haste rule each other out.
    const other = { hasty: "careful_aim", careful_aim: "hasty" }[name];
    if (other) delete picks[other];
    // Otherwise the hex that was aimed at would be read as a move.
    if (name === "target" || name === "deed") delete picks.place;
    if (name === "target") bringIntoView(value);
    pick({ [name]: value });
  }
}
on("change", picked);

function isAsDrawn(control) {
  if (control.type === "checkbox") return control.checked === control.defaultChecked;
  return control.value === ($("[selected]", control) ?? control.options[0])?.value;
}

function fold() {
  $("#p-more")?.setAttribute("aria-expanded", unfolded);
  $("#p-folded")?.toggleAttribute("hidden", !unfolded);
}

on("click", ({ target }) => {
  if (target.id === "p-stay") pick(NOTHING_OPEN);
  if (target.dataset.picks) pick(JSON.parse(target.dataset.picks));
  if (target.id !== "p-more") return;
  unfolded = !unfolded;
  fold();
  if (unfolded) $("#p-folded").scrollIntoView({ block: "nearest" });
});

on("keydown", ({ target, key }) => key === "Enter" && target.matches("#p-dice input") && $("#play .go .primary").click());

// Puts each typed face beside its die's name. A player's dice always come in the same order.
function nameFaces() {
  const faces = $("#p-handful")?.value.match(/[^\s.,]+/g) ?? [];
  $$("#p-handful-legend span").forEach((die, place) => (die.dataset.face = faces[place] ?? ""));
}
on("input", nameFaces);

// The server says whether an empty hex is aimed at or walked to. A drag is always a move.
function tap(hex, token = tokenAt(hex), moving = Boolean($("#p-move"))) {
  point(hex, token);
  const label = token?.dataset.label;
  if (!field("actor")) return;
  if (label === field("actor")) pick(NOTHING_OPEN);
  else if (label) pick({ ...NOTHING_OPEN, target: label });
  else if (mayMove() || $("#p-lists[data-at-a-spot]")) pick({ ...NOTHING_OPEN, place: `${hex}`, moving: moving ? "on" : "" });
}
gestures.tap = (hex, at, event, token) => tap(hex, token ?? undefined);
gestures.begin = (hex, from) => {
  const own = tokenAt(hex);
  if (!mayMove() || own?.dataset.label !== field("actor")) return null;
  const middle = grip(own, from);
  function end(pointed, at) {
    const to = hexAt(middle(at));
    // A large figure may step to a hex that it already fills.
    const token = tokenAt(pointed) === own && `${to}` !== `${hex}` ? null : tokenAt(pointed);
    if (inside(to)) tap(to, token ?? null, true);
  }
  return { move: (at) => point(hexAt(middle(at))), cancel() {}, end };
};
view.addEventListener("keydown", ({ key }) => key === "Enter" && cursor && tap(cursor));

on("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "post" || detail.elt.id === "say") return;
  // If the list has just changed, the button below it still holds the old choice.
  const [wanted, offered] = [$("#p-deed")?.value, $("#p-deed [selected]")?.value];
  if (detail.elt.matches("#p-go, #p-all") && !stepsIn(detail.parameters) && wanted !== offered) detail.parameters.deed = wanted;
  if (detail.elt.id === "p-task") detail.parameters.die0 = $("#p-task-die")?.value ?? "";
  else detail.formData.delete("label");
  detail.parameters.typing = typing;
  // A refresh that is still in flight describes the fight before this action.
  htmx.trigger("#play-asker", "htmx:abort");
});

// Typed dice survive a redraw, but not the action that they were for.
let typed = [];
let acted = false;
on("htmx:beforeSwap", ({ detail }) => {
  acted = detail.requestConfig.verb === "post" && detail.xhr.status === 200 && detail.requestConfig.elt.id !== "say";
  if (!acted) return;
  // After a move, or after ending a wait, the chosen attack is kept.
  const { elt, parameters } = detail.requestConfig;
  if (elt.id === "p-walk") picks = { ...picks, ...NOTHING_OPEN };
  else if (!stepsIn(parameters)) picks = {};
  unfolded = false;
  for (const box of $$(DICE)) box.value = "";
  fold();
  if (ground()) point(null);
  scrollTo({ top: 0 });
});
on("written", refresh);
on("streamed", refresh);

let moment = field("moment");
onPart("play", () => (typed = $$(DICE).map(({ id, value }) => [id, value])));

function mark() {
  const target = $("#p-target")?.value;
  for (const token of $$(".token")) token.classList.toggle("targeted", token.dataset.label === target);
}

function show() {
  const move = $("#p-move")?.dataset;
  drawReach(JSON.parse($("#acting")?.dataset.reach ?? "[]"));
  drawRoute(JSON.parse(move?.route ?? "{}"), move && named(move.place));
  $("#map-overlay").innerHTML = $("#p-odds template")?.innerHTML ?? "";
  mark();
  fold();
  putTaskBack();
  nameFaces();
  draw();
}

afterPart("play", () => {
  if (field("moment") === moment) {
    for (const [id, value] of typed) if (document.getElementById(id)) document.getElementById(id).value = value;
  } else if (!acted) {
    // The fight has moved on, so close any open choice but keep the hex that is aimed at.
    picks = { ...picks, ...NOTHING_OPEN, place: $("#p-place")?.value ?? "" };
  }
  if (field("actor") && picks.actor !== field("actor")) picks = {};
  moment = field("moment");
  show();
  if (!acted && $("#play").contains(document.activeElement)) speak($("#p-odds")?.innerText ?? "");
});
afterPart("map-tokens", mark);

// On a phone the log is out of sight, so its newest line is repeated above the buttons.
function repeatLatest() {
  if (($("#log .pages")?.dataset.page ?? "1") !== "1") return;
  $("#latest").innerHTML = $("#log :is(.entry:not(.struck), .message:not(:has(button))) .said")?.innerHTML ?? "";
}
on("chatted", repeatLatest);
afterPart("log", repeatLatest);
repeatLatest();
show();
if (typing) refresh();
// On a slow network, the player may have made choices before this script loaded.
for (const target of $$("[data-pick]")) if (!isAsDrawn(target)) picked({ target });
