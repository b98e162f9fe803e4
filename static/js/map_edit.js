// The GM's hand on the map. Each file adds its own tools.
import "./map_edit/doors.js";
import "./map_edit/fog.js";
import "./map_edit/overlay.js";
import "./map_edit/painting.js";
import "./map_edit/tokens.js";
import "./map_fog.js";
