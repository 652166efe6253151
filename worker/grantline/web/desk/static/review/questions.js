// The questions that editing asks: which funder, which number, which databank, and the details of an award.

import { byId, counted } from "../dom.js";
import { marked, marksOf, unmarkedNumbers } from "../passages.js";
import { call } from "../server.js";
import { funderCode, funderDetail, identity, personName } from "./findings.js";
import { pick } from "./picker.js";

const DATABANKS = JSON.parse(byId("databanks").textContent);
const MOST_IN_A_GROUP = 6;

const includes = (text, part) => text.toLowerCase().includes(part.toLowerCase());

const searchRegistry = (text) => call("GET", `/desk/registry?${new URLSearchParams({ q: text })}`);

function funderOption(group, funder) {
  return { group, value: funder, label: funder.name, detail: funderDetail(funder), code: funderCode(funder) };
}

/** The words around the finding, since on a small screen the dialog hides the passages. */
function contextOf(finding) {
  const { sentence, printed, number, funder, key } = finding;
  if (!sentence) return null;
  const at = Math.max(0, sentence.indexOf(printed ?? number ?? funder?.as_written));
  const before = sentence.slice(0, at).replace(/^.*\s(?=.{110})/s, "… ");
  const after = sentence.slice(at).replace(/(?<=.{60})\s.*$/s, " …");
  return marked(before + after, marksOf([finding]), key);
}

/** The article's funders, beginning with the one that is named last before the finding's number. */
function neighbours(draft, { sentence, number, funder }) {
  const before = sentence && number ? sentence.slice(0, sentence.indexOf(number)) : "";
  const place = (funder) => before.lastIndexOf(funder.as_written ?? funder.name);
  const funders = draft.findings.flatMap((finding) => [finding.funder, ...finding.co_funders]).filter(Boolean);
  const others = funders.filter((other) => !funder || identity(other) !== identity(funder));
  return others.sort((a, b) => place(b) - place(a));
}

/** `selected` is text that the indexer marked as the funder's name. `last` is a further option, at the end. */
export function askFunder(draft, finding, { title, selected, others = 0, last }) {
  const printed = selected ?? finding.funder?.as_written ?? "";
  const isPrinted = (text) => text === printed || draft.case.passages.some((passage) => passage.text.includes(text));

  async function optionsFor(text) {
    const fits = (funder) => (text === printed && !selected) || includes(`${funder.name} ${funder.as_written}`, text);
    const registered = text ? await searchRegistry(text) : [];
    const as_written = isPrinted(text) && text.length > 1 ? text : null;
    const groups = {
      "The model’s runners-up": finding.runners_up.filter(fits),
      "In the registry": registered.map((funder) => ({ ...funder, as_written })),
      "In this article": neighbours(draft, finding).filter(fits),
    };
    const options = new Map();
    for (const [group, funders] of Object.entries(groups)) {
      const full = options.size + MOST_IN_A_GROUP;
      for (const funder of funders) {
        if (options.size < full && !options.has(identity(funder))) options.set(identity(funder), funderOption(group, funder));
      }
    }
    const value = { name: text, as_written, fundref: null, ror: null, unregistered: true };
    const unlisted = text && { value, label: "Not in the registry", detail: `Keep “${text}”, with no id` };
    const resorts = [last, unlisted].filter(Boolean).map((each) => ({ ...each, group: "Otherwise", isLastResort: true }));
    return [...options.values(), ...resorts];
  }

  return pick({
    title,
    context: contextOf(finding),
    placeholder: "Name, acronym or id",
    text: printed,
    others: others ? `Also for the ${counted(others, "other number")} credited to “${finding.funder.as_written}”` : null,
    optionsFor,
  });
}

/** For the queue's filter, where null stands for any funder. */
export function askFilterFunder() {
  const any = { group: "Or", value: null, label: "Any funder" };
  const optionsFor = async (text) => [...(await searchRegistry(text)).map((each) => funderOption("In the registry", each)), any];
  return pick({ title: "Review the articles of one funder", placeholder: "Name, acronym or id", optionsFor });
}

export function askNumber(draft, title) {
  const unmarked = unmarkedNumbers(draft.case.passages, draft.findings);
  const option = (group) => (number) => ({ group, value: number, label: number });
  const optionsFor = (text) => [
    ...unmarked.filter((number) => includes(number, text)).map(option("In the text, and not yet marked")),
    ...(/[\p{L}\p{N}]/u.test(text) && !unmarked.includes(text) ? [text] : []).map(option("As typed")),
  ];
  return pick({ title, placeholder: "The number", optionsFor });
}

export function askDatabank(accession) {
  const optionsFor = (text) => {
    const names = DATABANKS.filter((name) => includes(name, text));
    return (names.length ? names : [text]).map((name) => ({ group: "Databanks", value: name, label: name }));
  };
  return pick({ title: `Databank of ${accession}`, placeholder: "The databank’s name", optionsFor });
}

/** Resolves to the changes, or to null. A recipient whose name is left alone keeps their ORCID. */
export function askDetails(finding, focus) {
  const dialog = byId("details");
  const form = dialog.querySelector("form");
  const { number, programme, recipients } = form.elements;
  const written = (person) => (person.surname && person.given_names ? `${person.surname}, ${person.given_names}` : personName(person));
  number.value = finding.number ?? "";
  number.required = Boolean(finding.databank) || !finding.funder;
  programme.value = finding.programme ?? "";
  recipients.value = finding.recipients.map(written).join("; ");
  form.classList.toggle("of-accession", Boolean(finding.databank));
  byId("details-context").replaceChildren(...(contextOf(finding) || []));
  dialog.showModal();
  form.elements[focus].select();

  return new Promise((resolve) => {
    dialog.onclose = () => dialog.open || resolve(null);
    form.onsubmit = () => {
      const names = recipients.value.split(";").map((name) => name.trim()).filter(Boolean);
      resolve({
        number: number.value.trim() || null,
        printed: number.value.trim() === finding.number ? finding.printed : null,
        programme: programme.value.trim() || null,
        recipients: names.map((name) => finding.recipients.find((each) => written(each) === name) ?? person(name)),
      });
    };
  });
}

/** From "Surname, Given names" or "Given names Surname". Initials alone name nobody. */
export function person(name) {
  if (!/\p{Ll}/u.test(name) && /^[\p{Lu}.\s-]+$/u.test(name)) return { as_written: name };
  const words = name.split(/\s+/);
  const [surname, given_names] = name.includes(",") ? name.split(/\s*,\s*/) : [words.pop(), words.join(" ")];
  return { as_written: name, surname, given_names };
}
