// Crops a character's picture. The server converts the file first, since a browser cannot read every format.
import { $, csrfToken } from "./page.js";

const form = $("#portrait");
const canvas = $("canvas", form);
const chooser = $("#portrait-file");
const slider = $("#crop-zoom");
const saveButton = $("button.primary", form);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The converted file, the same decoded, and the crop's centre in its pixels.
let converted, picture, x, y;

const side = () => Math.min(picture.width, picture.height) / slider.value;
const within = (centre, length) => Math.min(Math.max(centre, side() / 2), length - side() / 2);

function draw() {
  [x, y] = [within(x, picture.width), within(y, picture.height)];
  const [pen, size] = [canvas.getContext("2d"), canvas.width];
  pen.drawImage(picture, x - side() / 2, y - side() / 2, side(), side(), 0, 0, size, size);
  const corners = new Path2D();
  corners.rect(0, 0, size, size);
  corners.arc(size / 2, size / 2, size / 2, 0, 2 * Math.PI);
  pen.fillStyle = "#0008";
  pen.fill(corners, "evenodd");
}

// Moves the picture by so many pixels of the screen.
function slide(across, down) {
  x -= (across * side()) / canvas.clientWidth;
  y -= (down * side()) / canvas.clientWidth;
  draw();
}

function show(status, problem = "") {
  $("#portrait-status").textContent = status;
  $("#portrait-problem").textContent = problem;
  chooser.disabled = Boolean(status);
  saveButton.disabled = Boolean(status) || !picture;
}

// Returns the reply, or nothing once it has said what went wrong.
async function send(path, status, values) {
  const body = new FormData();
  for (const [name, value] of Object.entries(values)) body.set(name, value);
  show(status);
  const reply = await fetch(path, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } }).catch(() => null);
  if (reply?.ok && !reply.redirected) return reply;
  if (!reply || reply.status >= 500) show("", "The server did not answer. Try again.");
  else if (reply.status === 422) show("", (await reply.json()).problem);
  else if (reply.status === 413) show("", "The file is larger than this server, or a proxy in front of it, lets through.");
  else show("", "You are signed out, or may no longer change this sheet. Reload the page.");
}

chooser.addEventListener("change", async () => {
  const [file] = chooser.files;
  if (!file) return;
  picture = null;
  $("#crop").hidden = true;
  if (file.size > chooser.dataset.limit) return show("", `The file is larger than the limit of ${chooser.dataset.size}.`);
  const reply = await send("preview/", "Reading the picture…", { file });
  if (!reply) return;
  converted = await reply.blob();
  picture = await createImageBitmap(converted);
  // A face is usually near the top of a tall picture.
  [x, y, slider.value] = [picture.width / 2, 0, 1];
  $("#crop").hidden = false;
  show("");
  draw();
});

let last;
canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture((last = event).pointerId));
canvas.addEventListener("pointermove", (event) => {
  if (event.pointerId !== last?.pointerId || !canvas.hasPointerCapture(event.pointerId)) return;
  slide(event.clientX - last.clientX, event.clientY - last.clientY);
  last = event;
});
canvas.addEventListener("keydown", (event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  slide(...ARROWS[event.key].map((way) => way * 10));
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  slider.value *= event.deltaY < 0 ? 1.1 : 0.9;
  draw();
});
slider.addEventListener("input", draw);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const reply = await send("", "Saving…", { file: converted, x: x / picture.width, y: y / picture.height, zoom: slider.value });
  if (reply) location.assign((await reply.json()).url);
});
