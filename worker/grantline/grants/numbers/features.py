"""What the models see of a candidate number. Training and serving share it; `model.py` says how it may change."""

import re
from bisect import bisect_left
from typing import Final

from grantline.article import Zone
from grantline.grants.numbers.candidates import Candidate
from grantline.grants.numbers.formats import formats_of
from grantline.grants.numbers.nih import is_unmistakable, parse_nih
from grantline.grants.scoring.ranker import Choice, Features
from grantline.grants.text.lexicon import Role
from grantline.grants.text.spelling import count_digits, outline, shape, squeezed
from grantline.grants.text.words import Sentence, Span, Word

FAR: Final = 30  # words; anything farther off is as good as absent
_NAMES_IN_REACH: Final = 8
_LONG_SENTENCE: Final = 120
_MANY_NAMES: Final = 12
_TWIN_DIGITS: Final = 5
_ZONE_RANKS: Final = {Zone.FUNDING: 0, Zone.ACKNOWLEDGMENTS: 1, Zone.FOOTNOTE: 2, Zone.DISCLOSURE: 3, Zone.BODY: 4}
_NEAR_ROLES: Final = (Role.GRANT, Role.SUPPORT, Role.LABEL, Role.PROJECT, Role.AGENCY, Role.PERMISSION)
_YEARS: Final = re.compile(r"(?:^| )(?:19|20)\d\d(?:\W\d\d?)?$")
_SKIPPED_IN_CONTEXT: Final = frozenset({"0", "(", ")", ",", ";", ":", ".", "-", "/", "_", "and"})


def number_choices(
    sentence: Sentence, bayes_score: float, candidates: list[Candidate], known: list[Span], contest: int
) -> list[Choice]:
    """A choice for each candidate. `known` are the names of known funders. Contests are numbered from `contest` on."""
    shared = _sentence_features(sentence, bayes_score, len(known))
    choices = []
    for each in candidates:
        nearest = bisect_left(known, (each.first_word, 0))
        near = known[max(0, nearest - _NAMES_IN_REACH) : nearest + _NAMES_IN_REACH]
        parts = [_shape_features(sentence, each), _context_features(sentence, each, near), shared]
        choices.append(Choice(contest + each.run, [*parts, _piece_features(sentence, each)]))
    return choices


def _sentence_features(sentence: Sentence, bayes_score: float, known_names: int) -> Features:
    terms = [f"has:{role}" for role in _NEAR_ROLES if sentence.has(role)]
    terms += [f"zone:{sentence.zone}", f"bayes:{_band(bayes_score)}", f"known:{known_names > 0}"]
    # The longest sentences of training are lists of people. A consortium's list of grants must not pass for one.
    words, names = min(len(sentence.words), _LONG_SENTENCE), min(known_names, _MANY_NAMES)
    measures: list[float] = [bayes_score, _ZONE_RANKS.get(sentence.zone, 5), words, names]
    for role in _NEAR_ROLES:
        measures.append(sentence.has(role))
    return Features(terms, measures)


def _band(bayes_score: float) -> str:
    """Model files spell the two outer bands as whole numbers, and the others as "2.0"."""
    band = bayes_score // 8
    return "-3" if band <= -3 else "6" if band >= 6 else str(band)


def _shape_features(sentence: Sentence, candidate: Candidate) -> Features:
    start, end, first, stop, _ = candidate
    number = sentence.text[start:end]
    full = shape(number)
    pieces = full.split(" ")
    head, tail = sentence.words[first], sentence.words[stop - 1]
    before, after = shape(sentence.text[max(0, start - 2) : start]), shape(sentence.text[end : end + 2])
    digits = full.count("9")
    if digits >= _TWIN_DIGITS:  # a slash or a space between two of a kind is a comma
        before = (
            ", " if shape(sentence.text[max(0, start - len(full) - 1) : start]) in (f"{full}/", f"{full} ") else before
        )
        after = ", " if shape(sentence.text[end : end + len(full) + 1]) in (f"/{full}", f" {full}") else after
    parts = parse_nih(number) if digits > 2 and "A" in full else None
    formats = formats_of(number) if digits > 2 else []
    certain = any(match.unmistakable for match in formats) or (parts is not None and is_unmistakable(parts))
    terms = [
        f"shape:{full}",
        f"outline:{squeezed(full)}",
        f"head:{head.text}",
        f"tail:{tail.text}",
        f"prefix:{number[:2]}",
        f"opens:{pieces[0]}|{len(pieces) > 1}",
        f"closes:{pieces[-1]}|{len(pieces) > 1}",
        f"head-role:{head.role}|{full[len(head.text) : len(head.text) + 1]}",
        f"before:{before}",
        f"after:{after}",
        f"left-edge:{before}|{full[:2]}",
        f"right-edge:{full[-2:]}|{after}",
        f"years:{_YEARS.search(number) is not None}|{min(digits, 9)}",
        f"digits:{min(digits, 14)}",
        f"format:{certain}|{parts is not None}|{bool(formats)}",
    ]
    measures: list[float] = [
        len(number),
        digits,
        _most_digits_in_a_row(full),
        full.count("A"),
        full.count("a"),
        len(pieces),
        full.count("/"),
        full.count("-"),
        full.count("."),
        "9" in pieces[0],
        "9" in pieces[-1],
        min([piece.count("9") for piece in pieces]),
        parts is not None,
        certain,
        len(formats),
        before[-1:] in ("", " ", "(", "["),
        after[:1] in ("", ")", "]", ",", ";") or after in (".", ". "),
    ]
    return Features(terms, measures)


def _piece_features(sentence: Sentence, candidate: Candidate) -> Features:
    """Whether a word at either end belongs to the number: "PROMETEO 2013/001", but not "Tier-2 MOE2016-T2"."""
    pieces = sentence.text[candidate.start : candidate.end].split()
    if len(pieces) == 1:
        return Features([], [0.0, 0.0, 0.0, 0.0])
    head, rest = pieces[0], " ".join(pieces[1:])
    start, tail = " ".join(pieces[:-1]), pieces[-1]
    rest_is_whole, start_is_whole = _is_unmistakable(rest), _is_unmistakable(start)
    terms = [
        f"first-piece:{head}",
        f"last-piece:{tail}",
        f"joint:{outline(head)} {outline(pieces[1])}",
        f"end-joint:{outline(pieces[-2])} {outline(tail)}",
        f"whole-without:{rest_is_whole}|{start_is_whole}",
        f"piece-digits:{min(count_digits(head), 5)}|{min(count_digits(tail), 7)}",
    ]
    return Features(terms, [rest_is_whole, start_is_whole, count_digits(head), count_digits(tail)])


def _is_unmistakable(number: str) -> bool:
    if count_digits(number) < 5:
        return False
    parts = parse_nih(number)
    return is_unmistakable(parts) if parts else any(match.unmistakable for match in formats_of(number))


def _most_digits_in_a_row(number_shape: str) -> int:
    most = run = 0
    for character in number_shape:
        run = run + 1 if character == "9" else 0
        most = max(most, run)
    return most


def _context_features(sentence: Sentence, candidate: Candidate, known: list[Span]) -> Features:
    first, stop = candidate.first_word, candidate.stop_word
    left_1, left_2 = sentence.term(first - 1), sentence.term(first - 2)
    right_1, right_2 = sentence.term(stop), sentence.term(stop + 1)
    leftward = sentence.words[max(0, first - FAR) : first]
    leftward.reverse()
    content = [word for word in leftward if word.folded not in _SKIPPED_IN_CONTEXT][:5]
    nearest_role = next((word.term for word in leftward if word.role is not Role.NONE), "")
    listed = left_1 in (",", ";", "and", "/", "&") and "0" in (left_2, sentence.term(first - 3))
    funder_before = funder_after = FAR
    holds_funder = cuts_funder = False
    for name_first, name_stop in known:
        if name_stop <= first:
            funder_before = min(funder_before, first - name_stop)
        if name_first >= stop:
            funder_after = min(funder_after, name_first - stop)
        holds_funder |= first <= name_first < stop
        cuts_funder |= name_first < first < name_stop or name_first < stop < name_stop
    terms = [
        f"left:{left_1}",
        f"left-2:{left_2}|{left_1}",
        f"left-word:{sentence.words[first - 1].text if first else ''}",
        f"right:{right_1}",
        f"right-2:{right_1}|{right_2}",
        f"around:{left_1}|{right_1}",
        f"intro:{content[0].term if content else ''}",
        f"intro-2:{'|'.join([word.term for word in content[:2]])}",
        f"listed:{listed}|{nearest_role}",
        f"nearest-role:{nearest_role}",
        f"funder-before:{min(funder_before, 8)}",
        f"funder-inside:{holds_funder}|{cuts_funder}",
        *[f"near:{word.folded}" for word in content],
        *[f"next:{word.folded}" for word in sentence.words[stop : stop + 3]],
    ]
    distances: list[float] = [_distance(role, leftward) for role in _NEAR_ROLES]
    measures: list[float] = [funder_before, funder_after, holds_funder, cuts_funder, listed]
    return Features(terms, distances + measures)


def _distance(role: Role, words: list[Word]) -> int:
    return next((index for index, word in enumerate(words) if word.role is role), FAR)
