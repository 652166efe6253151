// An article's text, with the words that findings rest on marked.

import { element } from "./dom.js";

const ZONES = { funding: "Funding", acknowledgments: "Acknowledgments", disclosure: "Competing interests" };
const WORD_CHARACTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
const NUMBER_LIKE = /[\p{Script=Latin}\p{N}]+(?:[-‐‑–_/.:][\p{Script=Latin}\p{N}]+)*/gu;

/** Where `words` stand in the text: as whole words if anywhere, and else wherever they do. */
function occurrences(text, words) {
  const all = [];
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + words.length)) {
    all.push({ start: at, end: at + words.length });
  }
  const isWhole = ({ start, end }) => !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
  return { all, whole: all.filter(isWhole) };
}

/** A mark is `{words, kind, sentence, finding}`. It keeps to its sentence in a passage that has the sentence. */
function rangesOf(text, mark) {
  const { all, whole } = occurrences(text, mark.words);
  const start = mark.sentence ? text.indexOf(mark.sentence) : -1;
  const inSentence = (range) => start >= 0 && range.start >= start && range.end <= start + mark.sentence.length;
  const choices = [whole.filter(inSentence), all.filter(inSentence), mark.kind === "person" && start < 0 ? [] : whole];
  return (choices.find((ranges) => ranges.length) ?? []).map((range) => ({ ...range, mark }));
}

/** The text as nodes. Where marks overlap, the earlier in the list gives the colour. */
export function marked(text, marks, currentKey) {
  const ranges = marks.filter((mark) => mark.words).flatMap((mark) => rangesOf(text, mark));
  const cuts = [...new Set([0, text.length, ...ranges.flatMap(({ start, end }) => [start, end])])];
  return cuts.sort((a, b) => a - b).slice(1).map((end, index) => {
    const start = cuts[index];
    const over = ranges.filter((range) => range.start <= start && end <= range.end).map((range) => range.mark);
    if (!over.length) return text.slice(start, end);
    const current = currentKey && over.find((mark) => mark.key === currentKey);
    const { kind, key, doubted } = current || over[0];
    const classes = [kind, current && "current", doubted && "doubted"].filter(Boolean).join(" ");
    return element("mark", { class: classes, "data-finding": key }, text.slice(start, end));
  });
}

export function marksOf(findings, denial) {
  const marks = findings.flatMap((finding) => {
    const { key, sentence, doubt, rejected } = finding;
    const mark = (kind, words) => ({ kind, words, key, sentence, doubted: !finding.edited && doubt?.part === kind });
    const number = mark("number", finding.printed ?? finding.number);
    if (rejected) return [{ ...(finding.number ? number : mark("funder", finding.funder.as_written)), kind: "struck" }];
    const funders = [finding.funder, ...finding.co_funders].map((funder) => mark("funder", funder?.as_written));
    return [number, ...funders, ...finding.recipients.map((person) => mark("person", person.as_written))];
  });
  if (denial) marks.push({ kind: "denial", words: denial.words, sentence: denial.sentence });
  const order = ["number", "person", "funder", "denial", "struck"];
  return marks.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}

export function passageNodes(passages, marks, currentKey) {
  return passages.map(({ zone, text }, index) => [
    zone !== passages[index - 1]?.zone && element("h3", { class: "label" }, ZONES[zone] ?? zone.replaceAll("_", " ")),
    element("p", { class: "passage", dir: "auto" }, marked(text, marks, currentKey)),
  ]);
}

/** What looks like a number and is not yet a finding, so that a missed one can be added without a pointer. */
export function unmarkedNumbers(passages, findings) {
  const known = findings.map((finding) => finding.printed ?? finding.number ?? "");
  const words = passages.flatMap(({ text }) => text.match(NUMBER_LIKE) ?? []);
  return [...new Set(words)].filter((word) => /\d.*\d/.test(word) && !known.some((number) => number.includes(word)));
}
