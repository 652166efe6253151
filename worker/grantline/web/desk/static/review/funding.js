// The funding screen: passages on one side, findings on the other, and a key for each thing to do to a finding.

import { byId, counted, element, fill } from "../dom.js";
import { marksOf, passageNodes } from "../passages.js";
import { BLANK, Draft } from "./draft.js";
import { findingNodes, identity, isOpen } from "./findings.js";
import { askDatabank, askDetails, askFilterFunder, askFunder, askNumber, person } from "./questions.js";
import { selected, sentenceAround } from "./selection.js";
import { Sitting } from "./sitting.js";

const UNTOLD = { value: null, label: "The article does not say", detail: "The number is kept, but not deposited" };

let draft = null;
let currentKey = null;

const current = () => draft.findings.find((finding) => finding.key === currentKey);

function render() {
  const { findings, noFunding, case: { passages, denial } } = draft;
  if (!current()) currentKey = findings[0]?.key;
  const texts = passageNodes(passages, marksOf(findings, denial), currentKey);
  fill(byId("passages"), texts.length ? texts : element("p", { class: "nothing" }, "No passage speaks of funding."));
  const rows = findingNodes(findings, currentKey, commands, choose);
  fill(byId("findings"), rows.length ? rows : element("p", { class: "nothing" }, "No grant or funder was found."));
  byId("no-funding").ariaPressed = String(noFunding);
  byId("outcome").textContent = outcome();
  byId("passages").querySelector(current()?.number ? "mark.current:not(.funder, .person)" : "mark.current")?.scrollIntoView({ block: "nearest" });
  (byId("findings").querySelector("[aria-current]") ?? byId("findings")).focus();
  sitting.keep();
}

function outcome() {
  const grants = draft.awards.filter((finding) => finding.number).length;
  const funders = draft.awards.length - grants;
  const parts = [grants && counted(grants, "grant"), funders && counted(funders, "funder")].filter(Boolean);
  return draft.noFunding ? "no funding" : parts.join(", ") || "no grants";
}

function choose(key) {
  currentKey = key;
  render();
}

function move(step) {
  const keys = Array.from(byId("findings").querySelectorAll(".finding"), (row) => row.dataset.finding);
  choose(keys[keys.indexOf(currentKey) + step] ?? currentKey);
}

/** Settling a doubt leads on to the next one. */
function change(findings, changes) {
  const leadsOn = isOpen(current());
  draft.change(findings, changes);
  const after = draft.findings.slice(draft.findings.indexOf(current()));
  choose((leadsOn && after.find(isOpen)?.key) || currentKey);
}

const correct = (findings, changes) => change(findings, { ...changes, edited: true });

/** The other doubtful grants that are credited in the same words, and so would need the same correction. */
function siblings({ key, funder }) {
  const isAlike = (other) => other.funder?.as_written === funder.as_written && identity(other.funder) === identity(funder);
  return funder?.as_written ? draft.awards.filter((other) => other.key !== key && other.doubt && isAlike(other)) : [];
}

async function changeFunder(finding) {
  if (finding.databank) {
    const answer = await askDatabank(finding.number);
    return answer && correct([finding], { databank: answer.value });
  }
  const others = siblings(finding);
  const answer = await askFunder(draft, finding, {
    title: finding.number ? `Funder of ${finding.number}` : "Funder",
    selected: selected()?.words,
    others: others.length,
    last: finding.number && UNTOLD,
  });
  if (answer) correct([finding, ...(answer.toAll ? others : [])], { funder: answer.value });
}

function takeRunnerUp(index) {
  return onCurrent((finding) => finding.runners_up[index] && correct([finding], { funder: finding.runners_up[index] }));
}

async function addCoFunder(finding) {
  if (!finding.number || finding.databank) return;
  const answer = await askFunder(draft, finding, {
    title: `Co-funder of ${finding.number}`,
    selected: selected()?.words ?? "",
    last: finding.co_funders.length && { value: null, label: "No co-funder", detail: "Remove those that it has" },
  });
  if (answer) correct([finding], { co_funders: answer.value ? [...finding.co_funders, answer.value] : [] });
}

async function editDetails(finding, focus) {
  const changes = await askDetails(finding, focus);
  if (changes) correct([finding], changes);
}

function editNumber(finding) {
  const { words, sentence } = selected() ?? {};
  return words ? correct([finding], { number: words, printed: null, sentence }) : editDetails(finding, "number");
}

function editRecipients(finding) {
  if (finding.databank) return;
  const words = selected()?.words;
  return words ? correct([finding], { recipients: [...finding.recipients, person(words)] }) : editDetails(finding, "recipients");
}

function sentenceWith(words) {
  const text = words && draft.case.passages.find((passage) => passage.text.includes(words))?.text;
  return text ? sentenceAround(text, text.indexOf(words), text.indexOf(words) + words.length) : null;
}

/** The start of a new finding, from the selection or else by asking. */
async function newNumber(title) {
  const selection = selected();
  const number = selection?.words ?? (await askNumber(draft, title))?.value;
  return number && { number, sentence: selection?.sentence ?? sentenceWith(number) };
}

async function addGrant() {
  const grant = await newNumber("Add a grant");
  if (!grant) return;
  const answer = await askFunder(draft, { ...BLANK, ...grant }, { title: `Funder of ${grant.number}`, last: UNTOLD });
  if (answer) choose(draft.add({ ...grant, funder: answer.value }));
}

async function addFunder() {
  const { words, sentence } = selected() ?? {};
  const answer = await askFunder(draft, { ...BLANK, sentence }, { title: "Add a funder without a number", selected: words });
  if (answer) choose(draft.add({ funder: answer.value, sentence: sentence ?? sentenceWith(answer.value.as_written) }));
}

async function addAccession() {
  const accession = await newNumber("Add an accession");
  const answer = accession && (await askDatabank(accession.number));
  if (answer) choose(draft.add({ ...accession, databank: answer.value }));
}

function toggleNoFunding() {
  draft.toggleNoFunding();
  render();
}

function onCurrent(command) {
  return () => current() && !current().rejected && command(current());
}

const commands = {
  j: () => move(1),
  k: () => move(-1),
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  x: () => current() && change([current()], { rejected: !current().rejected }),
  f: onCurrent(changeFunder),
  e: onCurrent(editNumber),
  r: onCurrent(editRecipients),
  c: onCurrent(addCoFunder),
  1: takeRunnerUp(0),
  2: takeRunnerUp(1),
  3: takeRunnerUp(2),
  n: addGrant,
  m: addFunder,
  a: addAccession,
  0: toggleNoFunding,
};

const sitting = new Sitting({
  show(dealt, edits) {
    draft = new Draft(dealt, edits);
    choose(null);
  },
  edits: () => draft.edits,
  verdict: () => draft.verdict(),
  undo() {
    const hadEdits = draft.undo();
    if (hadEdits) render();
    return hadEdits;
  },
});

byId("passages").addEventListener("click", (event) => {
  const key = event.target.dataset.finding;
  if (key && getSelection().isCollapsed) choose(key);
});
byId("funder-filter").addEventListener("click", async () => {
  const answer = await askFilterFunder();
  if (!answer) return;
  byId("funder-filter").firstChild.textContent = answer.value?.name ?? "Any funder";
  byId("filters").elements.funder.value = answer.value ? identity(answer.value) : "";
  byId("filters").dispatchEvent(new Event("change"));
});
sitting.begin(commands);
