// A rule table's grid: adding rows, and moving between them with the arrow keys.
import { draftsAt } from "./kept.js";
import { $, $$ } from "./page.js";

const form = $("#table");
const total = form.elements["row-TOTAL_FORMS"];

function addRow() {
  const body = $(".grid tbody");
  body.insertAdjacentHTML("beforeend", $("#new-row").innerHTML.replaceAll("__prefix__", total.value));
  total.value = Number(total.value) + 1;
  return body.lastElementChild;
}

// Adds the rows that a draft needs, before drafts.js restores it.
if ($("#new-row")) {
  const names = Object.keys(draftsAt(location.pathname)[form.dataset.draft]?.fields ?? {});
  const places = names.map((name) => Number(name.split("-")[1]));
  while (places.some((place) => place >= Number(total.value))) addRow();
}

$("#add-row")?.addEventListener("click", () => {
  const first = $("input:not([type=hidden]), select", addRow());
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
