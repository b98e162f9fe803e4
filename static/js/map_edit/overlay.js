// Draws the roll form's line of fire on the map.
import { draw } from "../map_view.js";
import { $, afterPart } from "../page.js";

function showOverlay() {
  $("#map-overlay").innerHTML = $("#odds [data-state]")?.innerHTML ?? "";
  draw();
}
afterPart("odds", showOverlay);
afterPart("action", showOverlay);
showOverlay();
