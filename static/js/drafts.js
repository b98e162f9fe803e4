// Restores unsaved input in a form with data-draft when its page opens again, until it is saved or discarded.
import { draftsAt, forget, keep, keepFor, typedAt } from "./kept.js";
import { $, $$, on } from "./page.js";

const FORMS = "form[data-draft]";
const isTick = (box) => ["checkbox", "radio"].includes(box.type);
const boxesNamed = (form, name) => [...form.elements].filter((box) => box.name === name);
const labelOf = (box) => (box.labels[0]?.textContent ?? box.getAttribute("aria-label") ?? box.name).trim();
const draftOf = (form) => draftsAt(location.pathname)[form.dataset.draft];

function typedIn(form, name) {
  const boxes = boxesNamed(form, name);
  const [first] = boxes;
  const values = new FormData(form).getAll(name);
  if (boxes.length > 1) {
    const label = $("legend", first.closest("fieldset") ?? form)?.textContent ?? name;
    return { label, values, shown: boxes.filter((box) => box.checked).map(labelOf).join(", ") };
  }
  if (isTick(first)) return { label: labelOf(first), values, shown: first.checked ? "yes" : "no" };
  return { label: labelOf(first), values, shown: first.selectedOptions?.[0]?.text ?? first.value };
}

// The draft includes `seen`, so that a later save still detects other people's edits.
function remember(form, name) {
  if (!("touched" in form.dataset)) return keep(form.dataset.draft, undefined);
  const fields = draftOf(form)?.fields ?? {};
  if (name) fields[name] = typedIn(form, name);
  keep(form.dataset.draft, { seen: form.elements.seen?.value, fields });
}

function putBack(form, { seen, fields }) {
  const unsaved = Object.entries(fields).filter(([name, { values }]) => {
    return boxesNamed(form, name).length && String(new FormData(form).getAll(name)) !== String(values);
  });
  keep(form.dataset.draft, undefined);
  if (!unsaved.length) return;
  if (seen) form.elements.seen.value = seen;
  for (const [name, { values }] of unsaved) {
    const boxes = boxesNamed(form, name);
    for (const box of boxes) {
      if (isTick(box)) box.checked = values.includes(box.value);
      else box.value = values[0] ?? "";
    }
    boxes[0].dispatchEvent(new Event("input", { bubbles: true }));
  }
  $(".put-back", form)?.removeAttribute("hidden");
}

// On the window, so that it runs after the page's own listeners have set data-touched.
for (const type of ["input", "retyped"]) {
  addEventListener(type, ({ target }) => target.form?.matches(FORMS) && remember(target.form, !target.files && target.name));
}

// The form being submitted or discarded. Leaving the page asks for confirmation about any other.
let settled;
on("submit", (event) => {
  if (!event.defaultPrevented) settled = event.target;
  if ("signsOut" in event.target.dataset) keepFor("");
});
on("input", () => (settled = null));

on("click", ({ target }) => {
  const discard = target.closest("[data-discard]");
  if (!discard) return;
  settled = discard.closest("form");
  keep(settled.dataset.draft, undefined);
  if (discard.matches("button")) location.reload();
});

addEventListener("beforeunload", (event) => {
  const isSettled = (form) => form === settled || $(`[form="${settled?.getAttribute("id")}"]`, form);
  if ($$(`${FORMS}[data-touched]`).some((form) => !isSettled(form))) event.preventDefault();
});

// Clears another user's drafts before any other script reads one.
if (document.body.dataset.user) keepFor(document.body.dataset.user);

function start() {
  const saved = document.cookie.match(/(?:^|; )saved=([^;]+)/);
  if (saved) {
    forget(decodeURIComponent(saved[1]));
    document.cookie = "saved=; path=/; max-age=0";
  }
  for (const form of $$(FORMS)) {
    if ("touched" in form.dataset) {
      // A rejected form already holds its input. Back and Reload should open it again rather than post it again.
      remember(form);
      history.replaceState(null, "", location.href);
      // On a phone the invalid field is often off the screen.
      $("[aria-invalid=true]", form)?.focus();
    } else if (draftOf(form)) {
      putBack(form, draftOf(form));
    }
  }
  const next = $("input[name=next]");
  if (next && typedAt(next.value.split("?")[0]).length) {
    const textContent = "Your sign-in ended before that was saved. What you typed will be back once you sign in.";
    next.form.before(Object.assign(document.createElement("p"), { className: "notice", role: "status", textContent }));
  }
}
// After the page's other scripts, which listen for the restored input.
on("DOMContentLoaded", start);
