// The triage screen: the abstract on one side, and on the other the categories that the article belongs in.

import { byId, element, fill } from "../dom.js";
import { marked } from "../passages.js";
import { Sitting } from "./sitting.js";

let dealt = null;
let edits = null; // by category, whether it is chosen

const isChosen = ({ name, selected }) => edits?.[name] ?? selected;
const chosen = () => dealt.categories.filter(isChosen).map(({ name }) => name);

function render() {
  const { metadata: { abstract, mesh = [] }, categories } = dealt;
  const concepts = categories.filter(({ selected }) => selected).flatMap((category) => category.concepts);
  const capitalized = concepts.map((words) => words.charAt(0).toUpperCase() + words.slice(1));
  const marks = [...concepts, ...capitalized].map((words) => ({ kind: "funder", words }));
  fill(
    byId("passages"),
    element("h3", { class: "label" }, "Abstract"),
    abstract
      ? element("p", { class: "passage", dir: "auto" }, marked(abstract, marks))
      : element("p", { class: "nothing" }, "No abstract came with this article."),
    mesh.length && [element("h3", { class: "label" }, "MeSH"), element("p", {}, marked(mesh.join(" · "), marks))],
  );
  fill(byId("findings"), element("h3", { class: "label" }, "Categories"), categories.map(categoryNode));
  byId("outcome").textContent = chosen().join(", ") || "no category";
  byId("findings").focus();
  sitting.keep();
}

function categoryNode(category, index) {
  const { name, score, selected, concepts } = category;
  const attributes = { type: "button", class: "category", "aria-pressed": String(isChosen(category)) };
  return element(
    "button",
    { ...attributes, click: () => toggle(index) },
    index < 9 && element("kbd", {}, String(index + 1)),
    element("span", {}, element("strong", {}, name), concepts.length && element("small", {}, `${selected ? "For" : "Against"}: ${concepts.join(", ")}`)),
    element("code", { title: "Above zero selects" }, score.toFixed(2)),
  );
}

function edit(changes) {
  edits = changes && { ...edits, ...changes };
  render();
}

function toggle(index) {
  const category = dealt.categories[index];
  if (category) edit({ [category.name]: !isChosen(category) });
}

const sitting = new Sitting({
  show(next, kept) {
    [dealt, edits] = [next, null];
    edit(kept ?? null);
  },
  edits: () => edits,
  verdict: () => ({ categories: chosen(), metadata: dealt.metadata }),
  undo() {
    const hadEdits = Boolean(edits);
    if (hadEdits) edit(null);
    return hadEdits;
  },
});

sitting.begin({
  ...Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, () => toggle(index)])),
  x: () => edit(Object.fromEntries(dealt.categories.map(({ name }) => [name, false]))),
});
