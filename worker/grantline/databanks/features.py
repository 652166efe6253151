"""What the model sees of a candidate: its sentence's words, and what the rest of the article does with accessions."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from grantline.article import Block
from grantline.databanks.candidates import Candidate
from grantline.databanks.wording import Stance, hints_at_others, says_deposited, says_made_here, speaks_of_use

# Sequence banks number one submission consecutively, so near neighbours tend to share their fate.
_SUBMISSION_REACH = 30
_RUN = 3
# With more trials than this, the article is a review, and "the trial was approved…" is said of other people's.
_MOST_OWN_TRIALS = 5
_WORD_REACH = 300  # characters on either side of the accession
_SERIAL = re.compile(r"([A-Z]+)(\d+)")
_WORD = re.compile(r"\b[a-z]{2,}\b")
_CITATION = re.compile(r"et al|\((?:19|20)\d\d\)")
_STEM_LETTERS = 6
_SIGNS_OF_A_SUBMISSION = ("neighbour_of_a_stated_one", "of_the_newest_prefix", "run_and_the_article_deposits")


class ArticleFeatures:
    """Gives the terms of each of one article's candidates."""

    def __init__(self, candidates: Sequence[Candidate], blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._trials = sum(each.is_trial for each in candidates)
        self._stances = Counter((each.name, each.stance) for each in candidates)
        self._sentences = Counter(name for name, _ in {(each.name, each.best.sentence) for each in candidates})
        self._states_any = any(each.stance is Stance.STATED and not each.is_trial for each in candidates)
        self._serials: dict[str, list[int]] = defaultdict(list)
        self._stated_serials: dict[str, list[int]] = defaultdict(list)
        for each in sorted(candidates, key=_serial):
            prefix, number = _serial(each)
            self._serials[prefix].append(number)
            if each.stance is Stance.STATED:
                self._stated_serials[prefix].append(number)

    def is_cited(self, candidate: Candidate) -> bool:
        """Beyond doubt, so that the model is not asked."""
        if candidate.is_trial:
            is_review = self._trials > _MOST_OWN_TRIALS
            return candidate.stance is Stance.NONE or (is_review and candidate.stance is Stance.LIKELY)
        return candidate.stance is Stance.CITED and not _count_near(self._stated_serials, candidate)

    def is_claimed(self, candidate: Candidate) -> bool:
        """Whether the wording leaves room for acceptance. Too few of the others are labelled to vouch for any."""
        if candidate.stance not in (Stance.LIKELY, Stance.STATED):
            return False
        sentence = candidate.best.sentence
        if candidate.is_trial or says_made_here(sentence):
            return True
        # Journals also close with the accessions of every sequence that is mentioned, which then lie far apart.
        is_lone_sequence = candidate.name in ("GENBANK", "RefSeq") and _count_near(self._serials, candidate) < 2
        return not (hints_at_others(sentence) or (is_lone_sequence and candidate.stance is Stance.LIKELY))

    def terms(self, candidate: Candidate) -> list[str]:
        kind = "trial" if candidate.is_trial else "data"
        stance = f"{kind} {candidate.stance.name}"
        if candidate.best.is_in_table:
            return [f"table {term}" for term in (stance, *self._row_facts(candidate))]
        best = candidate.best
        start, end = best.occurrence.start, best.occurrence.end
        words = _words(best.sentence[max(0, start - _WORD_REACH) : end + _WORD_REACH])
        facts = self._sentence_facts(candidate)
        return [stance, *(f"{stance} {fact}" for fact in facts), *(f"{kind} word={word}" for word in words)]

    def _sentence_facts(self, candidate: Candidate) -> list[str]:
        best, name = candidate.best, candidate.name
        return [
            f"name={name}",
            f"zone={best.zone}",
            f"length={_size(len(best.sentence) // 30)}",
            f"sentences={_size(self._sentences[name])}",
            f"trials={_size(self._trials)}" if candidate.is_trial else f"another is stated={self._states_any}",
            *sorted({f"also={mention.stance.name}" for mention in candidate.mentions[1:]}),
            *(f"beside={stance.name}" for stance in Stance if stance != best.stance and self._stances[name, stance]),
            *_that_hold(
                neighbour_of_a_stated_one=_count_near(self._stated_serials, candidate) > 0,
                in_a_run=_count_near(self._serials, candidate) >= _RUN,
                speaks_of_use=speaks_of_use(best.sentence),
                several_series=name == "GEO" and self._stances[name, Stance.LIKELY] > 1,
                in_brackets=best.sentence.count("(", 0, best.occurrence.start)
                > best.sentence.count(")", 0, best.occurrence.start),
                made_here=says_made_here(best.sentence),
                led_in_as_made_here=says_made_here(best.lead_in),
                beside_a_citation=_CITATION.search(best.sentence) is not None,
            ),
        ]

    def _row_facts(self, candidate: Candidate) -> list[str]:
        """Few labelled articles have such tables, so a row has few terms. New sequences come as one long run."""
        prefix, row = _serial(candidate)[0], candidate.best.sentence
        is_in_a_run = _count_near(self._serials, candidate) >= _RUN
        # GenBank hands out prefixes in turn, mostly in the order of the alphabet.
        is_new = is_in_a_run and prefix == max(self._serials)
        return _that_hold(
            neighbour_of_a_stated_one=_count_near(self._stated_serials, candidate) > 0,
            in_a_run=is_in_a_run,
            in_a_run_of_the_newest_prefix=is_new,
            in_a_run_and_the_article_deposits=is_in_a_run and self._deposits,
            the_article_deposits=self._deposits,
            many_prefixes=len(self._serials) > _RUN and not is_new,
            beside_a_citation=_CITATION.search(row) is not None,
        )

    @cached_property
    def _deposits(self) -> bool:
        """Whether it says that it deposited data, with or without an accession: "…in GenBank (Table 2)"."""
        return any(says_deposited(block.text) for block in self._blocks if " | " not in block.text)


def looks_like_a_submission(terms: list[str]) -> bool:
    """Few labelled articles list new sequences without a word, so the model's doubt is no reason to drop them."""
    return any(term.endswith(_SIGNS_OF_A_SUBMISSION) for term in terms) and "table beside_a_citation" not in terms


@lru_cache(maxsize=8)
def _words(text: str) -> list[str]:
    return sorted({word[:_STEM_LETTERS] for word in _WORD.findall(text.lower())})


def _serial(candidate: Candidate) -> tuple[str, int]:
    parts = _SERIAL.fullmatch(candidate.accession) if candidate.name in ("GENBANK", "SRA") else None
    return (parts[1], int(parts[2])) if parts else ("", 0)


def _count_near(serials: dict[str, list[int]], candidate: Candidate) -> int:
    prefix, number = _serial(candidate)
    numbers = serials.get(prefix, []) if prefix else []
    return bisect_right(numbers, number + _SUBMISSION_REACH) - bisect_left(numbers, number - _SUBMISSION_REACH)


def _that_hold(**facts: bool) -> list[str]:
    return [fact for fact, holds in facts.items() if holds]


def _size(count: int) -> int:
    """0, 1, 2 to 3, 4 to 7, or more."""
    return min(count.bit_length(), 4)
