"""The ledger's codes in plain words."""

from typing import Literal, NamedTuple

from grantline.records import ListedAward

_MOST_INVESTIGATORS = 5


class Reason(NamedTuple):
    """Why something needs a person: in short, as a question to them, and the part of the finding to look at."""

    label: str
    question: str
    part: Literal["number", "funder"] = "number"


_REASONS = {
    "uncertain_funder": Reason("Funder in doubt", "Is this the right funder?", "funder"),
    "uncertain_number": Reason("Number in doubt", "Is this a grant number, and all of it?"),
    "uncertain_accession": Reason("Accession in doubt", "Is this the article’s own data or trial?"),
    "no_funder": Reason("No funder found", "No funder was found for this number. Whose is it?", "funder"),
    "only_in_tags": Reason("Only in the tags", "Only the publisher’s tags have this. Is it right?"),
    "tags_name_another_funder": Reason(
        "Tags disagree", "The publisher’s tags name another funder. Which is it?", "funder"
    ),
    "in_disclosure": Reason("In a disclosure", "This is among competing interests. Did it pay for this work?"),
    "near_listed_award": Reason("Perhaps mistyped", "An author holds an award with nearly this number. Was it meant?"),
    "award_began_later": Reason("Award began later", "The listed award began after the article appeared. Is it right?"),
    "contradicts_earlier_verdict": Reason("Corrected before", "An indexer corrected this in an earlier revision."),
    "revised_since_verdict": Reason("Revised since checked", "The funding passages have changed since the verdict."),
    "audit": Reason("Audit sample", "Drawn at random to measure precision, so check all of it."),
}

STATES = {
    "review": "Needs review",
    "accepted": "Accepted",
    "checked": "Checked",
    "waiting": "Waiting",
    "refused": "Refused",
    "withdrawn": "Withdrawn",
}


def reason(code: str) -> Reason:
    """A newer worker may give a reason that is not known here."""
    words = code.replace("_", " ").capitalize()
    return _REASONS.get(code) or Reason(words, f"{words}. Is this right?")


def listed(award: ListedAward | None) -> str | None:
    """An award from a funder's list, in one line."""
    if not award:
        return None
    people = award["investigators"][:_MOST_INVESTIGATORS]
    if others := len(award["investigators"]) - len(people):
        people.append(f"and {counted(others, 'other')}")
    years = "–".join(date[:4] for date in (award["start"], award["end"]) if date)
    return " · ".join(filter(None, (award["number"], award["title"], ", ".join(people), years, award["list"])))


def sentence(detail: object) -> str:
    """An error's message, which is written to follow a colon."""
    text = str(detail)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
