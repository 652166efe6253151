"""A sentence with one letter a word: N in a number, K in a known name, F in another strong name, else its mark."""

import re
from typing import Final

from grantline.grants.funders.named import Named
from grantline.grants.memo import Memo
from grantline.grants.number import Number
from grantline.grants.spelling import squeezed
from grantline.grants.words import Sentence

_RECIPIENTS: Final = re.compile(r"t[X,a]*X")  # "to A.B. and C.D."
_ASIDE: Final = re.compile(r"\([^()N]*\)")
_LIST_OF_NUMBERS: Final = re.compile(r"N(?:[,;a]*N)+")
_OTHERS_NUMBERS: Final = re.compile(r"\([^()]*\)")


def sketch_of(sentence: Sentence, named: list[Named], numbers: list[Number]) -> str:
    marks = [word.mark for word in sentence.words]
    for known, mark in ((False, "F"), (True, "K")):
        for each in named:
            if each.strong and each.mention.known == known:
                for index in range(each.mention.first_word, each.mention.stop_word):
                    marks[index] = mark
                if each.acronym:
                    marks[each.acronym.first_word] = "_"
    for number in numbers:
        for index in range(number.first_word, number.stop_word):
            marks[index] = "N"
    return "".join(marks)


def simplified(sketch: str) -> str:
    """A stretch of a sketch, cut down to what decides a link."""
    return _SIMPLIFIED.get(squeezed(sketch.replace("_", "")))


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
