// A sheet's notes. Their forms are updated in place, so that typing can go on through a save or a live update.
import { $, on } from "./page.js";

// By form: the text being saved, and the newest version that arrived while there was unsaved text.
const sending = new WeakMap();
const waiting = new WeakMap();

const noteOf = (element) => element.closest("form.note");
const isRefused = (form) => $(".problems", form).childElementCount > 0;

function markUnsaved(form) {
  const box = form.elements.text;
  form.toggleAttribute("data-touched", sending.has(form) || isRefused(form) || box.value !== box.defaultValue);
}

function take(form, fresh, text) {
  const box = form.elements.text;
  box.defaultValue = fresh.elements.text.defaultValue;
  // Setting the same text again would move the caret.
  if (box.value !== text) box.value = text;
  form.elements.seen.value = fresh.elements.seen.value;
  for (const piece of [".problems", ".print-only"]) $(piece, form).innerHTML = $(piece, fresh).innerHTML;
  waiting.delete(form);
}

function follow(form, fresh) {
  if ("touched" in form.dataset) waiting.set(form, fresh);
  else take(form, fresh, fresh.elements.text.defaultValue);
}

function answer(form, fresh) {
  const [typed, sent, saved] = [form.elements.text.value, sending.get(form), fresh.elements.text.defaultValue];
  if (typed === sent) take(form, fresh, saved);
  else if (isRefused(fresh) || saved.trim() === sent.trim()) take(form, fresh, typed);
  // The save changed nothing, but returned someone else's edit. Keep the old `seen`, so the next save conflicts.
  else waiting.set(form, fresh);
}

on("part", (event) => {
  const form = $("form.note", event.detail.part);
  const fresh = $("form.note", event.detail.fragment);
  if (!form || !fresh) return;
  event.preventDefault();
  if (sending.has(form)) answer(form, fresh);
  else follow(form, fresh);
});

function settle(form) {
  markUnsaved(form);
  if (waiting.has(form)) follow(form, waiting.get(form));
}

on("input", ({ target }) => noteOf(target) && settle(target.form));

on("sending", ({ detail }) => {
  const form = noteOf(detail.element);
  if (form) sending.set(form, detail.values.get("text"));
});

on("answered", ({ detail }) => {
  const form = noteOf(detail.element);
  if (!form) return;
  sending.delete(form);
  settle(form);
  $(".put-back", form).hidden = true;
  form.elements.text.dispatchEvent(new Event("retyped", { bubbles: true }));
});
