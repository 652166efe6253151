"""Splits a block into sentences."""

import re

# A stop after one of these ends no sentence, whatever follows.
_ABBREVIATIONS = frozenset(
    "no nos nr nro num núm n° nº ref refs reg id cod proj proc exp contr agr gr dr drs dra prof profs mr mrs ms st "  # noqa: SIM905
    "jr sr co ltd inc corp pty pvt bros univ dept inst natl nat sci res fdn assoc gov govt tech med cat vol fig figs "
    "eq approx ca cf vs al viz acc ph e.g i.e ph.d m.sc b.sc d.phil fkz az dnr sec ing rer nih est int ext".split()
)
# It opens with one class of characters, which `re` finds much faster than either of two branches.
_POSSIBLE_END = re.compile(r"""[.!?。！？](?:(?<=[.!?])[)\]"”’]*\s+|(?<=[。！？])\s*)(?=\S)""")
_WORD_BEFORE = re.compile(r"[\w.°-]*$")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}[.-]{1,2})*[^\W\d_]")
# Initials and "Ltd." do end a sentence when a word follows that can only open one.
_OPENER = re.compile(
    r"(?:The|This|These|We|Our|Their|It|In|All|Additional(?:ly)?|Further(?:more)?|Moreover|Funding|Work|Part|Some"
    r"|Also|Finally|Thanks|Any|None|There|Open|Financial|Special)\b(?! [A-Z])|The "
)
_LONGEST_ABBREVIATION = 16


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for stop in _POSSIBLE_END.finditer(text):
        if text[stop.start()] != "." or _ends_sentence(text, stop.start(), stop.end()):
            sentences.append(text[start : stop.end()].strip())
            start = stop.end()
    if rest := text[start:].strip():
        sentences.append(rest)
    return sentences


def _ends_sentence(text: str, stop: int, following: int) -> bool:
    if text[following].islower():
        return False
    if _OPENER.match(text, following):
        return True
    before = _WORD_BEFORE.search(text[max(0, stop - _LONGEST_ABBREVIATION) : stop])
    word = before[0] if before else ""
    if text[stop + 1] in ")]":
        return text[following].isupper() and not _INITIALS.fullmatch(word)
    if word.lower().lstrip("-").rpartition("-")[2] in _ABBREVIATIONS and word != "NIH":
        return False
    return not _INITIALS.fullmatch(word)
