"""What the ranker of recipients sees of an award and a party: the way from one to the other, and each one's neighbours.

It reads them in a sketch of the sentence, as in `links.sketch`, in which each of these is a single letter:

    N  a grant number, or the place after a credited funder where one would stand
    F  a funder       P  a party       v  "is", "acknowledges"       f  "for"       :  a colon

"M.Q. was supported by the NIH (GM091830), and T.J.D. by the NSF" is `PvsbF(N),aPbFN`.
"""

import re
from typing import Final

from grantline.grants.people.names import Person
from grantline.grants.scoring.memo import Memo
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.spelling import squeezed
from grantline.grants.text.words import Sentence, Word

_VERBS: Final = frozenset(
    {"is", "was", "are", "were", "has", "have", "had", "holds", "hold", "receives", "received", "receive", "would"}
    | {"acknowledge", "acknowledges", "thank", "thanks", "gratefully", "also", "wishes", "reports"}
)
_OWN_MARKS: Final = {**dict.fromkeys(_VERBS, "v"), "for": "f", ":": ":"}
_REACH: Final = 80
_FILLER: Final = re.compile(r"[xXopgu]|\([^()NP]*\)")
_NUMBERS: Final = re.compile(r"N(?:[,a]*N)+")
_AWARDS: Final = re.compile(r"(?:[,a]*F+[,b]*(?:\(N\)|N)?)+")


class Party:
    """A party is the people of one list, such as "A.B. and C.D."."""

    def __init__(self, people: list[Person]) -> None:
        self.people = people
        self.first_word, self.stop_word = people[0].first_word, people[-1].stop_word


def mark_of(word: Word) -> str:
    return _OWN_MARKS.get(word.folded, word.mark)


def is_verb(sentence: Sentence, index: int) -> bool:
    return sentence.term(index) in _VERBS


def party_features(party: Party, sentence: Sentence, sketch: str, place: int) -> Features:
    """Whether it is anyone's recipient."""
    kinds = [person.kind for person in party.people]
    kind = min(kinds, key=lambda each: each.startswith("stranger") or each.endswith("0"))
    authors = sum([person.author is not None and not person.kind.startswith("stranger") for person in party.people])
    left, right = sentence.term(party.first_word - 1), sentence.term(party.stop_word)
    terms = [
        f"kind:{kind}",
        f"kind-left:{kind}|{sketch[place - 1 : place]}",
        f"kind-right:{kind}|{sketch[place + 1 : place + 2]}",
        f"name:{party.people[0].text}",
        f"left:{left}",
        f"left-2:{sentence.term(party.first_word - 2)}",
        f"left-3:{sentence.term(party.first_word - 3)}",
        f"right:{right}",
        f"right-2:{sentence.term(party.stop_word + 1)}",
        f"right-3:{sentence.term(party.stop_word + 2)}",
    ]
    return Features(
        terms, [authors, authors / len(kinds), sketch.count("P", 0, 2 * _REACH), sketch.count("N", 0, 2 * _REACH)]
    )


def pair_features(sketch: str, award: int, party: int) -> Features:
    """Whether it is this award's. Both are places in the sketch."""
    follows = party > award
    first, stop = sorted((award, party))
    between = sketch[first + 1 : min(stop, first + _REACH)]
    way = _WAYS.get(between)
    gist = squeezed(_AWARDS.sub("A", way))
    role = f"{follows}|{_role(sketch, party)}"
    rival = sketch.rfind("P", max(0, award - _REACH), award) if follows else sketch.find("P", award, award + _REACH)
    rivalry = f"{role}|{_role(sketch, rival) if rival >= 0 else ''}"
    before = sketch[max(0, party - _REACH) : party]
    parties, depth = between.count("P"), between.count("(") - between.count(")")
    terms = [
        f"role:{role}",
        f"way:{follows}|{way}",
        f"gist:{follows}|{gist}",
        f"role-gist:{role}|{gist}",
        f"opening:{follows}|{way[:3]}",
        f"closing:{follows}|{way[-3:]}",
        f"rival:{rivalry}|{min(parties, 1)}",
        f"passes:{role}|{min(parties, 2)}|{'F' in way}|{';' in way}",
        f"depth:{role}|{depth}|{'F' in way}|{'N' in way}",
        *[f"over:{follows}|{pair}" for pair in dict.fromkeys([way[at : at + 2] for at in range(len(way) - 1)])],
    ]
    measures: list[float] = [
        follows,
        len(way),
        parties,
        depth,
        between.count("N"),
        between.count("F"),
        between.count(";"),
        between.count("v"),
        between.count("s"),
        between.count("b"),
        between.count("a"),
        abs(rival - award) if rival >= 0 else _REACH,
        sketch[party - 1 : party] == "t",
        sketch[party + 1 : party + 2] == "v",
        before.rfind("(") > before.rfind(")"),
        stop - first,
    ]
    return Features(terms, measures)


def _role(sketch: str, party: int) -> str:
    """A party's neighbours say whether it points back, as in "to P)", or forward, as in "and P was"."""
    left, right = sketch[party - 1 : party], sketch[party + 1 : party + 2]
    return (left if left in "t(fb;,a:No" else "x") + (right if right in "v)(:b" else "x")


def _way(between: str) -> str:
    return _NUMBERS.sub("N", squeezed(_FILLER.sub("", between)))


_WAYS: Final = Memo(_way, 1 << 12)
