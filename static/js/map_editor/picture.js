// Replaces the map's picture. Once the server has the file it is a change like any other, so it can be undone.
import "../map_upload.js";
import { loadAgain } from "../leaving.js";
import { $, on } from "../page.js";
import { save, saved, settled } from "./saving.js";

$("#map-upload").addEventListener("uploaded", ({ detail, target }) => {
  save({ picture: detail.picture });
  target.reset();
});

// A map with a picture has other controls than one without. The tab's Undo survives the reload.
const hadPicture = Boolean(saved.picture);
on("map:changed", () => {
  if (settled() && Boolean(saved.picture) !== hadPicture) loadAgain();
});
