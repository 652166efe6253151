"""The paper's Table 12 for any labelled set."""

from collections.abc import Sequence
from typing import NamedTuple

from grantline.article import Zone
from grantline.training.grants.report.results import JudgedSentence

_OTHERS_FOR_EACH_RELEVANT = 18_718 / 5_144
_CLASSIFIERS = ("without special features", "with special features", "with formats and zone", "all stages")


class Row(NamedTuple):
    """A row gives one classifier's figures on one mix of sentences."""

    mix: str
    classifier: str
    precision: float
    recall: float
    f: float


PAPER = (
    Row("the paper's own test", _CLASSIFIERS[0], 0.9701, 0.9967, 0.9832),
    Row("the paper's own test", _CLASSIFIERS[1], 0.9805, 0.9953, 0.9878),
)


class SentenceTable(NamedTuple):
    """The table counts the sentences of each class, and has the rows."""

    relevant: int
    others: int
    rows: list[Row]


def sentence_table(sentences: Sequence[JudgedSentence]) -> SentenceTable:
    """The paper's mix weighs down all other sentences, which gives what a random sample of them would on average."""
    relevant = [sentence for sentence in sentences if sentence.relevant]
    others = [sentence for sentence in sentences if not sentence.relevant]
    hard = [sentence for sentence in others if sentence.zone is not Zone.BODY]
    in_papers_mix = len(relevant) * _OTHERS_FOR_EACH_RELEVANT
    mixes = {
        "5,144 to 18,718": (others, in_papers_mix),
        "5,144 to 18,718, no body text": (hard, in_papers_mix),
        "natural": (others, len(others)),
    }
    rows = []
    for mix, (negatives, counted_as) in mixes.items():
        for column, classifier in enumerate(_CLASSIFIERS):
            right = sum(sentence.selected[column] for sentence in relevant)
            false = sum(sentence.selected[column] for sentence in negatives) * counted_as / max(len(negatives), 1)
            ratios = (
                (right / (right + false), right / len(relevant), 2 * right / (right + false + len(relevant)))
                if right
                else (0.0, 0.0, 0.0)
            )
            rows.append(Row(mix, classifier, *(round(ratio, 4) for ratio in ratios)))
    return SentenceTable(len(relevant), len(others), rows)
