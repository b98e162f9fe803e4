// An error page shows the unsaved draft for its URL, since the form may be gone for good.
import { typedAt } from "./kept.js";

const fields = typedAt(location.pathname);
const box = document.getElementById("unsent");
for (const { label, shown } of fields) {
  const term = Object.assign(document.createElement("dt"), { textContent: label });
  const value = Object.assign(document.createElement("dd"), { textContent: shown || "(empty)" });
  box.querySelector("dl").append(term, value);
}
box.hidden = !fields.length;
