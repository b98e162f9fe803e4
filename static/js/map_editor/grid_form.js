// The scale and the grid. The server draws the preview, and Apply saves exactly the grid that it drew.
import { $, on } from "../page.js";
import { show } from "./canvas.js";
import { save, saved } from "./saving.js";

const form = $("#map-grid");
const fields = form.elements;
// Each of these sets the scale, so only the last one typed in counts.
const SCALES = ["marked_m", "square_m", "width_m"];

// The fields that were typed in, and the length of the marked line on the saved map.
const typed = new Set();
let marked = null;
let preview = null;
let asking = Promise.resolve();
let asked = 0;

const changing = () => typed.size > 0;

function describe(problem = "") {
  const map = preview ?? saved;
  show(map);
  for (const [name, value] of Object.entries(map.fields)) {
    if (fields[name] && !typed.has(name)) fields[name].value = value;
  }
  $("#map-summary").textContent = map.summary;
  $("#map-problem").textContent = problem;
  $("#map-narrow").hidden = !map.narrow_doors;
  $("#map-narrow span").textContent = map.narrow_doors;
  $("#map-finer").hidden = !map.finer_hex_m;
  $("#map-finer").textContent = `Use hexes of ${map.finer_hex_m} m`;
  $("#map-apply").hidden = !changing();
}

async function ask() {
  const turn = ++asked;
  const query = new URLSearchParams([...typed].map((name) => [name, fields[name].value]));
  if (typed.has("marked_m")) query.set("marked_now_m", marked);
  const reply = await fetch(`grid/?${query}`).then((answer) => answer.json()).catch(() => ({ problem: "The server did not answer." }));
  if (turn !== asked) return;
  preview = reply.map ?? null;
  describe(reply.problem);
}

function typeIn(name) {
  if (SCALES.includes(name)) SCALES.forEach((other) => typed.delete(other));
  typed.add(name);
  asking = ask();
}

export function reset() {
  asked++;
  typed.clear();
  preview = marked = null;
  $("#map-marked")?.setAttribute("hidden", "");
  describe();
  document.dispatchEvent(new Event("map:reset"));
}

export function measured(metres) {
  marked = metres;
  $("#map-marked").hidden = false;
  if (typed.has("marked_m")) typeIn("marked_m");
  else fields.marked_m.value = +metres.toFixed(2);
  // Deferred, since the click in progress would take the focus back.
  setTimeout(() => {
    fields.marked_m.focus();
    fields.marked_m.select();
  });
}

form.addEventListener("input", ({ target }) => typeIn(target.name));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await asking;
  if (!preview) return;
  // Removes the notice that the scale is a guess.
  if (preview.grid.width_m !== saved.grid.width_m) $(".editor > .notice")?.remove();
  save({ grid: preview.grid });
  reset();
});

$("#map-cancel").addEventListener("click", reset);

$("#map-finer").addEventListener("click", () => {
  fields.hex_m.value = (preview ?? saved).finer_hex_m;
  typeIn("hex_m");
});

let scale = saved.grid.width_m;
on("map:changed", () => {
  const rescaled = scale !== saved.grid.width_m;
  scale = saved.grid.width_m;
  if (rescaled) reset();
  else if (changing()) asking = ask();
  else describe();
});
