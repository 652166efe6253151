// Single keys as commands. They rest while someone types, and while a dialog is open.

const REPEATABLE = new Set(["j", "k", "ArrowDown", "ArrowUp"]);

/** Binds each key, and each button whose `data-key` names it. */
export function bindKeys(commands) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!Object.hasOwn(commands, key) || belongsElsewhere(event)) return;
    event.preventDefault();
    // A key that is held down must not confirm one article after another.
    if (!event.repeat || REPEATABLE.has(key)) commands[key]();
  });
  for (const button of document.querySelectorAll("button[data-key]")) {
    if (Object.hasOwn(commands, button.dataset.key)) button.addEventListener("click", commands[button.dataset.key]);
  }
}

function belongsElsewhere(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return true;
  if (event.target.closest("input:not([type=checkbox]), select, textarea")) return true;
  if (event.key.startsWith("Arrow")) return event.shiftKey || Boolean(event.target.closest(".reading"));
  return event.key === "Enter" && Boolean(event.target.closest("a, button, summary"));
}
