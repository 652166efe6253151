"""Article → grants: runs the stages in order and writes their result in the record's terms."""

from dataclasses import dataclass
from typing import NamedTuple

from grantline.article import Article
from grantline.grants.awards.attributions import funder_record, tagged_funder
from grantline.grants.awards.confidence import Calibration, review_reason
from grantline.grants.awards.gathering import Award, find_awards
from grantline.grants.funders.mentions import MentionIndex
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.resolve import Resolver
from grantline.grants.links.linking import link_funders
from grantline.grants.model import Stages
from grantline.grants.numbers.finding import Method, check_count, find_numbers
from grantline.grants.numbers.tags import tagged_numbers
from grantline.grants.people.credits import credited_mentions, new_funders
from grantline.grants.text.evidence import evidence_of
from grantline.grants.text.passages import select_passages
from grantline.records import Funder, Grant


class Findings(NamedTuple):
    """Findings are what the stages made of one article."""

    awards: list[Award]
    funders: list[Funder]
    sentences_scored: int


@dataclass(frozen=True)
class Finder:
    """The finder takes an article through the stages."""

    stages: Stages
    directory: KnowledgeBase
    method: Method

    def find(self, article: Article) -> Findings:
        stages, directory = self.stages, self.directory
        check_count(len(article.awards))
        tags = list(dict.fromkeys(article.awards))
        passages = select_passages(article.blocks)
        mentions = MentionIndex(directory)
        numbers = find_numbers(passages, mentions.known_names, stages.bayes, stages.numbers, self.method)
        links = link_funders(numbers, mentions, stages.links)
        crediting = [passage for passage in passages if passage in numbers or passage.may_credit]
        everyone = [mention for passage in crediting for mention in mentions.of(passage)]
        resolver = Resolver(directory, stages.country_odds, everyone)
        awards = find_awards(links, tags, resolver, directory)

        unnumbered = [
            funder_record(mention.text, resolver.resolve(mention, None))
            for mention in credited_mentions(crediting, mentions, links, stages.credits)
        ]
        unnumbered += [tagged_funder(tag, None, resolver, directory) for tag in tags if not any(tagged_numbers(tag))]
        funders = new_funders(unnumbered, [award.funder for award in awards if award.funder], directory)
        return Findings(awards, funders, len(passages))


def grant_of(award: Award, calibration: Calibration, threshold: float) -> Grant:
    attribution, number = award.attribution, award.attribution.number
    confidence = calibration.confidence(award)
    reason = review_reason(award, confidence, threshold)
    evidence = evidence_of(number.sentence, number.start, number.end)
    grant: Grant = {
        "number": number.text,
        "canonical": attribution.canonical,
        "nih": attribution.nih,
        "funder": award.funder,
        "found_in": "tags" if not award.in_text else "both" if award.in_tags else "text",
        "confidence": confidence,
        "status": "review" if reason else "accepted",
        "evidence": evidence if award.in_text else None,
    }
    if reason:
        grant["reason"] = reason
    return grant
