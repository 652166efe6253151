"""Gives each number in the text or in the tags its funder, by the names beside it and by its format."""

from math import log
from typing import Final

from grantline.article import TaggedAward
from grantline.grants.awards.options.arbiter import arbitrate
from grantline.grants.awards.options.shortlist import Option, options_of
from grantline.grants.funders.ids.linker import default_arbiter
from grantline.grants.funders.ids.resolver import Resolution, Resolver
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.entry import Entry, fundref_id, ror_id
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.wording import as_written, organization_in
from grantline.grants.links.linking import Link
from grantline.grants.numbers.formats import FormatMatch
from grantline.grants.numbers.institutes import HHS
from grantline.grants.numbers.nih import nih_project
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.ranker import HOPELESS, probability
from grantline.grants.text.spelling import letters_and_digits, tidy
from grantline.records import Funder, NihParts

_CREDIT_BAR: Final = -1.0
_UNCHECKED_TAG_CHANCE: Final = 0.96  # publishers' ids are right about so often


class Attribution:
    """An attribution is one place, in the text or in the tags, that gives a number and perhaps its funder."""

    def __init__(self, number: Number, link: Link | None) -> None:
        self.number = number
        self.link = link  # None for a tag, which needs none
        self.canonical = tidy(number.text)
        self.nih: NihParts | None = None
        self.funder: Funder | None = None
        self.mention: Mention | None = None
        self.link_log_odds = link.log_odds if link else 0.0  # that the text gives the number to this funder
        self.rival_log_odds = HOPELESS  # that it gives it to another
        self.log_odds = HOPELESS  # the arbiter's, that number, funder and id are all right
        self.id_chance = 0.0  # that the name means this id or, where there is none, the likeliest one
        self.runners_up: list[tuple[Entry, float]] = []
        self.has_tagged_id = False
        self.format_agrees = False  # the number has a format of the funder that is named
        self.format_overrules = False  # the text names a registered funder, and the format another

    @property
    def spellings(self) -> tuple[str, str]:
        """Another attribution with either of these is for the same award."""
        parts = self.number.nih
        usual = nih_project(parts) if parts else letters_and_digits(self.canonical)
        return usual, letters_and_digits(self.number.text)


def text_attribution(link: Link, resolver: Resolver, known: KnowledgeBase) -> Attribution:
    options = options_of(link, resolver)
    weighed = arbitrate(link, options, resolver.retriever, default_arbiter())
    if not weighed:
        return option_attribution(link, None, options, known)
    best, log_odds = weighed[0]
    attribution = option_attribution(link, best, options, known)
    attribution.log_odds = log_odds
    for other, others_log_odds in weighed:
        if other.entry and not other.agrees_with(best, known):
            attribution.runners_up.append((other.entry, probability(others_log_odds)))
    return attribution


def option_attribution(link: Link, chosen: Option | None, options: list[Option], known: KnowledgeBase) -> Attribution:
    """What the record says if this option is chosen."""
    attribution = Attribution(link.number, link)
    if chosen:
        # The links' ranker knows best where a name starts and ends.
        mention = next(
            each.mention for each in options if each is chosen or (each.entry and each.entry is chosen.entry)
        )
        attribution.mention, attribution.funder = mention, written_funder(mention, chosen.entry, known)
        attribution.id_chance, attribution.runners_up = chosen.resolution.chance, list(chosen.resolution.runners_up)
        _weigh_rivals(attribution, chosen, options, known)
    _apply_format(attribution, known)
    return attribution


def tag_attribution(number: Number, tag: TaggedAward, resolver: Resolver, known: KnowledgeBase) -> Attribution:
    attribution = Attribution(number, None)
    attribution.funder, resolution = tagged_funder(tag, number, resolver, known)
    attribution.id_chance, attribution.runners_up = resolution.chance, list(resolution.runners_up)
    attribution.has_tagged_id = bool(fundref_id(tag.funder_id) or ror_id(tag.funder_id))
    _apply_format(attribution, known)
    return attribution


def funder_record(written: str | None, entry: Entry | None, known: KnowledgeBase) -> Funder | None:
    if entry:
        return known.funder(entry, written)
    if written:
        name = " ".join(written.split())
        return Funder(as_written=written, name=name, fundref=None, ror=None, country=None, parents=[])
    return None


def written_funder(mention: Mention, entry: Entry | None, known: KnowledgeBase) -> Funder | None:
    funder = funder_record(as_written(mention), entry, known)
    if funder and not entry and (organization := organization_in(mention)) is not mention:
        funder["name"] = " ".join(organization.text.split())
    return funder


def tagged_funder(
    tag: TaggedAward, number: Number | None, resolver: Resolver, known: KnowledgeBase
) -> tuple[Funder | None, Resolution]:
    """The publisher's id is evidence. One that is newer than the knowledge base stands as it is."""
    fundref, ror = fundref_id(tag.funder_id), ror_id(tag.funder_id)
    letters = sum(letter.isalpha() for letter in (tag.funder_name or "").replace("N/A", ""))
    name = tag.funder_name if letters > 1 else None
    if name and (fundref or ror) and not known.get(fundref or ror):
        funder = Funder(as_written=name, name=name, fundref=fundref, ror=ror, country=None, parents=[])
        return funder, Resolution(None, _UNCHECKED_TAG_CHANCE, [])
    resolution = resolver.resolve_name(name or "", number, fundref or ror)
    return funder_record(name, resolution.entry, known), resolution


def _weigh_rivals(attribution: Attribution, best: Option, options: list[Option], known: KnowledgeBase) -> None:
    """Doubt between two names of one funder is not doubt about who paid."""
    doubt = 1.0
    for other in options:
        if other.agrees_with(best, known):
            doubt *= 1 - probability(other.link_log_odds)
        elif not other.mention.overlaps(best.mention):
            attribution.rival_log_odds = max(attribution.rival_log_odds, other.link_log_odds)
    attribution.link_log_odds = log(1 / max(doubt, 1e-6) - 1)


def _apply_format(attribution: Attribution, known: KnowledgeBase) -> None:
    """Lets the number's format sharpen the funder, or overrule it where the format is unmistakable."""
    number, funder = attribution.number, attribution.funder
    fundref = funder["fundref"] if funder else None
    own = _format_of(fundref, number, known)
    match = own or number.implied
    if match is None:
        return
    attribution.canonical, attribution.format_agrees = match.canonical, own is not None
    is_nih = number.nih is not None and match is number.formats[0]
    attribution.nih = number.nih if is_nih else None
    is_sharper = match.unmistakable and fundref in known.lineage(match.fundref)
    entry = known.get(match.fundref)
    if entry is None or (own and not is_nih and not is_sharper):
        return
    # A centre is often credited with the grant that it holds. A doubtful name is left out.
    is_credited = funder is not None and (own is not None or attribution.link_log_odds > _CREDIT_BAR)
    attribution.funder = known.funder(entry, funder["as_written"] if funder and is_credited else None)
    if not own and is_credited and (named := known.get(fundref)):
        attribution.format_overrules = True
        attribution.runners_up.append((named, attribution.id_chance))
    if match.unmistakable:
        attribution.id_chance = 1.0


def _format_of(fundref: str | None, number: Number, known: KnowledgeBase) -> FormatMatch | None:
    if number.nih and HHS in known.lineage(fundref):
        return number.formats[0]  # "NIAID grant GM123456": the code knows best which institute it was
    return next((match for match in number.formats if known.related(fundref, match.fundref)), None)
