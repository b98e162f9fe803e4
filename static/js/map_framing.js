// Chooses what part of the map is in view: at first the figures, later where the user left it, and whoever is up.
import { DOWN, centre, named } from "./hexes.js";
import { $, $$ } from "./page.js";

// The view opens on no less ground than this, and no closer than this many SVG units to a pixel.
const LEAST_METRES = 18;
const CLOSEST = 0.8;
const KEY = `view:${location.pathname}`;

export const onPhone = () => matchMedia("(max-width: 699px)").matches;
const placeOf = (token) => centre(named(token.dataset.hex));

export function openOnFigures(viewport, metres) {
  const own = $(".token.up[data-mine]") ?? $(".token[data-mine]");
  const tokens = own && onPhone() ? [own] : $$("#map-tokens .token");
  if (!tokens.length) return viewport.fit();
  const { clientWidth, clientHeight } = viewport.element;
  const least = ((LEAST_METRES / metres) * DOWN) / Math.min(clientWidth, clientHeight);
  viewport.frame(tokens.map(placeOf), Math.max(least, CLOSEST));
}

// Storage may be full or forbidden. The map must work all the same.
export function keepView(map, look) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ map, look }));
  } catch {}
}

export function keptView(map) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    return kept?.map === map ? kept : null;
  } catch {
    return null;
  }
}

const whoIsUp = () => ["label", "hex"].map((key) => $(".token.up")?.dataset[key]).join(" ");
const isPlaced = () => Boolean($(".token[data-mine]"));
let before = { up: whoIsUp(), placed: isPlaced() };

// The user's own panning stands until another figure is up, that figure moves, or the user's own figure is placed.
export function followFigures(viewport, metres) {
  const now = { up: whoIsUp(), placed: isPlaced() };
  if (now.placed && !before.placed) openOnFigures(viewport, metres);
  else if (now.up !== before.up && $(".token.up")) viewport.follow(placeOf($(".token.up")));
  before = now;
}
