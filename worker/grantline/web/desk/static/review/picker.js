// A dialog in which one types, and chooses from a list that follows the typing.

import { byId, element, fill } from "../dom.js";

const dialog = byId("picker");
const [input, list, status, also] = ["input", "options", "status", "also"].map((part) => byId(`picker-${part}`));

let asking = null; // the open question: its `optionsFor` and `resolve`
let options = [];
let active = 0;
let lookup = Promise.resolve();

/**
 * Resolves to `{value, toAll}`, or to null if the dialog is closed.
 * `optionsFor(text)` gives `{value, label, detail, code, group, isLastResort}` for each option.
 * `others` labels a box that is ticked.
 */
export function pick({ title, context, placeholder, text = "", others, optionsFor }) {
  byId("picker-title").textContent = title;
  fill(byId("picker-context"), context);
  byId("picker-others").textContent = others ?? "";
  also.closest("label").hidden = !others;
  also.checked = Boolean(others);
  Object.assign(input, { value: text, placeholder });
  return new Promise((resolve) => {
    asking = { optionsFor, resolve };
    show([], "");
    dialog.showModal();
    input.select();
    lookup = look();
  });
}

async function look() {
  const [question, text] = [asking, input.value];
  const isStale = () => asking !== question || input.value !== text;
  list.ariaBusy = "true";
  try {
    const found = await question.optionsFor(text.trim());
    if (!isStale()) show(found, found.length ? "" : "Type it as the article prints it.");
  } catch (failure) {
    if (!isStale()) show([], failure.message);
  }
}

function show(found, message) {
  options = found;
  status.textContent = message;
  list.ariaBusy = "false";
  list.hidden = !options.length;
  fill(list, options.map((option, index) => optionNode(option, index)));
  activate(options[0]?.isLastResort ? -1 : 0); // half a name and Enter must not make a funder of it
}

function optionNode({ label, detail, code, group }, index) {
  return [
    group !== options[index - 1]?.group && element("li", { class: "label", role: "presentation" }, group),
    element(
      "li",
      { id: `option-${index}`, role: "option", click: () => settle(options[index]) },
      element("span", {}, element("bdi", {}, label), detail && element("small", {}, detail)),
      code && element("code", {}, code),
    ),
  ];
}

function activate(index) {
  active = index;
  const nodes = list.querySelectorAll("[role=option]");
  nodes.forEach((node, each) => (node.ariaSelected = String(each === index)));
  nodes[index]?.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", nodes[index]?.id ?? "");
}

function settle(option) {
  const question = asking;
  asking = null;
  dialog.close();
  question?.resolve(option && { value: option.value, toAll: also.checked });
}

input.addEventListener("input", () => (lookup = look()));

// Keys wait for the list that belongs to what was typed, so a quick typist never chooses from the one before.
dialog.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if ((!step && event.key !== "Enter") || event.isComposing || event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
  const question = asking;
  await lookup;
  if (asking !== question || !options.length) return;
  if (step) activate(step > 0 ? (active + 1) % options.length : (active > 0 ? active : options.length) - 1);
  else if (options[active]) settle(options[active]);
});

dialog.addEventListener("close", () => dialog.open || settle(null));
