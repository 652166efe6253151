"""The funders that an article credits without a number."""

from typing import Final

from grantline.article import Zone
from grantline.grants.awards import same_funder
from grantline.grants.funders.directory import Directory
from grantline.grants.funders.mention_features import credit_features
from grantline.grants.funders.named import Named
from grantline.grants.linking import Link
from grantline.grants.not_grants import is_denied
from grantline.grants.ranker import Linear
from grantline.grants.reading import Reading
from grantline.grants.words import Sentence
from grantline.records import Funder

_CREDIT_BAR: Final = 0.5
_MAX_FUNDERS: Final = 200


def credited_mentions(readings: list[Reading], links: list[Link], model: Linear) -> list[Named]:
    """The likeliest spans that no number has taken."""
    linked: dict[Sentence, list[tuple[int, int]]] = {}
    for link in links:
        number, named = link.number, link.named
        spans = linked.setdefault(number.sentence, [])
        spans.append((number.first_word, number.stop_word))
        if named and named.sentence is number.sentence:
            # What stands between a funder and its number is the funder's acronym or its programme.
            first, stop = named.mention.first_word, named.mention.stop_word
            spans.append((min(first, number.first_word), max(stop, number.stop_word)))
    return [
        named
        for reading in readings
        if reading.sentence.zone is not Zone.DISCLOSURE
        for named in _credited(reading, linked.get(reading.sentence, []), model)
    ]


def _credited(reading: Reading, taken: list[tuple[int, int]], model: Linear) -> list[Named]:
    scores = {named: model.score(credit_features(named)) for named in reading.named if _is_free(named, taken)}
    likely = [named for named, score in scores.items() if score > _CREDIT_BAR]
    chosen = []
    for named in sorted(likely, key=lambda named: -scores[named]):
        first, stop = named.mention.first_word, named.mention.stop_word
        if _is_free(named, taken) and not is_denied(reading.sentence, first):
            chosen.append(named)
            has_acronym = reading.sentence.term(stop) == "("
            taken.append((first, stop + 2 * has_acronym))
    return sorted(chosen, key=lambda named: named.mention.first_word)


def new_funders(found: list[Funder | None], numbered: list[Funder], directory: Directory) -> list[Funder]:
    """Each once, and none that also gave a number."""
    known = list({funder["name"]: funder for funder in numbered}.values())[:_MAX_FUNDERS]
    new: list[Funder] = []
    for funder in {funder["name"]: funder for funder in found if funder}.values():
        if len(new) < _MAX_FUNDERS and not any(same_funder(funder, other, directory) for other in known + new):
            new.append(funder)
    return new


def _is_free(named: Named, taken: list[tuple[int, int]]) -> bool:
    first, stop = named.mention.first_word, named.mention.stop_word
    return not any(first < taken_stop and taken_first < stop for taken_first, taken_stop in taken)
