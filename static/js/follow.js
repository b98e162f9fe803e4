// The entry point of every live page but the GM's screen.
import "./live.js";

if (document.getElementById("map")) import("./map_fog.js");
if (document.getElementById("play")) import("./play.js");
if (document.getElementById("left-on")) import("./left_on.js");
if (document.getElementById("say")) import("./chat.js");
if (document.getElementById("measure")) import("./pointing.js");
if (document.querySelector("#alert, #sheet-private")) import("./alert.js");
