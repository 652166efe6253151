"""What each verdict on an article changed, in words."""

from collections.abc import Iterator

from grantline.answers.answer import apply_verdicts, in_force
from grantline.exports.wording import names, people
from grantline.ledger.accounts import Account
from grantline.ledger.articles import find_article
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.facts import load_facts
from grantline.records import Funder, Record

# What is said of a finding, by the name of each of its parts.
_Parts = dict[str, str]


def changes_by_verdict(ledger: Ledger, account: Account, article_id: str) -> dict[str, list[str]]:
    """By `feedback_id`: the answer after it against the one before. A verdict on an unknown record is left out."""
    with ledger.reading() as connection:
        article = find_article(connection, account, article_id).id
        facts = load_facts(connection, [article])[article]
    records = [
        each.body for each in facts.entries if each.kind in ("record", "triage") and account.sees(each.publisher)
    ]
    by_id = {record["record_id"]: record for record in records}
    changes: dict[str, list[str]] = {}
    for count, feedback in enumerate(facts.feedback):
        if record := by_id.get(feedback.record["record_id"]):
            before, after = (apply_verdicts(record, in_force(facts.feedback[:end])) for end in (count, count + 1))
            changes.setdefault(feedback.feedback_id, list(_differences(before.record, after.record)))
    return changes


def _differences(before: Record, after: Record) -> Iterator[str]:
    old, new = _findings(before), _findings(after)
    yield from (f"Removed {name}" for name in old if name not in new)
    for name, parts in new.items():
        if name not in old:
            yield f"Added {name}" + (f", from {parts['Funder']}" if parts.get("Funder") else "")
            continue
        for part, value in parts.items():
            if value != old[name][part]:
                yield f"{part} of {name}: {old[name][part] or 'none'} → {value or 'none'}"


def _findings(record: Record) -> dict[str, _Parts]:
    findings: dict[str, _Parts] = {}
    for grant in record["grants"]:
        is_shared = sum(other["number"] == grant["number"] for other in record["grants"]) > 1
        findings[grant["number"] + (f" ({_funder(grant['funder'])})" if is_shared else "")] = {
            "Funder": _funder(grant["funder"]),
            "Co-funders": names(grant.get("co_funders", [])),
            "Programme": grant.get("programme") or "",
            "Recipients": people(grant.get("recipients", [])),
        }
    for credit in record["funders"]:
        findings[_funder(credit)] = {"Recipients": people(credit.get("recipients", []))}
    for databank in record["databanks"]:
        findings[f"the accession {databank['accession']}"] = {"Databank": databank["name"]}
    if record.get("no_funding"):
        findings["“no funding”"] = {}
    return findings


def _funder(funder: Funder | None) -> str:
    """With its country, or a change to a namesake would read as none."""
    return f"{funder['name']} ({funder['country'] or funder['fundref'] or 'no id'})" if funder else ""
