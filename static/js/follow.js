// The entry point of the pages that only follow a fight: a player's view and a sheet.
import "./live.js";

if (document.getElementById("map")) import("./map_view.js");
