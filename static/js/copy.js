// A button with data-copy puts the text of the element that it names on the clipboard.
import { on, toast } from "./page.js";

// Over plain HTTP there is no navigator.clipboard, but a selection can still be copied.
function copySelected(source) {
  getSelection().selectAllChildren(source);
  const asPlainText = (event) => {
    event.clipboardData.setData("text/plain", source.textContent);
    event.preventDefault();
  };
  on("copy", asPlainText);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", asPlainText);
  if (copied) getSelection().removeAllRanges();
  return copied;
}

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return true;
  } catch {
    return copySelected(source);
  }
}

on("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const copied = await copy(document.getElementById(button.dataset.copy));
  toast(copied ? "Copied." : "The browser would not copy it. The text is selected, so copy it yourself.");
});
