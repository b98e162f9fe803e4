// A form's own write can make its page out of date. Loading the page again then would cancel the way to the next one.
import { on } from "./page.js";

// Browsers do not say when a form's request is given up, so after this long the page counts as staying.
const PATIENCE = 20000;
let leavingUntil = 0;

export const leaving = () => performance.now() < leavingUntil;
const leave = () => (leavingUntil = performance.now() + PATIENCE);

export function loadAgain() {
  if (leaving()) return;
  leave();
  location.reload();
}

addEventListener("submit", (event) => {
  if (!event.defaultPrevented) leave();
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) leavingUntil = 0;
});

on("htmx:beforeOnLoad", (event) => {
  const movesPage = ["HX-Refresh", "HX-Redirect"].some((name) => event.detail.xhr.getResponseHeader(name));
  if (movesPage && leaving()) event.preventDefault();
});
