// The GM's tray of requests: draws the paths that players ask to take.
import { $, $$, afterPart } from "./page.js";

function drawPaths() {
  $("#route-asked").setAttribute("d", $$("#requests .request").map(({ dataset }) => dataset.line).join(" "));
}
afterPart("requests", drawPaths);
drawPaths();
