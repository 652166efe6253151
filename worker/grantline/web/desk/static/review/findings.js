// The list beside the passages: a row a finding, with the doubtful ones first.

import { element, keyButton } from "../dom.js";

const countries = new Intl.DisplayNames(["en"], { type: "region" });

export const identity = (funder) => funder.fundref ?? funder.ror ?? funder.name;
export const funderCode = (funder) => funder.fundref ?? funder.ror?.replace("https://", "");

export function funderDetail({ country, parent, retired, fundref, ror }) {
  const place = /^[A-Z]{2}$/.test(country) ? countries.of(country) : country;
  const facts = [place, parent && `part of ${parent}`, retired && "retired id", !fundref && !ror && "no registry id"];
  return facts.filter(Boolean).join(" · ");
}

export function personName({ surname, given_names, as_written }) {
  return surname ? [given_names, surname].filter(Boolean).join(" ") : as_written;
}

function sectionOf(finding) {
  if (finding.added) return "Added by you";
  if (finding.doubt) return finding.doubt.text;
  if (finding.databank) return "Accessions";
  return finding.key.startsWith("grant:") ? "Grants" : "Funders without a number";
}

export const isOpen = (finding) => Boolean(finding.doubt) && !finding.edited && !finding.rejected;

/** Findings in the same doubt stand under one question. `commands` are by key, as the keyboard has them. */
export function findingNodes(findings, currentKey, commands, choose) {
  return [...Map.groupBy(findings, sectionOf)].map(([section, members]) => [
    element("h3", { class: members[0].doubt && !members[0].added ? "question" : "label" }, section),
    element("ul", { class: "findings" }, members.map((each) => row(each, each.key === currentKey, commands, choose))),
  ]);
}

function row(finding, isCurrent, commands, choose) {
  const { key, number, databank, doubt, edited, added, rejected } = finding;
  const state = rejected ? "Rejected" : edited && !added && "Corrected";
  const attributes = {
    class: ["finding", isOpen(finding) && `doubt-${doubt.part}`, rejected && "rejected"].filter(Boolean).join(" "),
    "data-finding": key,
    tabindex: isCurrent ? 0 : -1,
    "aria-current": isCurrent && "true",
    click: (event) => isCurrent || event.target.closest("button") || choose(key),
  };
  return element(
    "li",
    attributes,
    number && element("div", { class: "number" }, element("code", {}, number)),
    element("div", { class: "funder" }, databank ? element("strong", {}, databank) : award(finding, isCurrent)),
    state && element("span", { class: `badge ${rejected ? "refused" : "checked"}` }, state),
    isCurrent && !rejected && runnersUp(finding, commands),
    isCurrent && actions(finding, commands),
  );
}

/** Only the current row has the registry's particulars, so that a long list fits the screen. */
function award({ funder, co_funders, programme, recipients, listed, suggested, unseen, is_only_tagged, doubt }, isCurrent) {
  const line = (label, text) => text && element("small", {}, element("span", { class: "term" }, label), " ", text);
  const isRenamed = funder?.as_written && funder.as_written.toLowerCase() !== funder.name.toLowerCase();
  const brief = funder && !isCurrent && funderDetail({ ...funder, parent: null });
  return [
    element("strong", { dir: "auto" }, funder?.name ?? "No funder"),
    brief && [" ", element("span", { class: "brief" }, brief)],
    funder && isCurrent && element("small", {}, [funderDetail(funder), funderCode(funder)].filter(Boolean).join(" · ")),
    line("Printed", isCurrent && isRenamed && funder.as_written),
    line("With", co_funders.map((each) => each.name).join("; ")),
    line("Programme", programme !== funder?.name && programme),
    line("To", recipients.map(personName).join("; ")),
    line("Tagged", is_only_tagged && !doubt && "by the publisher, and not in the text"),
    line("Listed as", listed),
    line("Perhaps", suggested),
    line("Unjudged", unseen && "unless you edit these: the record does not show where it is named"),
  ];
}

function runnersUp({ runners_up, funder }, commands) {
  const buttons = runners_up.map((other, index) => {
    const label = element("span", {}, other.name, " ", element("small", {}, funderDetail(other)));
    const button = keyButton(String(index + 1), label, commands[index + 1]);
    return !(funder && identity(funder) === identity(other)) && button;
  });
  return buttons.some(Boolean) && element("div", { class: "runners-up" }, element("small", {}, "Or instead"), buttons);
}

function actions({ rejected, databank, number }, commands) {
  const offered = {
    x: rejected ? "Restore" : "Reject",
    f: !rejected && (databank ? "Databank" : "Funder"),
    e: !rejected && "Edit",
    r: !rejected && !databank && "Recipients",
    c: !rejected && !databank && number && "Co-funder",
  };
  const buttons = Object.entries(offered).map(([key, label]) => label && keyButton(key.toUpperCase(), label, commands[key]));
  return element("div", { class: "actions" }, buttons);
}
