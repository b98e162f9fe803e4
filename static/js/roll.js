// The roll form: asks for a preview on each change, and copies the values that the server worked out into the fields.
import { $, $$, afterPart, on, speak, unfold } from "./page.js";
import { diceLine } from "./real_dice.js";

export const form = () => $("#roll");
export const preview = () => form() && htmx.trigger("#odds", "preview");
const isDice = (field) => Boolean(field.closest(".dice"));
const state = () => JSON.parse($("#odds [data-state]").dataset.state);
const following = () => new Set(form().elements.auto?.value.split(" "));

// The aim is a figure or a hex, never both, and no figure is in both rings. Returns the names of the lists changed.
function clearOpposite({ name, value, checked }) {
  const { place, target } = form().elements;
  if (name === "place" && value) target.value = "";
  if (name === "target" && value && place) place.value = "";
  const ring = { inner: "outer", outer: "inner" }[name];
  const tick = ring && checked && $(`[name=${ring}][value="${value}"]:checked`, form());
  if (tick) tick.checked = false;
  return tick ? [ring] : [];
}

on("input", ({ target }) => {
  if (!target.form || target.form !== form() || target.name === "actor") return;
  if (isDice(target) && !form().elements.entry) return;
  if (form().elements.auto) {
    const names = following();
    for (const name of clearOpposite(target)) names.delete(name);
    if (["target", "place"].includes(target.name)) state().perTarget.split(" ").forEach((name) => names.add(name));
    names.delete(target.name);
    form().elements.auto.value = [...names].join(" ");
  }
  preview();
});

// Ignores a preview for a form that has since been replaced.
on("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.path.startsWith("preview/") && !detail.requestConfig.elt.isConnected) detail.shouldSwap = false;
});

function mirror() {
  if (!form()) return;
  const { values = {}, lists = {}, notes, errors, parts } = state();
  // The parts that can be aimed at are the target's.
  const called = parts && form().elements.called;
  if (called && String([...called.options].map(({ value, text }) => [value, text])) !== String(parts)) {
    const chosen = called.value;
    called.replaceChildren(...parts.map(([value, text]) => new Option(text, value, false, value === chosen)));
  }
  for (const name of following()) {
    for (const control of values[name] ? $$(`[name="${name}"]`, form()) : []) {
      if (control.matches("[type=checkbox], [type=radio]")) control.checked = values[name].includes(control.value);
      else if (control.value !== (values[name][0] ?? "")) control.value = values[name][0] ?? "";
    }
  }
  // A half-filled form survives changes to the fight, so its options' labels (rounds left, deaths) are updated.
  for (const [name, labels] of Object.entries(lists)) {
    for (const option of $$(`#f-${name} option`)) {
      const label = labels[option.value];
      if (label && label !== option.textContent) option.textContent = label;
    }
  }
  for (const note of $$("[data-note]", form())) note.textContent = notes[note.dataset.note] ?? "";
  for (const message of $$(".error[id^=e-]", form())) {
    const name = message.id.slice(2);
    message.textContent = errors[name] ?? "";
    document.getElementById(`f-${name}`)?.setAttribute("aria-invalid", name in errors);
  }
}
afterPart("odds", (detail) => {
  mirror();
  unfold(detail);
});

// An invalid field gets the focus only just after a submit. In a fresh form it would swallow keyboard shortcuts.
let sent, same;
on("htmx:beforeSwap", ({ detail: { xhr, requestConfig } }) => {
  sent = xhr.status === 422;
  same = requestConfig.verb === "post" || requestConfig.path.includes("keep");
});

afterPart("action", (detail) => {
  // The extra choices fold away after a roll, but stay open while dice are being typed.
  if (same && (form()?.hasAttribute("data-touched") || $(".calculator"))) unfold(detail);
  const next = $("#roll [data-asked]") ?? (sent && $("#roll [aria-invalid=true]"));
  if (next) {
    next.focus();
    if (next.matches(".handful")) next.setSelectionRange(next.value.length, next.value.length);
    else next.select?.();
  }
  const result = $("#result .said");
  if (result) speak(result.innerText);
});

on("click", ({ target }) => {
  document.getElementById(target.dataset.ticks)?.click();
  if (!target.closest("#offers summary")) $("#offers [open]")?.removeAttribute("open");
});
on("toggle", ({ target }) => target.id === "more" && target.open && target.scrollIntoView({ block: "nearest" }), true);

// After a choice made with the mouse, the list loses the focus, so that a letter is a shortcut and not a search.
let pointing;
on("pointerdown", () => (pointing = true));
on("change", ({ target }) => pointing && target.matches("#roll select") && target.blur());

// A queued press was made on an earlier rendering of the form. It is sent only if the form's choices are the same.
on("due", (event) => {
  const { waited, verb, element, values } = event.detail;
  if (!waited || verb !== "post" || !values.has("auto") || element === form()) return;
  const now = new FormData(form() ?? undefined);
  const free = ["revision", "auto", "mode", ...(values.get("auto") ?? "").split(" ")];
  const chosen = [...values.keys(), ...now.keys()].filter((name) => !free.includes(name));
  const compared = element.id === "roll" ? [...chosen, "target", "weapon", "targets"] : [];
  if (["actor", ...compared].some((name) => String(values.getAll(name)) !== String(now.getAll(name)))) event.preventDefault();
});

on("keydown", (event) => {
  const { target, key } = event;
  pointing = false;
  if (!target.form || target.form !== form() || target.matches("button")) return;
  const approve = form().elements.request && "#go";
  const dieKey = isDice(target) && { r: "#go", g: approve, Escape: $("#cancel") && "#cancel", Enter: $("#use-dice") && "#use-dice" }[key];
  if (key !== "Enter" && (!dieKey || event.ctrlKey || event.metaKey)) return;
  // By default, Enter would press the form's first submit button, or do nothing in a list.
  event.preventDefault();
  if (event.repeat) return;
  // With My dice on, Enter never has the server roll.
  const line = !form().elements.entering && diceLine();
  if (line && key === "Enter") return line.value.trim() ? $("#use-dice").click() : line.focus();
  // Otherwise the next form would inherit the focus, and the GM's shortcuts would be typed into it.
  if (!isDice(target) && !$(".calculator")) target.blur();
  $(dieKey || "#buttons .primary")?.click();
});
