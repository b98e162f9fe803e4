// A second tap on an account form would make the browser drop the first one's reply, which signs him in.
const PATIENCE = 8000;
let sentAt = -Infinity;

addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (performance.now() - sentAt < PATIENCE) event.preventDefault();
  else sentAt = performance.now();
});
addEventListener("pageshow", () => (sentAt = -Infinity));
