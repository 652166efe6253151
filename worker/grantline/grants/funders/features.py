"""What the models see of a mention by itself. A change needs a new FEATURE_VERSION."""

from math import log1p

from grantline.grants.funders.mentions import Mention
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import Sentence


def mention_features(mention: Mention) -> Features:
    """Worked out once, however many numbers ask."""
    if mention.features is None:
        mention.features = _features(mention)
    return mention.features


def _features(mention: Mention) -> Features:
    sentence, words, alias = mention.sentence, mention.words, mention.acronym
    first, stop = mention.span.first_word, mention.span.stop_word
    known, entries = mention.span.known, mention.span.entries
    folded = [word.folded for word in words]
    heads = sum(word.is_head for word in words)
    acronym = len(words) == 1 and not words[0].text[1:].islower()
    within = mention.outer
    holds_known = any(span.known for span in mention.inner)
    within_known = any(span.known for span in within)
    left, right = _neighbour(sentence, first - 1), _neighbour(sentence, stop)
    kind = f"{known}|{bool(entries)}|{min(heads, 2)}|{acronym}"
    lower_case = sum(word.text.islower() for word in words if word.stem)
    programme = any(word.role in (Role.PROJECT, Role.GRANT) for word in words)
    commas = sum(each in (",", "and") for each in folded)
    terms = [
        mention.name_term,
        f"kind:{kind}|{programme}|{words[0].text.endswith('.')}",
        f"nesting:{known}|{bool(within)}|{within_known}|{holds_known}",
        f"first:{folded[0]}",
        f"last:{folded[-1]}",
        f"left:{left}",
        f"left-2:{_neighbour(sentence, first - 2)}|{left}",
        f"right:{right}",
        f"right-2:{right}|{_neighbour(sentence, stop + 1)}",
        f"around:{left}|{right}|{acronym}",
        f"alias:{alias and alias.known}|{known}",
        f"lower-case:{min(lower_case, 3)}|{known}",
        f"commas:{commas}|{known}|{heads}",
        f"length:{min(len(words), 12)}|{known}",
        *[f"word:{each}" for each in folded],
    ]
    measures: list[float] = [
        known,
        log1p(max([entry.weight for entry in entries])) if entries else 0.0,
        heads,
        programme,
        acronym,
        len(words),
        len(within),
        within_known,
        holds_known,
        left == "X",
        right == "X",
        left == "(",
        alias is not None,
        lower_case,
    ]
    return Features(terms, measures)


def _neighbour(sentence: Sentence, index: int) -> str:
    if (
        0 <= index < len(sentence.words)
        and sentence.words[index].capitalized
        and sentence.words[index].role is Role.NONE
    ):
        return "X" if sentence.words[index].folded != "0" else "0"
    return sentence.term(index)
