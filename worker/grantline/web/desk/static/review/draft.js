// What the indexer has made of a case so far.
//
// Edits are kept apart from the case, by the key of the finding that they change. So they can be stored, undone, and
// laid over a newer record of the same article.

import { identity } from "./findings.js";

export const BLANK = { number: null, funder: null, databank: null, co_funders: [], runners_up: [], recipients: [] };

export class Draft {
  #earlier = [];

  constructor(dealt, edits) {
    this.case = dealt;
    this.edits = edits ?? null;
  }

  /** The case's findings with their edits, then those that were added or that a newer record no longer has. */
  get findings() {
    const changed = this.edits?.findings ?? {};
    const proposed = new Set(this.case.findings.map((finding) => finding.key));
    const others = Object.values(changed).filter(({ key, rejected }) => !proposed.has(key) && (!rejected || key.startsWith("added:")));
    return [...this.case.findings.map((finding) => changed[finding.key] ?? finding), ...others.map(asAdded)];
  }

  get awards() {
    return this.findings.filter((finding) => !finding.rejected && !finding.databank);
  }

  get noFunding() {
    return !this.awards.length && (this.edits?.noFunding ?? Boolean(this.case.denial));
  }

  /** One step to undo, however many findings it changes. */
  change(findings, changes, rest = {}) {
    const changed = findings.map((finding) => [finding.key, { ...finding, ...changes }]);
    if (changes.funder && (changes.number || findings[0].number)) changed.push(...this.#struckCredits(changes.funder));
    this.#earlier.push(this.edits);
    this.edits = { ...this.edits, ...rest, findings: { ...this.edits?.findings, ...Object.fromEntries(changed) } };
  }

  /** A funder that gets a number is no longer one without. */
  #struckCredits(funder) {
    const credits = this.awards.filter((finding) => !finding.number && identity(finding.funder) === identity(funder));
    return credits.map((credit) => [credit.key, { ...credit, rejected: true }]);
  }

  add(fields) {
    const key = `added:${Object.keys(this.edits?.findings ?? {}).length}`;
    this.change([{ ...BLANK, key }], { ...fields, edited: true });
    return key;
  }

  toggleNoFunding() {
    this.change(this.awards, { rejected: true }, { noFunding: !this.noFunding });
  }

  /** Edits that came from storage have no steps, and are undone together. */
  undo() {
    if (!this.edits) return false;
    this.edits = this.#earlier.pop() ?? null;
    return true;
  }

  /** As feedback has it. What the record could not show and the indexer did not touch is left unjudged. */
  verdict() {
    const isCredit = (finding) => !finding.number;
    const credits = this.findings.filter(isCredit);
    const areJudged = credits.some((each) => each.edited || each.rejected) || !credits.some((each) => each.unseen);
    const accessions = this.findings.filter((finding) => finding.databank && !finding.rejected);
    return {
      grants: this.awards.filter((finding) => finding.number).map(grantLabel),
      funders: areJudged ? this.awards.filter(isCredit).map(creditLabel) : null,
      databanks: accessions.map(({ databank, number, sentence }) => ({ name: databank, accession: number, sentence })),
      no_funding: this.noFunding || (this.case.is_whole || this.edits?.noFunding === false ? false : null),
    };
  }
}

const asAdded = (finding) => ({ ...finding, added: true });

function funderLabel({ name, as_written, fundref, ror, unregistered }) {
  return { name: fundref || ror ? as_written ?? name : name, fundref, ror, unregistered };
}

function recipientLabels({ recipients, has_details }) {
  return has_details || recipients.length ? recipients : null;
}

function creditLabel(finding) {
  return { ...funderLabel(finding.funder), sentence: finding.sentence, recipients: recipientLabels(finding) };
}

function grantLabel(finding) {
  const { name, ...ids } = finding.funder ? funderLabel(finding.funder) : {};
  const label = { number: finding.number, funder: name, ...ids, sentence: finding.sentence };
  if (finding.has_details || finding.co_funders.length) label.co_funders = finding.co_funders.map(funderLabel);
  if (finding.has_details || finding.programme) label.programme = finding.programme || false;
  return { ...label, recipients: recipientLabels(finding) };
}
