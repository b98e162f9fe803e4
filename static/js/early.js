// Firefox and older Safari show a page before its modules have run. This records clicks, keys and input made meanwhile,
// and replays them afterward. It is not a module, so that it runs first.
{
  const presses = [];
  const keep = (event) => {
    const button = event.target.closest("button");
    if (event.type === "click" && button) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.detail < 2) presses.push(() => button.click());
    } else if (event.type === "keydown" && /^\w$/.test(event.key) && !event.target.matches("input, select, textarea")) {
      event.stopImmediatePropagation();
      presses.push(() => document.body.dispatchEvent(new KeyboardEvent("keydown", event)));
    } else if (event.type === "input") {
      event.stopImmediatePropagation();
      presses.push(() => event.target.dispatchEvent(new Event("input", { bubbles: true })));
    }
  };
  const types = ["click", "keydown", "input"];
  for (const type of types) addEventListener(type, keep, true);
  // On the window, so that htmx and the modules, which listen on the document, have started.
  addEventListener("DOMContentLoaded", () => {
    for (const type of types) removeEventListener(type, keep, true);
    for (const press of presses) press();
  });
}
