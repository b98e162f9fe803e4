// The preview of a spreadsheet. The URL holds the GM's choices, so that they survive Reload and Back.
const form = document.querySelector("#preview");
const boxes = [...form.querySelectorAll("[data-row]")];
const all = form.querySelector("#all-rows");

// The unticked rows, such as "2,5-9".
function unticked() {
  const runs = [];
  boxes.forEach((box, place) => {
    if (box.checked) return;
    if (place && !boxes[place - 1].checked) runs[runs.length - 1][1] = box.dataset.row;
    else runs.push([box.dataset.row]);
  });
  return runs.map((run) => run.join("-")).join();
}

function address() {
  const unwanted = ["csrfmiddlewaretoken", "previewed", "token"];
  return `?${new URLSearchParams([...new FormData(form)].filter(([name, value]) => value && !unwanted.includes(name)))}`;
}

function count() {
  form.elements.left_out.value = unticked();
  const ticked = boxes.filter((box) => box.checked);
  for (const tag of form.querySelectorAll("[data-count]")) {
    tag.textContent = ticked.filter((box) => box.dataset.action === tag.dataset.count).length;
  }
  if (!all) return;
  const button = form.querySelector("#import");
  button.textContent = `Import ${ticked.length} row${ticked.length === 1 ? "" : "s"}`;
  button.disabled = !ticked.length;
  all.checked = ticked.length === boxes.length;
  all.indeterminate = ticked.length > 0 && !all.checked;
}

form.addEventListener("change", ({ target }) => {
  if (target === all) for (const box of boxes) box.checked = all.checked;
  count();
  if (target.closest("[data-options]")) location.replace(address());
  else history.replaceState(history.state, "", address());
});
count();
