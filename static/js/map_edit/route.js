// Shows the server's preview of a move: its path, distance and pace, and how far the figure may go.
import { centre } from "../hexes.js";
import { status, viewport } from "../map_view.js";
import { $ } from "../page.js";

const LABEL_PIXELS = 14;

// Previews are cached until the fight changes.
let answers = new Map();
let version;

export function assess(figures, hex) {
  if (version !== $("#version").textContent) answers = new Map();
  version = $("#version").textContent;
  const query = `${new URLSearchParams({ fighters: figures.join(" "), place: hex ?? "" })}`;
  if (!answers.has(query)) {
    // If the preview fails, the move still goes ahead, and its own reply reports any problem.
    const failed = () => {
      answers.delete(query);
      return {};
    };
    answers.set(query, fetch(`path/?${query}`).then((reply) => reply.json()).catch(failed));
  }
  return answers.get(query);
}

export function drawRoute({ line = "", spots = "", kind = "", label = "", detail = "", warning = "" }, hex) {
  const text = $("#route-label");
  $("#map-route").dataset.kind = kind;
  for (const element of [$("#map-route"), text]) element.toggleAttribute("data-warned", Boolean(warning));
  for (const path of [$("#route-line"), $("#route-casing")]) path.setAttribute("d", line);
  $("#route-spots").setAttribute("d", spots);
  text.textContent = label;
  if (!label) return;
  placeLabel(text, centre(hex));
  status(warning || detail ? `${label}. ${warning} ${detail}`.trim() : label);
}

// Above the finger, and inside the view.
function placeLabel(text, [x, y]) {
  const { scale } = viewport.look;
  const view = text.ownerSVGElement.viewBox.baseVal;
  text.setAttribute("font-size", LABEL_PIXELS * scale);
  const width = text.getComputedTextLength();
  const gap = Math.max(34 * scale, 28);
  const margin = 6 * scale;
  text.setAttribute("x", Math.max(view.x + margin, Math.min(x - width / 2, view.x + view.width - width - margin)));
  text.setAttribute("y", y - gap > view.y + 60 * scale ? y - gap : y + gap + LABEL_PIXELS * scale);
}

// One request at a time. The next asks only about the hex that the pointer has reached by then.
let wanted = null;
let asking = false;

export async function showRoute(figures, hex) {
  if (wanted && `${wanted.hex}` === `${hex}`) return;
  wanted = { figures, hex };
  if (asking) return;
  asking = true;
  let asked;
  while (wanted && wanted !== asked) {
    asked = wanted;
    const answer = await assess(asked.figures, asked.hex);
    if (wanted) drawRoute(answer, asked.hex);
  }
  asking = false;
}

export function clearRoute() {
  wanted = null;
  drawRoute({});
}

export function drawReach(reach = []) {
  const paths = reach.map(({ gait, border }) => {
    const path = document.createElementNS($("#map-route").namespaceURI, "path");
    path.setAttribute("class", gait);
    path.setAttribute("d", border);
    return path;
  });
  $("#route-reach").replaceChildren(...paths.reverse());
}
