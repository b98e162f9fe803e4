// Refuses a file that is too large before it is sent.
import { on } from "./page.js";

on("change", ({ target }) => {
  if (!target.dataset.limit) return;
  target.setCustomValidity(target.files[0]?.size > target.dataset.limit ? target.dataset.tooLarge : "");
  target.reportValidity();
});
// A form with `novalidate` would send it all the same.
on("submit", (event) => {
  if (event.target.querySelector("[data-limit]")?.reportValidity() === false) event.preventDefault();
}, true);
