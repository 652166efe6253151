"""A claim is one place, in the text or in the tags, that gives a number and perhaps its funder."""

from dataclasses import dataclass

from grantline.article import TaggedAward, Zone
from grantline.grants.funders.directory import Directory, Entry, name_hash
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.named import Named
from grantline.grants.funders.registries import fundref_id, ror_id
from grantline.grants.funders.resolve import Resolver
from grantline.grants.institutes import HHS, INSTITUTES
from grantline.grants.lexicon import Role
from grantline.grants.number import Number
from grantline.grants.reading import Link
from grantline.grants.spelling import tidy
from grantline.grants.words import Sentence
from grantline.records import Funder, NihParts

# Below about one chance in twelve, naming no funder is more useful than naming this one.
_LINK_BAR = -2.5
_SURE_LINK = 1.0


@dataclass(slots=True)
class Claim:
    number: Number
    canonical: str
    nih: NihParts | None
    funder: Funder | None
    link: Link | None  # None for a tag, which needs none

    @property
    def link_log_odds(self) -> float:
        return self.link.log_odds if self.link else 0.0


def funder_record(as_written: str | None, entry: Entry | None) -> Funder | None:
    if entry:
        return Funder(
            as_written=as_written, name=entry.name, fundref=entry.fundref, ror=entry.ror, country=entry.country
        )
    if as_written:
        return Funder(as_written=as_written, name=" ".join(as_written.split()), fundref=None, ror=None, country=None)
    return None


def text_claim(link: Link, resolver: Resolver, directory: Directory) -> Claim:
    if not (link.named and link.core and link.log_odds > _LINK_BAR):
        return _claim(link.number, None, link, directory)
    entry = resolver.resolve(link.named, link.number) or resolver.resolve(link.core, link.number)
    funder = funder_record(_with_qualifiers(link.named) if entry else link.named.text, entry)
    if funder and not entry and link.core.strong and len(link.core.words) > 1:
        funder["name"] = " ".join(link.core.text.split())
    return _claim(link.number, funder, link, directory)


def tag_claim(number: Number, award: TaggedAward, resolver: Resolver, directory: Directory) -> Claim:
    return _claim(number, tagged_funder(award, number, resolver, directory), None, directory)


def tagged_funder(award: TaggedAward, number: Number | None, resolver: Resolver, directory: Directory) -> Funder | None:
    """The publisher's id stands, also for a funder that the directory lacks. Without an id, the name is resolved."""
    fundref, ror = fundref_id(award.funder_id), ror_id(award.funder_id)
    name = (
        award.funder_name
        if award.funder_name and sum(map(str.isalpha, award.funder_name.replace("N/A", ""))) > 1
        else None
    )
    entry = directory.get(fundref or ror)
    if name and not entry and (fundref or ror):
        return Funder(as_written=name, name=name, fundref=fundref, ror=ror, country=None)
    if name and not entry:
        sentence = Sentence(name.partition(" (")[0] or name, Zone.FUNDING)
        entries = directory.by_name.get(name_hash(sentence.words))
        mention = Mention(0, len(sentence.words), entries is not None, entries or ())
        entry = resolver.resolve(Named(sentence, mention, sentence.words, [], [], None, True), number)
    return funder_record(name, entry)


def _claim(number: Number, funder: Funder | None, link: Link | None, directory: Directory) -> Claim:
    """Lets the number's format sharpen the funder, or overrule it where the format is unmistakable."""
    fundref = funder["fundref"] if funder else None
    own = next((fit for fit in number.fits if directory.related(fundref, fit.fundref)), None)
    # "NIAID grant GM123456": the code knows best which institute it was.
    is_phs = number.nih is not None and HHS in directory.lineage(fundref)
    # A number can be another funder's by its format: ministries pay through programmes and councils.
    stands = fundref is not None and (link is None or link.log_odds > _SURE_LINK) and number.nih is None
    fit = number.fits[0] if is_phs else own or (None if stands else number.implied)
    if fit is None:
        return Claim(number, tidy(number.text), None, funder, link)
    nih = number.nih if fit is number.fits[0] else None
    as_written = funder["as_written"] if funder and (own or is_phs or not fundref) else None
    if nih:
        institute = INSTITUTES[nih["institute"]]
        entry = directory.get(institute.fundref)
        ror = entry.ror if entry else None
        funder = Funder(
            as_written=as_written,
            name=entry.name if entry else institute.name,
            fundref=institute.fundref,
            ror=ror,
            country="US",
        )
    elif not own or (
        fit.unmistakable and fundref not in (fit.fundref, None) and fundref in directory.lineage(fit.fundref)
    ):
        funder = funder_record(as_written, directory.get(fit.fundref)) or funder
    return Claim(number, fit.canonical, nih, funder, link)


def _with_qualifiers(named: Named) -> str:
    """A known name with what the authors attached to it: "UK EPSRC", "NSF-DMS", "USDA Forest Service"."""
    sentence, first, stop = named.sentence, named.mention.first_word, named.mention.stop_word
    words = sentence.words

    def is_attached_acronym(joiner: int, other: int) -> bool:
        return (
            sentence.term(joiner) in ("-", "/")
            and 0 <= other < len(words)
            and words[other].text.isalpha()
            and words[other].text.isupper()
            and not any(word.folded == "0" for word in words[other : other + 3 : 2])
        )

    while len(named.words) == 1 and is_attached_acronym(first - 1, first - 2):
        first -= 2
    while len(named.words) == 1 and is_attached_acronym(stop, stop + 1):
        stop += 2
    if first and words[first - 1].country and not any(word.country for word in named.words):
        first -= 1
    for index, word in enumerate(words[stop : stop + 3], stop):
        if not word.capitalized or word.folded == "0" or word.role in (Role.GRANT, Role.PROJECT, Role.LABEL):
            break
        if word.role is Role.AGENCY:
            return sentence.span_text(first, index + 1)
    return sentence.span_text(first, stop)
