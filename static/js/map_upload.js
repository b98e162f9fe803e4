// Sends a map's file with a progress bar. After a refusal the file stays chosen, and the cause is shown.
import { $ } from "./page.js";

const form = $("#map-upload");
const bar = $("progress", form);
let request = null;

function showProgress(text) {
  $("#upload-progress").hidden = !text;
  $("#upload-progress span").textContent = text;
  $("button.primary", form).disabled = Boolean(text);
}

function fail(why) {
  showProgress("");
  $("#upload-problem").textContent = why;
  if (why) $("#upload-problem").scrollIntoView({ block: "nearest" });
}

function stored(picture) {
  showProgress("");
  form.dispatchEvent(new CustomEvent("uploaded", { detail: { picture } }));
}

function finish() {
  const { url, picture, problem } = request.response ?? {};
  if (url) location.assign(url);
  else if (picture) stored(picture);
  else if (problem) fail(problem);
  else if (request.status === 413) fail("The file is larger than this server, or a proxy in front of it, lets through.");
  else if (request.status < 500) fail("You may have been signed out. Reload the page and try again.");
  else fail("The server could not do that. Try again: the same file is never added twice.");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  fail("");
  const file = form.elements.file.files[0];
  const { pictureBytes, fileBytes } = form.dataset;
  const limit = file.type.startsWith("image/") ? pictureBytes : fileBytes;
  const megabytes = (bytes) => Math.ceil(bytes / 2 ** 20);
  if (file.size > limit) return fail(`The file is ${megabytes(file.size)} MB, which is larger than the limit of ${megabytes(limit)} MB.`);

  request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
    showProgress(`Uploading: ${Math.floor((100 * loaded) / total)}%`);
  };
  request.upload.onload = () => {
    bar.removeAttribute("value");
    // Once the server has the file, the upload cannot be stopped.
    $("#upload-stop").hidden = true;
    showProgress("Preparing the picture…");
  };
  request.onload = finish;
  request.onerror = () => fail("The upload broke off. Try again: the same file is never added twice.");
  request.onabort = () => showProgress("");
  request.open("POST", form.action);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.send(new FormData(form));
  bar.value = 0;
  $("#upload-stop").hidden = false;
  showProgress("Uploading: 0%");
});

$("#upload-stop").addEventListener("click", () => request.abort());
form.addEventListener("change", () => ($("#upload-problem").textContent = ""));
