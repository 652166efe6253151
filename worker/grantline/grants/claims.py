"""A claim is one place, in the text or in the tags, that gives a number and perhaps its funder."""

from typing import Final

from grantline.article import TaggedAward, Zone
from grantline.grants.formats import Fit
from grantline.grants.funders.directory import Directory, Entry, name_hash
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.named import Named
from grantline.grants.funders.registries import fundref_id, ror_id
from grantline.grants.funders.resolve import Resolver
from grantline.grants.funders.wording import as_written, organization_in
from grantline.grants.institutes import HHS, INSTITUTES, Institute
from grantline.grants.linking import Link
from grantline.grants.nih import nih_project
from grantline.grants.number import Number
from grantline.grants.spelling import letters_and_digits, tidy
from grantline.grants.words import Sentence
from grantline.records import Funder, NihParts

# Below about one chance in twelve, naming no funder is more useful than naming this one.
_LINK_BAR: Final = -2.5
_CREDIT_BAR: Final = -1.0


class Claim:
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
        """Another claim with either of these is for the same award."""
        parts = self.number.nih
        usual = nih_project(parts) if parts else letters_and_digits(self.canonical)
        return usual, letters_and_digits(self.number.text)


def funder_record(written: str | None, entry: Entry | None) -> Funder | None:
    if entry:
        return Funder(as_written=written, name=entry.name, fundref=entry.fundref, ror=entry.ror, country=entry.country)
    if written:
        return Funder(as_written=written, name=" ".join(written.split()), fundref=None, ror=None, country=None)
    return None


def written_funder(named: Named, entry: Entry | None) -> Funder | None:
    funder = funder_record(as_written(named), entry)
    if funder and not entry and (organization := organization_in(named)) is not named:
        funder["name"] = " ".join(organization.text.split())
    return funder


def text_claim(link: Link, resolver: Resolver, directory: Directory) -> Claim:
    named, number = link.named, link.number
    if named is None or link.log_odds < _LINK_BAR:
        return _claim(number, None, link, directory)
    entry = resolver.resolve(named, number) or resolver.resolve(organization_in(named), number)
    return _claim(number, written_funder(named, entry), link, directory)


def tag_claim(number: Number, award: TaggedAward, resolver: Resolver, directory: Directory) -> Claim:
    return _claim(number, tagged_funder(award, number, resolver, directory), None, directory)


def tagged_funder(award: TaggedAward, number: Number | None, resolver: Resolver, directory: Directory) -> Funder | None:
    """The publisher's id stands, also for a funder that the directory lacks. Without an id, the name is resolved."""
    fundref, ror = fundref_id(award.funder_id), ror_id(award.funder_id)
    name = (
        award.funder_name
        if award.funder_name and sum(letter.isalpha() for letter in award.funder_name.replace("N/A", "")) > 1
        else None
    )
    entry = directory.get(fundref or ror)
    if name and not entry and (fundref or ror):
        return Funder(as_written=name, name=name, fundref=fundref, ror=ror, country=None)
    if name and not entry:
        sentence = Sentence(name.partition(" (")[0] or name, Zone.FUNDING)
        mention = Mention(0, len(sentence.words), directory.find(name_hash(sentence.words)))
        entry = resolver.resolve(Named(sentence, mention), number)
    return funder_record(name, entry)


def _claim(number: Number, funder: Funder | None, link: Link | None, directory: Directory) -> Claim:
    """Lets the number's format sharpen the funder, or overrule it where the format is unmistakable."""
    fundref = funder["fundref"] if funder else None
    if number.nih and HHS in directory.lineage(fundref):
        own: Fit | None = number.fits[0]  # "NIAID grant GM123456": the code knows best which institute it was
    else:
        own = next((fit for fit in number.fits if directory.related(fundref, fit.fundref)), None)
    fit = own or number.implied
    claim = Claim(number, funder, link)
    if fit is None:
        return claim
    claim.canonical, claim.format_agrees = fit.canonical, own is not None
    # A centre is often credited with the grant that it holds. A doubtful name is left out.
    credited = funder["as_written"] if funder and (own or link is None or link.log_odds > _CREDIT_BAR) else None
    if number.nih and fit is number.fits[0]:
        claim.nih = number.nih
        claim.funder = _institute_record(credited, INSTITUTES[number.nih["institute"]], directory)
    elif not own or (fit.unmistakable and fundref in directory.lineage(fit.fundref)):
        claim.funder = funder_record(credited, directory.get(fit.fundref)) or funder
    return claim


def _institute_record(credited: str | None, institute: Institute, directory: Directory) -> Funder:
    entry = directory.get(institute.fundref)
    name, ror = (entry.name, entry.ror) if entry else (institute.name, None)
    return Funder(as_written=credited, name=name, fundref=institute.fundref, ror=ror, country="US")
