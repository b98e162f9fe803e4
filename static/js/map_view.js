// Looking at an encounter's map, with a cursor that says what is in a hex.
import { centre, DOWN, extent, hexAt, named, outline } from "./hexes.js";
import { followFigures, keepView, keptView, onPhone, openOnFigures } from "./map_framing.js";
import { ground, inside, lineAt, lineInWords, paintInWords } from "./map_ground.js";
import { $, $$, afterPart } from "./page.js";
import { arrangeTokens, largeUnder, tokenUnder } from "./token_layout.js";
import { ARROWS, Viewport } from "./viewport.js";

const HOVER_PIXELS = 8;

export { ground, inside };
export const view = $("#map-view");
// A vehicle comes before its riders.
export const tokensAt = (hex) => $$(`.token[data-hex="${hex}"]`);
export const tokenAt = (hex) => $(`.token[data-hex="${hex}"]`) ?? largeUnder(centre(hex));
export let cursor = null;

// The map that the view was last framed for, and the scale at which the tokens were last arranged.
let framed, arranged;

export const viewport = new Viewport(view, {
  extent: () => ground() && extent(+ground().columns, +ground().rows),
  focus: () => cursor && centre(cursor),
  margin: onPhone() ? 20 : 44,
  drawn(look) {
    if (framed) keepView(framed, look);
    if (arranged === viewport.look.scale) return;
    arranged = viewport.look.scale;
    arrangeTokens(arranged);
  },
});

export function status(text) {
  $("#map-status").textContent = text || `One hex is ${ground().metres} m.`;
  $("#map-status").classList.toggle("idle", !text);
}

export const draw = () => viewport.draw();
export const pointAt = (event) => viewport.pointAt(event);

function marksAt(hex) {
  const isHere = (mark) => (mark.dataset.at ? mark.dataset.at === `${hex}` : mark.isPointInFill(new DOMPoint(...centre(hex))));
  return new Set($$("#map-marks [data-says]").filter(isHere).map((mark) => mark.dataset.says));
}

function groundAt(hex) {
  const line = lineAt(centre(hex), DOWN * 0.6);
  return [paintInWords(hex), line && `beside: ${lineInWords(line)}`].filter(Boolean);
}

export function point(hex, token = hex && tokenAt(hex)) {
  cursor = hex;
  $("#map-cursor").setAttribute("d", hex ? outline(hex) : "");
  status(hex && [token ? $("title", token).textContent : `Hex ${hex.join(", ")}`, ...groundAt(hex), ...marksAt(hex)].join(" · "));
}

// As the viewport's gestures, but in hexes; only a drag's `move` is given a point. Last comes the token pressed, if any.
export const gestures = { begin: () => null, tap: (hex, at, event, token) => point(hex, token) };

function pressed(at) {
  const token = tokenUnder(at) ?? tokenAt(hexAt(at));
  return { token, hex: token ? named(token.dataset.hex) : hexAt(at) };
}

viewport.gestures.begin = (at, event) => {
  const { hex, token } = pressed(at);
  const drag = gestures.begin(hex, at, event, token);
  return drag && { ...drag, end: (to) => drag.end(hexAt(to), to) };
};

viewport.gestures.tap = (at, event) => {
  const { hex, token } = pressed(at);
  if (inside(hex)) gestures.tap(hex, at, event, token);
};

// Not in the status, which may be asking for a hex, and which screen readers read out.
viewport.gestures.hover = (at) => {
  const line = ground() && lineAt(at, HOVER_PIXELS * viewport.look.scale);
  $("#map-under").textContent = line ? lineInWords(line) : paintInWords(hexAt(at));
};
view.addEventListener("pointerleave", () => $("#map-under")?.replaceChildren());

view.addEventListener("keydown", (event) => {
  const step = ARROWS[event.key];
  if (!step || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const next = [cursor[0] + step[0], cursor[1] + step[1]];
  if (inside(next)) point(next);
  viewport.follow(centre(cursor));
});

view.addEventListener("focus", () => {
  if (!cursor || !inside(cursor)) point(named(($("[data-mine]") ?? $(".token.up"))?.dataset.hex ?? "0,0"));
});

function laidOut() {
  const map = ground() && `${ground().columns} ${ground().rows} ${ground().metres}`;
  arranged = null;
  if (map && map !== framed && view.clientWidth) {
    const kept = keptView(map);
    framed = map;
    if (kept) viewport.show(kept.look);
    else openOnFigures(viewport, +ground().metres);
    point(null);
  }
  draw();
}
afterPart("map-ground", laidOut);
afterPart("map-marks", laidOut);
afterPart("map-tokens", () => {
  laidOut();
  followFigures(viewport, +ground()?.metres);
});
laidOut();
