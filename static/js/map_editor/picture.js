// Replaces the map's picture. Once the server has the file it is a change like any other, so it can be undone.
import "../map_upload.js";
import { $ } from "../page.js";
import { save } from "./saving.js";

$("#map-upload").addEventListener("uploaded", ({ detail, target }) => {
  save({ picture: detail.picture });
  target.reset();
});
