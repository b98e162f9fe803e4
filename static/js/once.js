// Blocks a double submit of an account form: the browser would drop the first reply, which holds the session cookie.
const REPEAT_WINDOW = 8000;
let sentAt = -Infinity;

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (performance.now() - sentAt < REPEAT_WINDOW) event.preventDefault();
  else sentAt = performance.now();
});
addEventListener("pageshow", () => (sentAt = -Infinity));
