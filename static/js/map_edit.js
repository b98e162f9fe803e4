// The entry point of the GM's map tools. Each module registers its own.
// While a patrol is being drawn it takes every click, so it comes first.
import "./map_edit/patrol.js";
import "./map_edit/doors.js";
import "./map_edit/fog.js";
import "./map_edit/overlay.js";
import "./map_edit/tokens.js";
import "./map_fog.js";
import { $ } from "./page.js";

// Most fights need no drawing, so its scripts are not part of the page's weight.
$("#map-draw").addEventListener("change", async () => (await import("./map_edit/drawing.js")).showPalette());
