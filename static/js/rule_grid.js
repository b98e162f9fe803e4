// A rule table's grid: new rows, the keys of a spreadsheet, and a warning before edits are lost.
import { $, $$ } from "./page.js";

const form = $("#table");

$("#add-row")?.addEventListener("click", () => {
  const total = form.elements["row-TOTAL_FORMS"];
  const body = $(".grid tbody");
  body.insertAdjacentHTML("beforeend", $("#new-row").innerHTML.replaceAll("__prefix__", total.value));
  total.value = Number(total.value) + 1;
  const first = $("input:not([type=hidden]), select", body.lastElementChild);
  first.focus();
  first.scrollIntoView({ block: "center" });
});

form.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const cell = event.target.closest(".grid td");
  if (!step || !cell || !event.target.matches("input")) return;
  event.preventDefault();
  const row = $$(".grid tbody tr")[cell.parentElement.sectionRowIndex + step];
  const next = row && $("input:not([type=hidden])", row.cells[cell.cellIndex]);
  next?.focus();
  next?.select();
});

form.addEventListener("submit", () => delete form.dataset.touched);
addEventListener("beforeunload", (event) => "touched" in form.dataset && event.preventDefault());
