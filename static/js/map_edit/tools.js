// Dispatches pointer and key events on the map to the selected tool.
import { centre } from "../hexes.js";
import { cursor, gestures, inside, point, tokensAt, view } from "../map_view.js";
import { $ } from "../page.js";
import { write } from "../writes.js";

export const chosenTool = () => $("#map [name=tool]:checked").value;
export const chooseTool = (name) => $(`#map [name=tool][value="${name}"]`).click();
export const send = (command, values) => write(`do/${command}/`, values, view);

const tools = [];

// `name` is the value of the tool's radio button. Several may share one: the first to return something takes the event.
// A tool may have `begin(press)`, which returns a drag's { move, end, cancel }, `tap(press)` and `key(event)`.
// A press is { hex, at, event, token }, with `at` in SVG units.
export function addTool(name, tool) {
  tools.push({ name, ...tool });
}

function offer(gesture, detail) {
  for (const tool of tools) {
    const taken = tool.name === chosenTool() && tool[gesture]?.(detail);
    if (taken) return taken;
  }
  return null;
}

gestures.begin = (hex, at, event, token) => (inside(hex) ? offer("begin", { hex, at, event, token }) : null);

gestures.tap = (hex, at, event, token) => {
  point(hex, token);
  offer("tap", { hex, at, event, token });
};

// On a vehicle, each press of the key goes on to the next of its riders.
function nextAtCursor() {
  const tokens = tokensAt(cursor);
  return tokens[(tokens.findIndex((token) => token.matches(".selected")) + 1) % tokens.length];
}

view.addEventListener("keydown", (event) => {
  if (!cursor) return;
  if (offer("key", event)) return event.preventDefault();
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  gestures.tap(cursor, centre(cursor), event, nextAtCursor());
});
