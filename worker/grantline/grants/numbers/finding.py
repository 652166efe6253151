"""Says which sentences are relevant, and which of their spans are numbers."""

from collections.abc import Callable
from enum import StrEnum
from typing import Final, NamedTuple

from grantline.errors import Reason, Refusal
from grantline.grants.numbers.bayes import NaiveBayes, Variant
from grantline.grants.numbers.candidates import Candidate
from grantline.grants.numbers.features import number_choices
from grantline.grants.numbers.number import Number, same_number
from grantline.grants.numbers.own_formats import OwnFormats
from grantline.grants.numbers.shorthand import grant_dois, written_out
from grantline.grants.numbers.tags import widest_candidates
from grantline.grants.scoring.ranker import Choice, Ranker, logit, probability
from grantline.grants.text.passages import Passage
from grantline.grants.text.spelling import shape
from grantline.grants.text.words import Sentence, Span

MAX_GRANTS: Final = 2_000
# The first stage only has to spare the trees the plainly irrelevant, so its bar lies far below the paper's zero.
FIRST_STAGE_BAR: Final = -22.0
_PRINTINGS: Final = 4  # of one award in an article, at the most
_LEAST_CHANCE: Final = 0.001
_FEW_LETTERS: Final = 7
_NUMBER_BAR: Final = 0.45
_SHORTEST_TELLING_NUMBER: Final = 6
_BASELINE_DIGITS: Final = 4
_BASELINE_SCALE: Final = 10.0


class Method(StrEnum):
    """A method is a way to choose numbers."""

    TREES = "trees"
    BAYES = "bayes"  # the paper's classifier, with numbers taken from its sentences by rule


class Relevant(NamedTuple):
    """A relevant passage has candidates, and Naive Bayes let it through with this score."""

    passage: Passage
    candidates: list[Candidate]
    score: float


def find_numbers(
    passages: list[Passage],
    known_names: Callable[[Passage], list[Span]],
    bayes: NaiveBayes,
    ranker: Ranker,
    method: Method,
    formats: OwnFormats,
) -> dict[Passage, list[Number]]:
    """The passages that have numbers, in order. All candidates of an article are scored in one batch."""
    relevant = relevant_passages(passages, bayes, method, formats)
    if method is Method.BAYES:
        found = {each.passage: _choose_by_rule(each) for each in relevant}
    else:
        choices: list[Choice] = []
        for passage, candidates, score in relevant:
            contest = choices[-1].contest + 1 if choices else 0
            choices += number_choices(passage.sentence, score, candidates, known_names(passage), contest)
        scores = iter(ranker.scores(choices))
        found = {
            passage: _choose(passage.sentence, {candidate: probability(next(scores)) for candidate in candidates})
            for passage, candidates, _ in relevant
        }
    numbers = {}
    for passage in passages:
        own = written_out(found.get(passage, []))
        if "10." in passage.text:
            own = sorted(own + grant_dois(passage.sentence), key=lambda number: number.start)
        if own:
            numbers[passage] = own
    check_count(sum([len(own) for own in numbers.values()]) // _PRINTINGS)
    return numbers


def relevant_passages(
    passages: list[Passage], bayes: NaiveBayes, method: Method, formats: OwnFormats
) -> list[Relevant]:
    offered = [(passage, formats.candidates(passage)) for passage in passages]
    # Each award may be printed a few times, and each time with a few possible boundaries.
    check_count(sum(len(candidates) for _, candidates in offered) // 10)
    variant, bar = (Variant.EXTENDED, FIRST_STAGE_BAR) if method is Method.TREES else (Variant.PAPER, 0.0)
    relevant = []
    for passage, candidates in offered:
        if candidates and (score := bayes.score(passage.sentence, variant)) > bar:
            relevant.append(Relevant(passage, candidates, score))
    return relevant


def check_count(grants: int) -> None:
    if grants > MAX_GRANTS:
        raise Refusal(Reason.OVER_LIMIT, f"the article lists more than {MAX_GRANTS:,} grant numbers")


def _choose(sentence: Sentence, chances: dict[Candidate, float]) -> list[Number]:
    runs: dict[int, dict[Candidate, float]] = {}
    for candidate, chance in chances.items():
        runs.setdefault(candidate.run, {})[candidate] = chance
    numbers = []
    for rivals in runs.values():
        chosen = _best_spans(rivals)
        for candidate in sorted(rivals, key=lambda span: span.start - span.end):
            if not any(candidate.overlaps(other) for other in chosen) and _deserves_review(sentence, candidate, chosen):
                chosen[candidate] = 0.0
        for candidate in sorted(chosen):
            numbers.append(number := Number(sentence, candidate, chosen[candidate]))
            number.boundary_doubt = _boundary_doubt(number, candidate, rivals)
    return numbers


def _boundary_doubt(number: Number, own: Candidate, rivals: dict[Candidate, float]) -> float:
    """A few letters more or less in front leave it the same number."""
    alike = unlike = 0.0
    for rival, chance in rivals.items():
        if chance > _LEAST_CHANCE and rival.overlaps(own):
            text = number.sentence.text[rival.start : rival.end]
            if rival is own or (abs(len(text) - len(number.text)) <= _FEW_LETTERS and same_number(text, number.text)):
                alike += chance
            else:
                unlike += chance
    return unlike / (alike + unlike) if unlike else 0.0


def _choose_by_rule(relevant: Relevant) -> list[Number]:
    sentence = relevant.passage.sentence
    chosen = widest_candidates(sentence, relevant.candidates, _BASELINE_DIGITS)
    return [Number(sentence, candidate, relevant.score / _BASELINE_SCALE) for candidate in chosen]


def _best_spans(chances: dict[Candidate, float]) -> dict[Candidate, float]:
    """Doubt about a number's boundaries is not doubt that it is there, so overlapping spans pool their chances."""
    left = sorted((candidate for candidate in chances if chances[candidate] > 0.01), key=lambda span: -chances[span])
    chosen = {}
    while left:
        best = left[0]
        pooled = sum(chances[candidate] for candidate in left if candidate.overlaps(best))
        left = [candidate for candidate in left if not candidate.overlaps(best)]
        if pooled >= _NUMBER_BAR:
            chance = min(max(chances[best], min(pooled, 1.0) - 0.1 * (pooled - chances[best])), 0.9999)
            chosen[best] = logit(chance)
    return chosen


def _deserves_review(sentence: Sentence, doubted: Candidate, chosen: dict[Candidate, float]) -> bool:
    """A number that only a funder would issue, or the twin of a chosen one beside it, however odd its sentence."""
    if doubted.end - doubted.start < _SHORTEST_TELLING_NUMBER:
        return False
    text = sentence.text
    beside = [other for other in chosen if 1 in (doubted.start - other.end, other.start - doubted.end)]
    has_twin = any(shape(text[other.start : other.end]) == shape(text[doubted.start : doubted.end]) for other in beside)
    return has_twin or Number(sentence, doubted, 0.0).implied is not None
