"""Formats that a site's verdicts have shown a funder to use, and that the rules for candidates pass over."""

import re
from typing import Final

from grantline.grants.numbers.candidates import Candidate, find_candidates
from grantline.grants.text.denial import is_denied
from grantline.grants.text.passages import Passage
from grantline.grants.text.spelling import shape
from grantline.grants.text.words import Sentence

_DIGITS: Final = re.compile("9+")


class OwnFormats:
    """Own formats offer further candidates, in the sentences that name their funder. The ranker still decides."""

    def __init__(self, templates: dict[str, list[str]]) -> None:
        self.templates = templates  # by the `name_key` of a funder's name
        self._patterns = [(set(key.split()), _pattern(its_own)) for key, its_own in templates.items()]

    def candidates(self, passage: Passage) -> list[Candidate]:
        """Those of the rules and our own, in the order of their runs."""
        candidates = find_candidates(passage.sentence) if passage.may_hold_number else []
        spans = self.spans(passage.sentence) if self._patterns else []
        if not spans:
            return candidates
        sentence = passage.sentence
        run_of_word = {word: each.run for each in candidates for word in range(each.first_word, each.stop_word)}
        joined: dict[int, int] = {}  # the runs that one of our spans touches become one contest
        unused_run = len(sentence.text)
        for start, end in spans:
            first, stop = sentence.word_range(start, end)
            if not is_denied(sentence, first):
                runs = [run_of_word[word] for word in range(first, stop) if word in run_of_word]
                run = joined.get(runs[0], runs[0]) if runs else unused_run + start
                joined.update(dict.fromkeys(runs, run))
                candidates.append(Candidate(start, end, first, stop, run))
        distinct = {
            Candidate(each.start, each.end, each.first_word, each.stop_word, joined.get(each.run, each.run))
            for each in candidates
        }
        return sorted(distinct, key=lambda each: (each.run, each.start, each.end))

    def spans(self, sentence: Sentence) -> list[tuple[int, int]]:
        stems = {word.stem for word in sentence.words}
        patterns = [pattern for name, pattern in self._patterns if name <= stems]
        return [found.span() for pattern in patterns for found in pattern.finditer(shape(sentence.text))]


def template_of(number: str) -> str:
    """'kv 12~345' has the template 'aa 9~9', in which a 9 stands for any run of digits."""
    return _DIGITS.sub("9", shape(number))


def _pattern(templates: list[str]) -> re.Pattern[str]:
    longest_first = [re.escape(each).replace("9", "9+") for each in sorted(templates, key=len, reverse=True)]
    return re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)")


NO_FORMATS: Final = OwnFormats({})
