// Restores unsent text in inputs that a write's reply redraws.
import { $, $$, on } from "./page.js";
import { waitingFrom } from "./writes.js";

// The roll form is left out: encounter.js and roll.js handle it.
const BOXES = "form:not(#roll) input[type=text][id]";
const unsent = new WeakSet();
on("input", ({ target }) => {
  unsent.add(target);
  // A form that has been emptied again needs no warning on leaving.
  if (target.form?.matches("[data-reset]")) markTyping(target.form);
});

function markTyping(form) {
  form.toggleAttribute("data-touched", $$("input:not([type=hidden])", form).some((box) => box.value));
}

// Empties a form with data-reset once it has been sent, except for what was typed meanwhile.
function empty(form, sent) {
  const boxes = $$("input:not([type=hidden])", form);
  for (const box of boxes) {
    const gone = sent.get(box.name) ?? "";
    const rest = (text) => (text.startsWith(gone) ? text.slice(gone.length).trimStart() : text);
    box.value = rest(box.value);
    for (const { values } of waitingFrom(form)) values.set(box.name, rest(values.get(box.name)));
  }
  markTyping(form);
  for (const box of boxes) box.dispatchEvent(new Event("retyped", { bubbles: true }));
}

on("htmx:configRequest", ({ detail: { verb, elt } }) => {
  if (verb === "post") for (const box of elt.closest("form")?.elements ?? []) unsent.delete(box);
});

let posting = false;
on("sending", ({ detail }) => (posting = detail.verb === "post"));
on("answered", ({ detail: { element, values, accepted } }) => {
  posting = false;
  if (accepted && element.matches("form[data-reset]")) empty(element, values);
});

const replaced = new WeakMap();
on("part", ({ detail: { part } }) => {
  const boxes = posting ? $$(BOXES, part).filter((box) => unsent.has(box)) : [];
  replaced.set(part, boxes.map((box) => ({ id: box.id, value: box.value, caret: box.selectionEnd, focused: box.matches(":focus") })));
});

on("parted", ({ detail: { part } }) => {
  for (const { id, value, caret, focused } of replaced.get(part) ?? []) {
    const box = $(`#${CSS.escape(id)}`, part);
    if (!box) continue;
    box.value = value;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    if (focused) box.focus();
    box.setSelectionRange(caret, caret);
  }
});
