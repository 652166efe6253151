// The words that the indexer has selected in a passage, and the bar that offers what to make of them.

import { byId } from "../dom.js";

const EDGES = /^[\s,;:.()[\]“”"#]+|[\s,;:.([“”"]+$/g;
const MOST_CHARACTERS = 300;

const bar = byId("selection");
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

export function sentenceAround(text, start, end) {
  const segments = sentences.segment(text);
  const last = segments.containing(end - 1);
  return text.slice(segments.containing(start).index, last.index + last.segment.length).trim();
}

/** `{words, sentence}`, or null unless the selection lies within one passage. */
export function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const passage = range.startContainer.parentElement?.closest(".passage");
  if (!passage?.contains(range.endContainer)) return null;
  let words = range.toString().replace(EDGES, "");
  if (!/[([]/.test(words)) words = words.replace(/[)\]]+$/, "");
  if (!/[\p{L}\p{N}]/u.test(words) || words.length > MOST_CHARACTERS) return null;
  const before = new Range();
  before.setStart(passage, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = passage.textContent.indexOf(words, before.toString().length);
  return { words, sentence: sentenceAround(passage.textContent, start, start + words.length) };
}

function placeBar() {
  bar.hidden = !selected();
  if (bar.hidden) return;
  const box = getSelection().getRangeAt(0).getBoundingClientRect();
  bar.style.left = `${Math.max(8, Math.min(box.left, innerWidth - bar.offsetWidth - 8))}px`;
  bar.style.top = `${box.bottom + 10}px`;
}

document.addEventListener("selectionchange", placeBar);
document.addEventListener("scroll", placeBar, true);
bar.addEventListener("mousedown", (event) => event.preventDefault()); // a click would end the selection
