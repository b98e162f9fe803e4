// Reloads the page unless a form is navigating away. A form's own write can make its page out of date, and a reload
// would then cancel the navigation.
import { on } from "./page.js";

// Browsers do not report an abandoned navigation, so it is assumed after this many milliseconds.
const NAVIGATION_TIMEOUT = 20000;
let leavingUntil = 0;

export const leaving = () => performance.now() < leavingUntil;
const leave = () => (leavingUntil = performance.now() + NAVIGATION_TIMEOUT);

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
