"""What the arbiter sees of an option. A change needs a new FEATURE_VERSION in ids/linker.py, and `make linker`."""

from math import fsum, log, log1p
from typing import Final

from grantline.grants.awards.options.shortlist import Option, is_joined
from grantline.grants.funders.ids.linker import Retriever
from grantline.grants.funders.ids.usage import ALL, Usage, shapes_of
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.entry import identifier_of, key_of
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.links.features import word_before
from grantline.grants.links.layout import Layout
from grantline.grants.links.linking import Link
from grantline.grants.links.sketch import simplified
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.ranker import Choice, Features, logit, probability
from grantline.grants.text.cues import FUNDING_ZONES
from grantline.grants.text.spelling import count_digits, outline

_LEAST_CHANCE: Final = 0.002
_MOST_WORDS: Final = 12  # that get a term each
_LONGEST_GAP: Final = 240  # words
_UNKNOWN: Final = -1.0


def option_choices(link: Link, options: list[Option], retriever: Retriever, contest: int) -> list[Choice]:
    number, known, usage = link.number, retriever.known, retriever.usage
    supports = [fsum([other.chance for other in options if option.agrees_with(other, known)]) for option in options]
    of_number = _number_features(number)
    choices = []
    for place, option in enumerate(options):
        parts = [
            of_number,
            _shape_features(number, option, usage, known),
            _chance_features(link, options, place, supports, known),
            _name_features(option, usage),
            _gap_features(number, option.mention, link.layout),
        ]
        choices.append(Choice(contest, parts))
    return choices


def _number_features(number: Number) -> Features:
    """Whether it is a grant's number, and is cut in the right places."""
    sentence, text = number.sentence, number.text
    touches = sentence.text[number.start - 1 : number.start].strip("([ "), sentence.text[number.end : number.end + 1]
    terms = [
        f"number:{round(number.log_odds)}",
        f"boundary:{round(_bounded_logit(number.boundary_doubt))}",
        f"outline:{outline(text)}",
        f"touches:{touches[0]}|{touches[1].strip(')],;. ')}",
        f"zone:{sentence.zone}|{number.implied is not None}",
        f"number-after:{sentence.term(number.first_word - 1)}",
        f"number-before:{sentence.term(number.stop_word)}",
    ]
    measures: list[float] = [
        number.log_odds,
        number.boundary_doubt,
        len(text),
        text.count(" "),
        count_digits(text),
        len(number.formats),
        number.implied is not None,
        sentence.zone in FUNDING_ZONES,
    ]
    return Features(terms, measures)


def _chance_features(
    link: Link, options: list[Option], place: int, supports: list[float], known: KnowledgeBase
) -> Features:
    """What the two rankers made of it and of its rivals. Its support is the chance of all that mean its funder."""
    option, support = options[place], supports[place]
    has_id, id_chance = option.entry is not None, option.resolution.chance
    rival = rival_with_id = 0.0
    for position, other in enumerate(options):
        if not option.agrees_with(other, known):
            rival = max(rival, supports[position])
            rival_with_id = max(rival_with_id, supports[position] if other.entry else 0.0)
    of_all = of_overlapping = 0.0
    for mention, log_odds in link.ranked:
        of_all += probability(log_odds)
        of_overlapping += probability(log_odds) if mention.overlaps(option.mention) else 0.0
    of_all = max(1.0, of_all)
    overlaps_a_likelier = any(option.mention.overlaps(other.mention) for other in options[:place])
    runners_up = option.resolution.runners_up
    terms = [
        f"link:{round(option.link_log_odds)}|{has_id}",
        f"id:{round(_bounded_logit(id_chance))}|{has_id}",
        f"support:{int(support * 8)}|{has_id}",
        f"rival:{int(rival_with_id * 6)}|{has_id}",
        f"place:{place}|{overlaps_a_likelier}|{has_id}",
    ]
    measures: list[float] = [
        option.link_log_odds,
        option.link_log_odds - link.log_odds,
        _bounded_logit(probability(option.link_log_odds) / of_all),
        _bounded_logit(of_overlapping / of_all),
        id_chance if has_id else _UNKNOWN,
        _UNKNOWN if has_id else id_chance,
        _bounded_logit(option.chance if has_id else 0.0),
        runners_up[0][1] if runners_up else 0.0,
        support,
        rival,
        rival_with_id,
        support - rival,
        place,
        overlaps_a_likelier,
        len(options),
    ]
    return Features(terms, measures)


def _shape_features(number: Number, option: Option, usage: Usage, known: KnowledgeBase) -> Features:
    """Who has issued numbers like this one."""
    entry = option.entry
    identifier = identifier_of(entry) if entry else ""
    terms = [f"{shape}|{identifier}" for shape in shapes_of(number.text)[:2]]
    measures: list[float] = [
        entry is not None and any(known.related(entry.fundref, each.fundref) for each in number.formats)
    ]
    for place, counts in enumerate(usage.of_number(number.text)):
        own, seen = _share(counts, identifier), log1p(counts.get(ALL, 0))
        terms.append(f"issued:{place}|{int(4 * own)}|{int(seen)}")
        measures += [own, seen, _share(counts, (entry.country or "") if entry else "")]
    return Features(terms, measures)


def _name_features(option: Option, usage: Usage) -> Features:
    """How much of the mention the funder's own names explain, and what the mention has meant before."""
    mention, entry = option.mention, option.entry
    identifier, key = identifier_of(entry) if entry else "", key_of(mention.words)
    names = f" {' '.join(entry.keys)} " if entry else ""
    extra = [word.stem for word in mention.words if word.stem and not word.country and f" {word.stem} " not in names]
    is_exact = entry is not None and any(each is entry for each in mention.entries)
    inner = simplified("".join([word.mark for word in mention.words]))
    joined = is_joined(mention)
    holds_a_name = any(span.known and span.stop_word - span.first_word > 1 for span in mention.inner)
    used = usage.of_name(key)
    terms = [
        f"funder:{identifier}",
        f"named:{key}|{identifier}",
        f"exact:{is_exact}|{min(len(extra), 4)}|{entry is not None}",
        f"inner:{inner[:7]}|{mention.span.known}|{holds_a_name}",
        *[f"extra:{stem}|{entry is not None}" for stem in extra[:_MOST_WORDS]],
    ]
    measures: list[float] = [
        is_exact,
        len(extra),
        len(mention.words),
        mention.strong,
        mention.span.known,
        joined,
        joined and holds_a_name,
        log1p(used.get(ALL, 0)),
        _share(used, identifier),
        log(entry.weight) if entry else _UNKNOWN,
        entry is not None and entry.country is not None,
    ]
    return Features(terms, measures)


def _gap_features(number: Number, mention: Mention, layout: Layout) -> Features:
    """What stands between the two. Capitalized words just before the number may name a funder that nobody knows."""
    sketch, first = layout.sketch_of_bodies, mention.span.first_word
    side, start, stop = _gap(number, mention)
    start = max(start, stop - _LONGEST_GAP)
    gap = sketch[start:stop]
    path = simplified("N" + gap)[1:] if side == "after" else simplified(gap + "N")[:-1]
    since_a_number = 0 if side == "after" else gap.rfind("N") + 1
    passed = number.sentence.words[max(start + since_a_number, stop - _MOST_WORDS) : stop]
    capitalized = [word.stem for word in passed if word.mark == "X"]
    lead_out = simplified(sketch[number.first_word : number.stop_word + 30])[1:4]
    behind = "" if side == "earlier" else simplified(sketch[max(0, first - 14) : first])[:-4:-1]
    kind, parallel = f"{mention.span.known}|{mention.strong}", layout.parallel(number, mention)
    terms = [
        f"{side}:{path[:9]}",
        f"{side}-opens:{path[:3]}|{kind}",
        f"{side}-opens:{path[:1]}|{behind}",
        f"{side}-opens:{path[:4]}|{lead_out[:2]}",
        f"{side}-closes:{path[-4:]}",
        f"{side}-part:{word_before(mention.sentence, first)}",
        f"parallel:{parallel}|{layout.says_respectively}",
        f"{side}-closes:{path[-2:]}|{lead_out}",
        f"{side}-capitalized:{min(len(capitalized), 5)}|{since_a_number > 0}|{kind}",
        *[f"{side}-via:{path[index : index + 3]}" for index in range(min(len(path), _MOST_WORDS))],
        *[f"{side}-passes:{word.folded}" for word in passed if word.mark in "Xxgp"],
    ]
    if mention.entries:  # a funder's programmes
        terms += [f"owns:{mention.entries[0].name}|{stem}" for stem in capitalized]
    measures: list[float] = [
        side == "earlier",
        side == "after",
        len(path),
        len(capitalized),
        since_a_number > 0,
        path.count("a"),
        path.count(","),
        path.count("X") + path.count("F"),
        "s" in path,
        lead_out.lstrip(")").startswith(("b", "o")),
        behind.startswith(("bN", "oN", "bB", "b)")),  # the name has a number of its own
        parallel,
        parallel * layout.says_respectively,
        len(layout.bodies),
        len(layout.numbers),
    ]
    return Features(terms, measures)


def _gap(number: Number, mention: Mention) -> tuple[str, int, int]:
    """The mention's side of the number, and the words between them."""
    first, stop = mention.span.first_word, mention.span.stop_word
    if mention.sentence is not number.sentence:
        return "earlier", 0, number.first_word
    if stop <= number.first_word:
        return "before", stop, number.first_word
    return ("after", number.stop_word, first) if first >= number.stop_word else ("inside", first, first)


def _share(counts: dict[str, int], label: str) -> float:
    return counts.get(label, 0) / (counts[ALL] + 0.5) if counts and label else _UNKNOWN


def _bounded_logit(chance: float) -> float:
    return logit(chance, _LEAST_CHANCE)
