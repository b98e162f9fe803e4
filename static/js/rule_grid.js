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

// Left alone, these keys and the wheel would change the number instead of moving on.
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
form.addEventListener("wheel", ({ target }) => target.type === "number" && target.blur(), { passive: true });

// A browser sends a number field that it cannot read as empty, which here would mean "no limit".
form.addEventListener("submit", (event) => {
  const unreadable = $$("input", form).find((input) => input.validity.badInput);
  if (unreadable) {
    event.preventDefault();
    unreadable.reportValidity();
  } else {
    delete form.dataset.touched;
  }
});
addEventListener("beforeunload", (event) => "touched" in form.dataset && event.preventDefault());
