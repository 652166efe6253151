"""Rewrites a record to agree with a verdict. What the person listed is `accepted`, and the rest of that list is gone.

A finding that the person kept also keeps what they did not speak of, such as its evidence and its recipients.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from grantline.answers.funders import funder_of, is_named
from grantline.evaluation.labels import DatabankLabel, FunderLabel, Label, RecipientLabel, Recipients, Truth
from grantline.evaluation.matching import match_grants
from grantline.grants.numbers.institutes import INSTITUTES
from grantline.grants.numbers.nih import canonical_nih, is_unmistakable, parse_nih
from grantline.grants.text.spelling import tidy
from grantline.records import Credit, Databank, Evidence, Funder, Grant, Recipient, Record

CONTRADICTED = "contradicts_earlier_verdict"
_UNKNOWN_ZONE = "body"
_PUBLIC_HEALTH_SERVICE = frozenset(institute.fundref for institute in INSTITUTES.values() if institute.fundref)


@dataclass(frozen=True)
class Corrector:
    """Applies verdicts, one after another, to what a worker published."""

    published: Record

    def funding(self, record: Record, truth: Truth) -> Record:
        record = record.copy()
        record["grants"] = self._grants(record["grants"], truth)
        if truth.funders is not None:
            record["funders"] = [self._credit(label, record["funders"]) for label in truth.funders]
        elif truth.no_funding:
            record["funders"] = []
        else:  # one that has now got its number is no longer without
            numbered = [grant["funder"] for grant in record["grants"] if grant not in self.published["grants"]]
            names = {funder["name"] for funder in numbered if funder}
            record["funders"] = [credit for credit in record["funders"] if credit["name"] not in names]
        if truth.no_funding:
            record["no_funding"] = self.published.get("no_funding") or _evidence("", "", _UNKNOWN_ZONE)
        elif truth.no_funding is False or truth.grants or truth.funders:
            record["no_funding"] = None
        return record

    def databanks(self, record: Record, labels: Iterable[DatabankLabel]) -> Record:
        return {**record, "databanks": [self._databank(label) for label in dict.fromkeys(labels)]}

    def doubted(self, record: Record, judged: Record, truth: Truth) -> Record:
        """For a verdict on another revision: a finding that it corrected there is not accepted unseen here."""
        matching = match_grants(judged["grants"], truth)
        wrong = [*matching.false, *(found for found, label in matching.pairs if not _keeps_funder(label, found))]
        known_wrong = {_award(grant) for grant in wrong}
        grants: list[Grant] = [
            {**grant, "status": "review", "reason": CONTRADICTED} if _award(grant) in known_wrong else grant
            for grant in record["grants"]
        ]
        record = {**record, "grants": grants}
        # Of these lists the old verdict vouches only for what it names.
        if truth.funders is not None or truth.no_funding:
            record["funders"] = [
                credit
                if any(is_named(credit, label) for label in truth.funders or ())
                else {**credit, "status": "review", "reason": CONTRADICTED}
                for credit in record["funders"]
            ]
        return record

    def doubted_databanks(self, record: Record, labels: Iterable[DatabankLabel]) -> Record:
        right = {(label.name, label.accession) for label in labels}
        databanks: list[Databank] = [
            each if (each["name"], each["accession"]) in right else {**each, "status": "review"}
            for each in record["databanks"]
        ]
        return {**record, "databanks": databanks}

    def _grants(self, grants: list[Grant], truth: Truth) -> list[Grant]:
        labels = tuple(dict.fromkeys(truth.grants))
        matching = match_grants(grants, Truth(labels, truth.ignore, truth.partial))
        # One that an earlier verdict struck out may come back, with its evidence.
        restored = match_grants(self.published["grants"], Truth(tuple(matching.missed)))
        found = {label: grant for grant, label in (*matching.pairs, *restored.pairs)}
        judged = {id(grant) for grant in (*matching.false, *found.values())}
        unjudged = [grant for grant in grants if id(grant) not in judged]
        return [*(self._grant(label, found.get(label)) for label in labels), *unjudged]

    def _grant(self, label: Label, found: Grant | None) -> Grant:
        named = label.named_funder
        funder = self._funder(named, [found["funder"]] if found else []) if named else None
        grant = found.copy() if found else self._added(label)
        if not found or (label.number, funder) != (found["number"], found["funder"]):
            _respell(grant, label.number, funder)
        grant.update({"funder": funder, "confidence": 1.0, "status": "accepted"})
        grant.pop("reason", None)
        grant.pop("runners_up", None)
        grant.pop("suggestion", None)
        if label.co_funders is not None:
            grant["co_funders"] = [self._funder(each, grant.get("co_funders", [])) for each in label.co_funders]
        elif "co_funders" in grant:
            grant["co_funders"] = [each for each in grant["co_funders"] if each != funder]
        if label.programme is not None:
            grant["programme"] = label.programme or None
        if label.recipients is not None:
            grant["recipients"] = _recipients(label.recipients, grant.get("recipients", []))
        return grant

    def _added(self, label: Label) -> Grant:
        return Grant(
            number=label.number,
            canonical=label.number,
            nih=None,
            funder=None,
            co_funders=[],
            programme=None,
            doi=None,
            recipients=[],
            found_in="text",
            confidence=1.0,
            status="accepted",
            evidence=self._place(label.number, label.sentence),
        )

    def _credit(self, label: FunderLabel, credits: list[Credit]) -> Credit:
        known = next((each for each in (*credits, *self.published["funders"]) if is_named(each, label)), None)
        credit = known.copy() if known else cast(Credit, self._funder(label, []).copy())
        credit.update({"confidence": 1.0, "status": "accepted"})
        credit.pop("reason", None)
        if not known:
            credit.update({"evidence": self._place(label.name or credit["name"], label.sentence), "recipients": []})
        if label.recipients is not None:
            credit["recipients"] = _recipients(label.recipients, credit.get("recipients", []))
        return credit

    def _databank(self, label: DatabankLabel) -> Databank:
        known = (each["evidence"] for each in self.published["databanks"] if each["accession"] == label.accession)
        evidence = next(known, None) or self._place(label.accession, label.sentence)
        evidence = evidence or _evidence(label.accession, label.accession, _UNKNOWN_ZONE)
        return Databank(
            name=label.name, accession=label.accession, confidence=1.0, status="accepted", evidence=evidence
        )

    def _funder(self, label: FunderLabel, likeliest: Iterable[Funder | None]) -> Funder:
        """One that the record has already is kept as it is, since the article's context chose among namesakes."""
        others = (grant["funder"] for grant in self.published["grants"])
        known = (funder for funder in (*likeliest, *others) if funder and is_named(funder, label))
        return next(known, None) or funder_of(label)

    def _place(self, words: str, sentence: str | None) -> Evidence | None:
        for statement in self.published.get("statements", []):
            if words in (sentence or statement["text"]) and (sentence or "") in statement["text"]:
                return _evidence(words, sentence or statement["text"], statement["zone"])
        return _evidence(words, sentence, _UNKNOWN_ZONE) if sentence and words in sentence else None


def _keeps_funder(label: Label, grant: Grant) -> bool:
    named, funder = label.named_funder, grant["funder"]
    return is_named(funder, named) if named and funder else funder is None


def _award(grant: Grant) -> tuple[str, str | None]:
    funder = grant["funder"]
    return grant["canonical"], funder and (funder["fundref"] or funder["name"])


def _respell(grant: Grant, number: str, funder: Funder | None) -> None:
    """Other funders use the NIH's shapes too, so the parts are given only where the funder fits."""
    parts = parse_nih(number)
    if parts and not (
        funder["fundref"] in _PUBLIC_HEALTH_SERVICE if funder and funder["fundref"] else is_unmistakable(parts)
    ):
        parts = None
    grant.update({"number": number, "nih": parts, "canonical": canonical_nih(parts) if parts else tidy(number)})
    if grant.get("award"):  # it was looked up for the number and funder that were wrong
        grant["award"] = None


def _recipients(labels: Recipients, known: list[Recipient]) -> list[Recipient]:
    recipients = []
    for label in labels:
        if isinstance(label, str):
            same = [each for each in known if label in (each["surname"], each["as_written"])]
            recipients.append(same[0] if same else _recipient(RecipientLabel(label)))
        else:
            recipients.append(_recipient(label))
    return recipients


def _recipient(label: RecipientLabel) -> Recipient:
    as_written = label.as_written or " ".join(filter(None, (label.given_names, label.surname)))
    return Recipient(as_written=as_written, surname=label.surname, given_names=label.given_names, orcid=label.orcid)


def _evidence(words: str, sentence: str, zone: str) -> Evidence:
    start = sentence.index(words)
    return Evidence(sentence=sentence, start=start, end=start + len(words), zone=zone)
