// Refuses a file that is too large before it is sent.
import { on } from "./page.js";

on("change", ({ target }) => {
  if (!target.dataset.limit) return;
  target.setCustomValidity(target.files[0]?.size > target.dataset.limit ? target.dataset.tooLarge : "");
  target.reportValidity();
});
