// Asks for more runs while the page is visible. The server plays only as many as it is asked for.
import "./leaving.js";
import { $, $$, afterPart, on, speak } from "./page.js";

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 500;
const button = $("#stop");
let pause = FIRST_PAUSE;
let stopped = false;
let asking = false;

const tallies = () => $("#progress progress").dataset.tallies;

async function ask() {
  if (asking) return;
  asking = true;
  while (tallies() && !stopped && !document.hidden) {
    await htmx.ajax("GET", "figures/", { source: "#progress", values: { tallies: tallies() } }).catch(() => stop(true));
    await new Promise((resume) => setTimeout(resume, pause));
    if ($("#progress progress").value) pause = Math.min(LONGEST_PAUSE, 2 * pause);
  }
  asking = false;
  if (tallies()) return;
  button.hidden = true;
  speak("The forecast is complete.");
}

function stop(wanted) {
  stopped = wanted;
  button.textContent = stopped ? "Go on" : "Stop";
  ask();
}

// The map's layers follow the marks, which are framed round the figures and the falls.
function frame() {
  for (const layer of $$("#falls-map .layer")) layer.setAttribute("viewBox", $("#falls svg").getAttribute("viewBox"));
}
afterPart("falls", frame);
frame();

button.addEventListener("click", () => stop(!stopped));
on("htmx:responseError", () => stop(true));
on("visibilitychange", ask);
ask();
