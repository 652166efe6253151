"""A sentence with one letter a word, in which the ways that authors join a name to a number are few enough to learn.

    N  a grant number            g  "grant", "award"           b  "by", "from"
    K  a known funder's name     p  "project", "programme"     u  "under", "through", "with", "in"
    F  another likely funder     s  "supported", "funded"      a  "and"
    X  another capitalized word  x  any other word             t  "to"
    _  left out: "the", "no."    B  a bracket of numbers       o  "of"

Brackets, commas and semicolons stand for themselves. "Funded by the NIH (grant R01 GM123456)" is `sb_K(gNN)`, and
simplified, `sbK(N)`.
"""

import re
from typing import Final

from grantline.grants.funders.mentions import Mention
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.memo import Memo
from grantline.grants.text.spelling import squeezed
from grantline.grants.text.words import Sentence

_RECIPIENTS: Final = re.compile(r"t[X,a]*X")  # "to A.B. and C.D."
_ASIDE: Final = re.compile(r"\([^()N]*\)")
_LIST_OF_NUMBERS: Final = re.compile(r"N(?:[,;a]*N)+")
_OTHERS_NUMBERS: Final = re.compile(r"\([^()]*\)")


def sketch_of(sentence: Sentence, mentions: list[Mention], numbers: list[Number]) -> str:
    marks = [word.mark for word in sentence.words]
    for known, mark in ((False, "F"), (True, "K")):
        for each in mentions:
            if each.strong and each.span.known == known:
                for index in range(each.span.first_word, each.span.stop_word):
                    marks[index] = mark
                if each.acronym:
                    marks[each.acronym.first_word] = "_"
    for number in numbers:
        for index in range(number.first_word, number.stop_word):
            marks[index] = "N"
    return "".join(marks)


def simplified(sketch: str) -> str:
    """A stretch of a sketch, cut down to what decides a link."""
    return _SIMPLIFIED.get(squeezed(sketch, without="_"))


def _simplify(sketch: str) -> str:
    if "t" in sketch:
        sketch = _RECIPIENTS.sub("", sketch)
    if "(" in sketch and ")" in sketch:
        sketch = _ASIDE.sub("", sketch)
    sketch = sketch.replace("gN", "N")
    if sketch.count("N") > 1:
        sketch = _LIST_OF_NUMBERS.sub("N", sketch)
    if "(" in sketch and ")" in sketch:
        sketch = _OTHERS_NUMBERS.sub("B", sketch)
    return squeezed(sketch)


_SIMPLIFIED: Final = Memo(_simplify, 1 << 13)
