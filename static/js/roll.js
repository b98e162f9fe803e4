// The roll form: asks for a preview as it changes, and mirrors what the server worked out.
import { $, $$, afterPart, on, speak, unfold, writing } from "./page.js";

export const form = () => $("#roll");
export const preview = () => form() && htmx.trigger("#odds", "preview");
const state = () => JSON.parse($("#odds [data-state]").dataset.state);
const following = () => new Set(form().elements.auto?.value.split(" "));

// He aims at a figure or a hex, and nobody is in both rings. Returns the names of the lists that this changes.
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
  if (target.name.startsWith("die-") && !form().elements.entry) return;
  if (form().elements.auto) {
    const names = following();
    for (const name of clearOpposite(target)) names.delete(name);
    if (["target", "place"].includes(target.name)) state().perTarget.split(" ").forEach((name) => names.add(name));
    names.delete(target.name);
    form().elements.auto.value = [...names].join(" ");
  }
  preview();
});

// A preview that was asked for by a form since replaced describes the wrong roll.
on("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.path === "preview/" && !detail.requestConfig.elt.isConnected) detail.shouldSwap = false;
});

function mirror() {
  if (!form()) return;
  const { values = {}, lists = {}, notes, errors } = state();
  for (const name of following()) {
    for (const control of values[name] ? $$(`[name="${name}"]`, form()) : []) {
      if (control.matches("[type=checkbox], [type=radio]")) control.checked = values[name].includes(control.value);
      else if (control.value !== (values[name][0] ?? "")) control.value = values[name][0] ?? "";
    }
  }
  // A half-filled form outlasts changes to the fight, but must not keep old rounds or deaths.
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

// A fault takes the focus only when he has just sent the form; in a fresh one it would swallow his keys.
let sent, same;
on("htmx:beforeSwap", ({ detail: { xhr, requestConfig } }) => {
  sent = xhr.status === 422;
  same = requestConfig.verb === "post" || requestConfig.path.includes("keep");
});

afterPart("action", (detail) => {
  // After a roll the fold closes with the one-off choices; between dice it stays as it was.
  if (same && (form()?.hasAttribute("data-touched") || $(".calculator"))) unfold(detail);
  const next = $("#roll [data-asked]") ?? (sent && $("#roll [aria-invalid=true]"));
  if (next) {
    next.focus();
    next.select?.();
  }
  const result = $("#result .said");
  if (result) speak(result.innerText);
});

on("click", ({ target }) => {
  document.getElementById(target.dataset.ticks)?.click();
  if (!target.closest("#offers summary")) $("#offers [open]")?.removeAttribute("open");
});
on("toggle", ({ target }) => target.id === "more" && target.open && target.scrollIntoView({ block: "nearest" }), true);

// After a choice made with the mouse, a letter is meant as a shortcut and not to search the list.
let pointing;
on("pointerdown", () => (pointing = true));
on("change", ({ target }) => pointing && target.matches("#roll select") && target.blur());

// A press that waited for another was made on an earlier drawing of the form. It counts only while that says the same.
on("due", (event) => {
  const { waited, verb, element, values } = event.detail;
  if (!waited || verb !== "post" || !values.has("auto") || element === form()) return;
  const now = new FormData(form() ?? undefined);
  const free = ["revision", "auto", "mode", ...(values.get("auto") ?? "").split(" ")];
  const chosen = [...values.keys(), ...now.keys()].filter((name) => !free.includes(name));
  const compared = element.id === "roll" ? [...chosen, "target", "weapon", "targets"] : [];
  if (["actor", ...compared].some((name) => String(values.getAll(name)) !== String(now.getAll(name)))) event.preventDefault();
});

// Dice typed faster than the next one is asked for wait for it. One too many is dropped.
let ahead = [];
let asksForDice = false;
on("sending", ({ detail: { values } }) => {
  asksForDice = values.get("mode") === "dice" || values.get("throw") === "typed" || values.has("in_dialog");
});
on("keydown", (event) => {
  pointing = false;
  if (!writing() || !asksForDice || !/^(\d|Enter)$/.test(event.key) || event.target.matches("dialog :not(.die *), #note *")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  ahead.push(event.key);
}, true);
on("written", () => {
  const die = $(`${$("dialog[open]") ? "dialog" : "#roll"} [data-asked]:not([aria-invalid])`);
  while (die && ahead.length) {
    const key = ahead.shift();
    if (key !== "Enter") die.value += key;
    else if (die.value) return $("#use-dice, [value=typed]", die.form).click();
  }
  ahead = [];
});

on("keydown", (event) => {
  const { target, key } = event;
  if (!target.form || target.form !== form() || target.matches("button")) return;
  const approve = form().elements.request && "#go";
  const dieKey = target.name.startsWith("die-") && { r: "#go", g: approve, Escape: "#cancel", Enter: $("#use-dice") && "#use-dice" }[key];
  if (key !== "Enter" && (!dieKey || event.ctrlKey || event.metaKey)) return;
  // Left to itself, Enter would press the form's first submit button, or nothing in a list.
  event.preventDefault();
  if (event.repeat) return;
  // The next form would take the focus over, and the GM's shortcuts would be typed into it.
  if (!target.name.startsWith("die-") && !$(".calculator")) target.blur();
  $(dieKey || "#buttons .primary")?.click();
});
