"""The funders that an article credits without a number."""

from typing import Final

from grantline.article import Zone
from grantline.grants.funders.features import credit_features
from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import may_repeat
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import Linear
from grantline.grants.text.denial import is_denied
from grantline.grants.text.passages import Passage
from grantline.grants.text.words import Sentence
from grantline.records import Funder

_CREDIT_BAR: Final = 0.5
_MAX_FUNDERS: Final = 200


def credited_mentions(
    passages: list[Passage], mentions: MentionIndex, links: list[Link], model: Linear
) -> list[Mention]:
    """The likeliest spans that no number has taken."""
    linked: dict[Sentence, list[tuple[int, int]]] = {}
    for link in links:
        number, mention = link.number, link.mention
        spans = linked.setdefault(number.sentence, [])
        spans.append((number.first_word, number.stop_word))
        if mention and mention.sentence is number.sentence:
            # What stands between a funder and its number is the funder's acronym or its programme.
            first, stop = mention.span.first_word, mention.span.stop_word
            spans.append((min(first, number.first_word), max(stop, number.stop_word)))
    return [
        mention
        for passage in passages
        if passage.zone is not Zone.DISCLOSURE
        for mention in _credited(mentions.of(passage), linked.get(passage.sentence, []), model)
    ]


def _credited(mentions: list[Mention], taken: list[tuple[int, int]], model: Linear) -> list[Mention]:
    scores = {mention: model.score(credit_features(mention)) for mention in mentions if _is_free(mention, taken)}
    likely = [mention for mention, score in scores.items() if score > _CREDIT_BAR]
    chosen = []
    for mention in sorted(likely, key=lambda mention: -scores[mention]):
        first, stop = mention.span.first_word, mention.span.stop_word
        if _is_free(mention, taken) and not is_denied(mention.sentence, first):
            chosen.append(mention)
            has_acronym = mention.sentence.term(stop) == "("
            taken.append((first, stop + 2 * has_acronym))
    return sorted(chosen, key=lambda mention: mention.span.first_word)


def new_funders(found: list[Funder | None], numbered: list[Funder], directory: KnowledgeBase) -> list[Funder]:
    """Each once, and none that also gave a number."""
    known = list({funder["name"]: funder for funder in numbered}.values())[:_MAX_FUNDERS]
    new: list[Funder] = []
    for funder in {funder["name"]: funder for funder in found if funder}.values():
        if len(new) < _MAX_FUNDERS and not any(may_repeat(funder, other, directory) for other in known + new):
            new.append(funder)
    return new


def _is_free(mention: Mention, taken: list[tuple[int, int]]) -> bool:
    first, stop = mention.span.first_word, mention.span.stop_word
    return not any(first < taken_stop and taken_first < stop for taken_first, taken_stop in taken)
