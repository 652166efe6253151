"""An article → the case that a review screen shows: its passages, and its findings with the doubtful first.

Grants, funders without a number and accessions all become findings of one shape, so one set of keys edits them all.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from grantline.answers.answer import Answer
from grantline.exports.target import is_accepted, is_doi
from grantline.grants.funders.registry.entry import Entry, name_key
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.ledger.desk.queues import Dealt
from grantline.ledger.settling.tasks import AUDIT, REVISED
from grantline.records import Credit, Databank, Evidence, Funder, Grant, Organization, Record, Statement
from grantline.web.desk import wording

Json = dict[str, Any]

_MOST_RUNNERS_UP = 3  # each has a key
_PARTIAL = "This record has only the sentences in which something was found, and not the whole passages."


def funding_case(answer: Answer, reasons: list[str]) -> Json | None:
    """None for an article that is waiting, refused or withdrawn."""
    if (record := answer["record"]) is None:
        return None
    passages, verdict, denial = _passages(answer, record), answer["verdict"], answer["no_funding"]
    findings = [
        *map(_of_grant, answer["grants"]),
        *(_of_credit(credit, passages) for credit in answer["funders"]),
        *map(_of_databank, answer["databanks"]),
    ]
    heading = _heading(answer, record)
    if "statements" not in record:
        heading["caveats"].append(_PARTIAL)
    return heading | {
        "notes": list(_notes(answer, reasons)),
        "passages": passages,
        "is_whole": "statements" in record,
        "findings": sorted(_with_distinct_keys(findings), key=_doubts_first),
        "denial": denial and {"words": _words(denial), "sentence": denial["sentence"]},
        "checked_by": verdict and verdict["by"],
    }


def triage_case(dealt: Dealt) -> Json | None:
    if (record := dealt.triaged) is None:
        return None
    metadata = record.get("metadata", {})
    return _heading(dealt.answer, record) | {
        "title": metadata.get("title") or record.get("title"),
        "notes": [wording.reason(AUDIT).label + ": drawn at random, whatever its score."] * (AUDIT in dealt.reasons),
        "metadata": metadata,
        # In an order that the scores do not change, so that a category keeps its key.
        "categories": [{"name": name, **decision} for name, decision in sorted(dealt.answer["triage"].items())],
    }


def of_entry(entry: Entry) -> Json:
    """A registered funder, with what tells it from its namesakes."""
    return _of_funder(default_knowledge_base().funder(entry, None)) | {"retired": entry.retired}


def _heading(answer: Answer, record: Record) -> Json:
    return {
        "article_id": answer["article_id"],
        "record_id": record["record_id"],
        "version": answer["version"],
        "title": record.get("title"),
        "publisher": answer["publisher"],
        "whole_text": f"https://doi.org/{quote(answer['article_id'])}" if is_doi(answer["article_id"]) else None,
        "revision": record.get("revision"),
        "caveats": list(map(wording.sentence, record["warnings"])),
    }


def _notes(answer: Answer, reasons: list[str]) -> Iterator[str]:
    if AUDIT in reasons:
        yield "{0.label}. {0.question}".format(wording.reason(AUDIT))
    if verdict := answer["verdict"]:
        who = verdict["by"] or "An indexer"
        if verdict["applies"]:
            yield f"{who} has checked this article, and it is shown as they left it."
        else:
            grants = [f"{each['number']} ({each['funder'] or 'no funder'})" for each in verdict["grants"]]
            yield f"{wording.reason(REVISED).question} {who} had confirmed {'; '.join(grants) or 'no grants'}."


def _passages(answer: Answer, record: Record) -> list[Statement]:
    """The statements, and then each sentence that a finding rests on and that they lack."""
    passages = list(record.get("statements", []))
    findings: list[Grant | Credit | Databank] = [*record["grants"], *answer["grants"], *answer["funders"]]
    for evidence in [each.get("evidence") for each in (*findings, *answer["databanks"])] + [answer["no_funding"]]:
        if evidence and evidence["sentence"] and not any(evidence["sentence"] in each["text"] for each in passages):
            passages.append(Statement(zone=evidence["zone"], text=evidence["sentence"]))
    return passages


def _finding(key: str, found: Grant | Credit | Databank, usual_doubt: str, **fields: Any) -> Json:
    evidence = found.get("evidence")
    doubt = wording.reason(str(found.get("reason", usual_doubt))) if found.get("status") == "review" else None
    return {
        "key": key,
        "number": None,
        "funder": None,
        "databank": None,
        "co_funders": [],
        "runners_up": [],
        "recipients": found.get("recipients", []),
        "has_details": "recipients" in found,  # the first release looked for none, so a verdict may not deny them
        "sentence": evidence and evidence["sentence"],
        "doubt": doubt and {"label": doubt.label, "text": doubt.question, "part": doubt.part},
        "is_accepted": is_accepted(found),
    } | fields


def _of_grant(grant: Grant) -> Json:
    funder = grant["funder"]
    return _finding(
        f"grant:{grant['canonical']}",
        grant,
        "uncertain_number",
        number=grant["number"],
        printed=grant["evidence"] and _words(grant["evidence"]),
        funder=funder and _of_funder(funder),
        co_funders=list(map(_of_funder, grant.get("co_funders", []))),
        runners_up=[_of_runner_up(other, funder) for other in grant.get("runners_up", [])[:_MOST_RUNNERS_UP]],
        programme=grant.get("programme"),
        is_only_tagged=grant["found_in"] == "tags",
        listed=wording.listed(grant.get("award")),
        suggested=wording.listed(grant.get("suggestion")),
    )


def _of_credit(credit: Credit, passages: list[Statement]) -> Json:
    finding = _finding(f"funder:{credit['name']}", credit, "uncertain_funder", funder=_of_funder(credit))
    if finding["doubt"]:
        finding["doubt"]["part"] = "funder"
        if credit.get("reason") == "uncertain_funder":
            finding["doubt"]["text"] = "Did this body fund the work, and is it the right one?"
    name = credit["as_written"] or credit["name"]
    # The first release kept no evidence for these, and a confirmation must not vouch for what nobody saw.
    return finding | {"unseen": "status" not in credit and not any(name in passage["text"] for passage in passages)}


def _of_databank(databank: Databank) -> Json:
    accession, printed = databank["accession"], _words(databank["evidence"])
    fields = {"number": accession, "printed": printed, "databank": databank["name"]}
    return _finding(f"accession:{accession}", databank, "uncertain_accession", **fields)


def _of_funder(funder: Funder) -> Json:
    fields = {name: funder.get(name) for name in ("name", "as_written", "fundref", "ror", "country")}
    return fields | {"parent": next((parent["name"] for parent in funder.get("parents", [])), None)}


def _of_runner_up(other: Organization, proposed: Funder | None) -> Json:
    """It is either a namesake of the proposed funder, and so printed in the same words, or another name in the text."""
    registry = default_knowledge_base()
    if (entry := registry.get(other["fundref"] or other["ror"])) is None:
        return {**other, "as_written": other["name"]}
    printed = proposed and proposed["as_written"]
    return of_entry(entry) | {"as_written": printed if printed and entry in registry.named(name_key(printed)) else None}


def _with_distinct_keys(findings: list[Json]) -> Iterator[Json]:
    """A key names the same finding in the article's next record. Two funders may have given the same number."""
    seen = Counter[str]()
    for finding in findings:
        seen[finding["key"]] += 1
        yield finding | {"key": f"{finding['key']}:{seen[finding['key']]}"}


def _doubts_first(finding: Json) -> tuple[bool, bool, str]:
    """And of those the ones with a number, with each question's findings together."""
    doubt = finding["doubt"]
    return (False, not finding["number"], doubt["text"]) if doubt else (True, False, "")


def _words(evidence: Evidence) -> str:
    return evidence["sentence"][evidence["start"] : evidence["end"]]
