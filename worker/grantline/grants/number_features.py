"""What the models see of a candidate number. Training and serving share it: a change needs a new FEATURE_VERSION."""

import re
from collections.abc import Sequence

from grantline.article import Zone
from grantline.grants.candidates import Candidate
from grantline.grants.formats import formats_of
from grantline.grants.funders.mentions import Mention
from grantline.grants.lexicon import Role
from grantline.grants.nih import is_unmistakable, parse_nih
from grantline.grants.ranker import Choice
from grantline.grants.spelling import outline, shape
from grantline.grants.words import Sentence

FAR = 30  # words; anything farther off is as good as absent
_TWIN_DIGITS = 5
_ZONE_RANKS = {Zone.FUNDING: 0, Zone.ACKNOWLEDGMENTS: 1, Zone.FOOTNOTE: 2, Zone.DISCLOSURE: 3, Zone.BODY: 4}
_NEAR_ROLES = (Role.GRANT, Role.SUPPORT, Role.LABEL, Role.PROJECT, Role.AGENCY, Role.PERMISSION)
_YEARS = re.compile(r"(?:^| )(?:19|20)\d\d(?:\W\d\d?)?$")
_LONGEST_DIGITS = re.compile("9+")
_SKIPPED_IN_CONTEXT = frozenset({"0", "(", ")", ",", ";", ":", ".", "-", "/", "_", "and"})


def number_choices(
    sentence: Sentence, bayes_score: float, candidates: Sequence[Candidate], mentions: Sequence[Mention], contest: int
) -> list[Choice]:
    """A choice for each candidate. The sentence's contests are numbered from `contest` on."""
    known = [mention for mention in mentions if mention.known]
    has_role = [role in sentence.roles for role in _NEAR_ROLES]
    sentence_terms = [f"has:{role}" for role, present in zip(_NEAR_ROLES, has_role, strict=True) if present]
    sentence_terms += [f"zone:{sentence.zone}", f"bayes:{max(-3, min(6, bayes_score // 8))}", f"known:{bool(known)}"]
    sentence_measures = [bayes_score, _ZONE_RANKS.get(sentence.zone, 5), len(sentence.words), len(known), *has_role]
    choices = []
    for candidate in candidates:
        shape_terms, shape_measures = _shape_features(sentence, candidate)
        context_terms, context_measures = _context_features(sentence, candidate, known)
        terms = shape_terms + context_terms + sentence_terms
        choices.append(Choice(contest + candidate.run, terms, shape_measures + context_measures + sentence_measures))
    return choices


def _shape_features(sentence: Sentence, candidate: Candidate) -> tuple[list[str], list[float]]:
    start, end, first, stop, _ = candidate
    number = sentence.text[start:end]
    full, brief = shape(number), outline(number)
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
    fits = formats_of(number) if digits > 2 else []
    certain = any(fit.unmistakable for fit in fits) or (parts is not None and is_unmistakable(parts))
    terms = [
        f"shape:{full}",
        f"outline:{brief}",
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
        f"format:{certain}|{parts is not None}|{bool(fits)}",
    ]
    measures: list[float] = [
        len(number),
        digits,
        max(map(len, _LONGEST_DIGITS.findall(full)), default=0),
        full.count("A"),
        full.count("a"),
        len(pieces),
        full.count("/"),
        full.count("-"),
        full.count("."),
        "9" in pieces[0],
        "9" in pieces[-1],
        min(piece.count("9") for piece in pieces),
        parts is not None,
        certain,
        len(fits),
        before[-1:] in ("", " ", "(", "["),
        after[:1] in ("", ")", "]", ",", ";") or after in (".", ". "),
    ]
    return terms, measures


def _context_features(
    sentence: Sentence, candidate: Candidate, known: Sequence[Mention]
) -> tuple[list[str], list[float]]:
    first, stop = candidate.first_word, candidate.stop_word
    left_1, left_2, right_1, right_2 = map(sentence.term, (first - 1, first - 2, stop, stop + 1))
    leftward = sentence.words[max(0, first - FAR) : first][::-1]
    content = [word for word in leftward if word.folded not in _SKIPPED_IN_CONTEXT][:5]
    roles = [word.role for word in leftward]
    nearest_role = next(filter(None, roles), "")
    listed = left_1 in (",", ";", "and", "/", "&") and "0" in (left_2, sentence.term(first - 3))
    funder_before = min((first - m.stop_word for m in known if m.stop_word <= first), default=FAR)
    funder_after = min((m.first_word - stop for m in known if m.first_word >= stop), default=FAR)
    holds_funder = any(first <= m.first_word < stop for m in known)
    cuts_funder = any(m.first_word < first < m.stop_word or m.first_word < stop < m.stop_word for m in known)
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
    measures: list[float] = [roles.index(role) if role in roles else FAR for role in _NEAR_ROLES]
    measures += [min(funder_before, FAR), min(funder_after, FAR), holds_funder, cuts_funder, listed]
    return terms, measures
