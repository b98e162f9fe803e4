// The entry point of the table's screen, which runs unattended: it frames the action and makes its text fit.
import "./live.js";
import "./map_fog.js";
import "./pings.js";
import { DOWN, centre, named } from "./hexes.js";
import { ground, view, viewport } from "./map_view.js";
import { $, $$, on } from "./page.js";
import { arrangeTokens } from "./token_layout.js";

// Tokens and their names are drawn for a rem of this many pixels, and grow with it.
const PLAIN_REM = 16;
// The view is no closer than this many hexes from top to bottom, and no further while it follows a scattered fight.
const FEWEST_HEXES = 11;
const MOST_HEXES = 30;
const SMALLEST_FIT = 0.3;
const STILL = 3000;

const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
const placeOf = (token) => centre(named(token.dataset.hex));
const scaleFor = (hexes) => (hexes * DOWN) / view.clientHeight;

function fitText() {
  for (const box of $$(".fitted")) {
    const overflows = () => box.scrollHeight > box.clientHeight + rem() / 10 || box.scrollWidth > box.clientWidth + 1;
    box.style.removeProperty("--fit");
    for (let fit = 0.95; fit > SMALLEST_FIT && overflows(); fit -= 0.05) box.style.setProperty("--fit", fit);
  }
}

// The points to keep in view: whoever is up, then those in the last result, then the nearest others, while they fit.
function action() {
  const tokens = $$("#map-tokens .token");
  if (!tokens.length) return [];
  const up = $(".token.up") ?? tokens[0];
  const [x, y] = placeOf(up);
  const told = $(".result p")?.textContent ?? "";
  const away = (token) => Math.hypot(placeOf(token)[0] - x, placeOf(token)[1] - y);
  const isTold = (token) => Number(told.includes(token.dataset.label));
  const widest = scaleFor(MOST_HEXES) * 0.75;
  const span = (points, axis) => Math.max(...points.map((point) => point[axis])) - Math.min(...points.map((point) => point[axis]));
  let points = [[x, y]];
  for (const token of tokens.sort((a, b) => isTold(b) - isTold(a) || away(a) - away(b))) {
    const wider = [...points, placeOf(token)];
    if (span(wider, 0) <= widest * view.clientWidth && span(wider, 1) <= widest * view.clientHeight) points = wider;
  }
  return points;
}

function inView([x, y], look) {
  const room = 0.42 * look.scale;
  return Math.abs(x - look.x) < room * view.clientWidth && Math.abs(y - look.y) < room * view.clientHeight;
}

let framed;

// Where the GM has brought the view, it stays until something happens.
const happening = () => ["#fight", "#turn", "#results"].map((part) => $(part).textContent).join();
let gatheredDuring;
on("gathered", () => (gatheredDuring = happening()));

function frame() {
  if (!ground() || !view.clientWidth) {
    framed = null;
    return;
  }
  if (gatheredDuring === happening()) return;
  gatheredDuring = null;
  const points = action();
  const scene = [$("#fight").textContent, ground().columns, ground().rows, view.clientWidth, view.clientHeight].join();
  const before = framed?.scene === scene && framed.look;
  if (points.length) viewport.frame(points, scaleFor(FEWEST_HEXES));
  else viewport.fit();
  // A map that shifts at every step is hard to follow, so the old view is kept while it still shows the action.
  const serves = before && points.every((point) => inView(point, before)) && before.scale < 1.4 * viewport.look.scale;
  if (serves) viewport.show(before);
  framed = { scene, look: viewport.look };
}

viewport.margin = 0;
viewport.drawn = () => arrangeTokens((viewport.look.scale * rem()) / PLAIN_REM);

// The styles go by these classes, because many televisions' browsers lack :has().
function markState() {
  const { classList } = $(".show");
  classList.toggle("mapless", !$("#map-ground .floor"));
  classList.toggle("between", !$("#turn").hasChildNodes());
  classList.toggle("unstarted", !$("#fight").hasChildNodes());
}

function layOut() {
  markState();
  fitText();
  frame();
}
// Runs after the parts' own listeners, which are called in microtasks.
on("streamed", () => queueMicrotask(layOut));
addEventListener("resize", layOut);
layOut();

let stilling;
function stir() {
  document.body.classList.remove("still");
  clearTimeout(stilling);
  stilling = setTimeout(() => document.body.classList.add("still"), STILL);
}
on("pointermove", stir);
stir();

const offerFullScreen = () => ($("#full-screen").hidden = !document.fullscreenEnabled || Boolean(document.fullscreenElement));
$("#full-screen").addEventListener("click", () => document.documentElement.requestFullscreen());
on("fullscreenchange", offerFullScreen);
offerFullScreen();

// Browsers offer this only over HTTPS and on localhost, and give it up whenever the tab is hidden.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
on("visibilitychange", stayAwake);
stayAwake();
