"""Gives each number in the text or in the tags its funder, by the name beside it and by its format."""

from typing import Final

from grantline.article import TaggedAward
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.entry import Entry, fundref_id, ror_id
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.wording import as_written, organization_in
from grantline.grants.links.linking import Link
from grantline.grants.numbers.formats import FormatMatch
from grantline.grants.numbers.institutes import HHS, INSTITUTES, Institute
from grantline.grants.numbers.nih import nih_project
from grantline.grants.numbers.number import Number
from grantline.grants.text.spelling import letters_and_digits, tidy
from grantline.records import Funder, NihParts

# Below about one chance in twelve, naming no funder is more useful than naming this one.
_LINK_BAR: Final = -2.5
_CREDIT_BAR: Final = -1.0


class Attribution:
    """An attribution is one place, in the text or in the tags, that gives a number and perhaps its funder."""

    def __init__(self, number: Number, funder: Funder | None, link: Link | None) -> None:
        self.number, self.funder = number, funder
        self.link = link  # None for a tag, which needs none
        self.canonical = tidy(number.text)
        self.nih: NihParts | None = None
        self.format_agrees = False  # the number has a format of the funder that is named

    @property
    def link_log_odds(self) -> float:
        return self.link.log_odds if self.link else 0.0

    @property
    def spellings(self) -> tuple[str, str]:
        """Another attribution with either of these is for the same award."""
        parts = self.number.nih
        usual = nih_project(parts) if parts else letters_and_digits(self.canonical)
        return usual, letters_and_digits(self.number.text)


def funder_record(written: str | None, entry: Entry | None, directory: KnowledgeBase) -> Funder | None:
    if entry:
        return directory.funder(entry, written)
    if written:
        name = " ".join(written.split())
        return Funder(as_written=written, name=name, fundref=None, ror=None, country=None, parents=[])
    return None


def written_funder(mention: Mention, entry: Entry | None, directory: KnowledgeBase) -> Funder | None:
    funder = funder_record(as_written(mention), entry, directory)
    if funder and not entry and (organization := organization_in(mention)) is not mention:
        funder["name"] = " ".join(organization.text.split())
    return funder


def text_attribution(link: Link, resolver: Resolver, directory: KnowledgeBase) -> Attribution:
    mention, number = link.mention, link.number
    if mention is None or link.log_odds < _LINK_BAR:
        return _attribution(number, None, link, directory)
    entry = resolver.resolve(mention.sentence, mention.span.first_word, mention.span.stop_word, number).entry
    return _attribution(number, written_funder(mention, entry, directory), link, directory)


def tag_attribution(number: Number, award: TaggedAward, resolver: Resolver, directory: KnowledgeBase) -> Attribution:
    return _attribution(number, tagged_funder(award, number, resolver, directory), None, directory)


def tagged_funder(
    award: TaggedAward, number: Number | None, resolver: Resolver, directory: KnowledgeBase
) -> Funder | None:
    """The publisher's id is evidence. One that is newer than the knowledge base stands as it is."""
    fundref, ror = fundref_id(award.funder_id), ror_id(award.funder_id)
    name = (
        award.funder_name
        if award.funder_name and sum(letter.isalpha() for letter in award.funder_name.replace("N/A", "")) > 1
        else None
    )
    if name and (fundref or ror) and not directory.get(fundref or ror):
        return Funder(as_written=name, name=name, fundref=fundref, ror=ror, country=None, parents=[])
    return funder_record(name, resolver.resolve_name(name or "", number, fundref or ror).entry, directory)


def _attribution(number: Number, funder: Funder | None, link: Link | None, directory: KnowledgeBase) -> Attribution:
    """Lets the number's format sharpen the funder, or overrule it where the format is unmistakable."""
    fundref = funder["fundref"] if funder else None
    if number.nih and HHS in directory.lineage(fundref):
        own: FormatMatch | None = number.formats[
            0
        ]  # "NIAID grant GM123456": the code knows best which institute it was
    else:
        own = next((match for match in number.formats if directory.related(fundref, match.fundref)), None)
    match = own or number.implied
    attribution = Attribution(number, funder, link)
    if match is None:
        return attribution
    attribution.canonical, attribution.format_agrees = match.canonical, own is not None
    # A centre is often credited with the grant that it holds. A doubtful name is left out.
    credited = funder["as_written"] if funder and (own or link is None or link.log_odds > _CREDIT_BAR) else None
    if number.nih and match is number.formats[0]:
        attribution.nih = number.nih
        attribution.funder = _institute_record(credited, INSTITUTES[number.nih["institute"]], directory)
    elif not own or (match.unmistakable and fundref in directory.lineage(match.fundref)):
        attribution.funder = funder_record(credited, directory.get(match.fundref), directory) or funder
    return attribution


def _institute_record(credited: str | None, institute: Institute, directory: KnowledgeBase) -> Funder:
    return directory.funder(directory.get(institute.fundref) or Entry(institute.name, country="US"), credited)
