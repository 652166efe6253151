"""Article → grants: runs the stages in order and writes their result in the record's terms."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from grantline.article import Article
from grantline.errors import Reason, Refusal
from grantline.grants.awards import Award, gather_awards
from grantline.grants.claims import funder_record, tag_claim, tagged_funder, text_claim
from grantline.grants.confidence import Calibration, review_reason
from grantline.grants.credits import credited_mentions, new_funders
from grantline.grants.funders.directory import Directory
from grantline.grants.funders.resolve import Resolver
from grantline.grants.linking import link_funders
from grantline.grants.model import Stages
from grantline.grants.number import Number
from grantline.grants.passages import select_passages
from grantline.grants.reading import (
    Method,
    Reading,
    choose_numbers,
    choose_numbers_by_rule,
    first_stage,
)
from grantline.grants.tags import tagged_numbers
from grantline.records import Evidence, Funder, Grant

MAX_GRANTS: Final = 2_000


class Findings(NamedTuple):
    awards: list[Award]
    funders: list[Funder]
    sentences_scored: int


@dataclass(frozen=True)
class Finder:
    stages: Stages
    directory: Directory
    method: Method

    def find(self, article: Article) -> Findings:
        stages, directory = self.stages, self.directory
        _check_count(len(article.awards))
        readings = [Reading(passage, directory) for passage in select_passages(article.blocks)]
        relevant = self.find_numbers(readings)
        links = link_funders(relevant, stages.links)
        crediting = [reading for reading in readings if reading.numbers or reading.passage.may_credit]
        resolver = Resolver(directory, stages.country_odds, [named for reading in crediting for named in reading.named])

        claims = [text_claim(link, resolver, directory) for link in links]
        unnumbered = [
            funder_record(named.text, resolver.resolve(named, None))
            for named in credited_mentions(crediting, links, stages.credits)
        ]
        for award in dict.fromkeys(article.awards):
            numbers = [Number(sentence, candidate, 0.0) for sentence, candidate in tagged_numbers(award)]
            claims += [tag_claim(number, award, resolver, directory) for number in numbers]
            if not numbers:
                unnumbered.append(tagged_funder(award, None, resolver, directory))
        awards = gather_awards(claims, directory)
        _check_count(len(awards))
        funders = new_funders(unnumbered, [award.funder for award in awards if award.funder], directory)
        return Findings(awards, funders, len(readings))

    def find_numbers(self, readings: list[Reading]) -> list[Reading]:
        """The readings that pass the first stage, with their numbers set."""
        # Each award may be printed a few times, and each time with a few possible boundaries.
        _check_count(sum(len(reading.candidates) for reading in readings) // 10)
        relevant = first_stage(readings, self.stages.bayes, self.method)
        if self.method is Method.TREES:
            choose_numbers(relevant, self.stages.numbers)
        else:
            choose_numbers_by_rule(relevant)
        return [reading for reading, _ in relevant]


def grant_of(award: Award, calibration: Calibration, threshold: float) -> Grant:
    claim, number = award.claim, award.claim.number
    confidence = calibration.confidence(award)
    reason = review_reason(award, confidence, threshold)
    evidence = Evidence(
        sentence=number.sentence.text, start=number.start, end=number.end, zone=number.sentence.zone.value
    )
    grant: Grant = {
        "number": number.text,
        "canonical": claim.canonical,
        "nih": claim.nih,
        "funder": award.funder,
        "found_in": "tags" if not award.in_text else "both" if award.in_tags else "text",
        "confidence": confidence,
        "status": "review" if reason else "accepted",
        "evidence": evidence if award.in_text else None,
    }
    if reason:
        grant["reason"] = reason
    return grant


def _check_count(grants: int) -> None:
    if grants > MAX_GRANTS:
        raise Refusal(Reason.OVER_LIMIT, f"the article lists more than {MAX_GRANTS:,} grant numbers")
