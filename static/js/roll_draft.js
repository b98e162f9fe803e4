// A half-filled roll form comes back after a reload or a visit to another page, if the same figure is still up.
import { draftsAt, keepInTab } from "./kept.js";
import { $, on } from "./page.js";

function remember() {
  const form = $("#roll[data-touched]");
  keepInTab("roll", form ? { cast: form.dataset.cast, query: `${new URLSearchParams(new FormData(form))}` } : undefined);
}

const { roll } = draftsAt(location.pathname);
if (roll && roll.cast === $("#roll")?.dataset.cast) {
  on("DOMContentLoaded", () => htmx.ajax("GET", `form/?keep=1&${roll.query}`, { source: "#version" }));
}

// A phone may discard a hidden page without another event.
on("visibilitychange", remember);
addEventListener("pagehide", remember);
