"""Adds to an article's funding markup what it lacks. Nothing that the publisher tagged is changed or taken out."""

from dataclasses import dataclass
from itertools import count

from grantline.article import TaggedAward
from grantline.exports.deposits import jats
from grantline.exports.deposits.funding import Award
from grantline.exports.deposits.jats_version import JatsVersion
from grantline.exports.deposits.markup import element
from grantline.grants.text.spelling import plain
from grantline.readers.xml.jats.awards import read_awards
from grantline.readers.xml.parse import Element, local_name
from grantline.readers.xml.walk import plain_text
from grantline.tagging.comparison import Comparison, has_id, names_a_funder
from grantline.tagging.jats_file import JatsFile
from grantline.tagging.numbers import is_exactly, occurs

# What the DTDs put after each element that is added.
_AFTER_FUNDING_GROUP = ("support-group", "conference", "counts", "custom-meta-group", "custom-meta-wrap")
_AFTER_AWARD_GROUP = ("funding-statement", "open-access")
_AFTER_RECIPIENT = ("principal-investigator",)
_AFTER_AWARD_ID = ("award-name", "award-desc", "principal-award-recipient", *_AFTER_RECIPIENT)
_AFTER_SOURCE = ("award-id", *_AFTER_AWARD_ID)
_AFTER_CONTRACT_NUM = ("contract-sponsor", *_AFTER_FUNDING_GROUP)


@dataclass
class _Group:
    """One of the publisher's award-groups, with its tags as they will be once it is completed."""

    element: Element
    tags: list[TaggedAward]
    is_completed: bool = False

    def texts(self, name: str) -> list[str]:
        return [plain_text(part) for part in self.element.iterchildren(f"{{*}}{name}")]


class Completion:
    """Works on the <article-meta> of one article."""

    def __init__(self, file: JatsFile, meta: Element, version: JatsVersion, comparison: Comparison) -> None:
        self._file, self._meta, self._version, self._comparison = file, meta, version, comparison

    def insert(self) -> None:
        for source in self._meta.iter("{*}funding-source", "{*}contract-sponsor"):
            if _parent_name(source) in ("award-group", "article-meta"):
                self._add_funder_id(source)
        if self._version.has_funding_group:
            groups = [_Group(group, read_awards(group)) for group in self._meta.iter("{*}award-group")]
            self._add_groups([award for award in self._comparison.awards if not self._place(award, groups)])
        else:
            tags = read_awards(self._meta)
            self._add_contracts([award for award in self._comparison.awards if not self._is_spoken_for(award, tags)])

    def _place(self, award: Award, groups: list[_Group]) -> bool:
        """Completes the group that the award belongs in. False if it needs one of its own."""
        own = [group for group in groups if any(self._is_tag_of(award, tag) for tag in group.tags)]
        if own and (grant := award.grant):
            exact = [group for group in own if any(is_exactly(text, grant) for text in group.texts("award-id"))]
            self._complete((exact or own)[0], award)
        if self._is_spoken_for(award, [tag for group in groups for tag in group.tags]):
            return True
        if vacant := next((group for group in groups if self._awaits(group, award)), None):
            self._file.insert(vacant.element, jats.award_ids(award, self._version), _AFTER_AWARD_ID)
            self._add_recipients(vacant, award)
            vacant.tags = [tag._replace(award_id=award.number) for tag in vacant.tags]
            vacant.is_completed = True
        return vacant is not None

    def _is_tag_of(self, award: Award, tag: TaggedAward) -> bool:
        if award.grant is None:
            return self._comparison.is_of(tag, award.funder)
        is_its_number = award.grant in self._comparison.grants_of(tag)
        return is_its_number and (not names_a_funder(tag) or self._comparison.is_of(tag, award.funder))

    def _is_spoken_for(self, award: Award, tags: list[TaggedAward]) -> bool:
        """It is tagged, or a tag gives its number to a funder that the answer does not, which a person must settle."""
        holders = [tag for tag in tags if award.grant in self._comparison.grants_of(tag)]
        return any(self._is_tag_of(award, tag) for tag in tags) or any(map(self._comparison.is_at_odds, holders))

    def _awaits(self, group: _Group, award: Award) -> bool:
        """Whether a group names the award's funder and no number, and is not plainly another person's."""
        if group.is_completed or group.texts("award-id") or len(group.tags) != 1:
            return False
        if not self._comparison.is_of(group.tags[0], award.funder):
            return False
        holders = " ".join(group.texts("principal-award-recipient"))
        if holders and award.recipients:
            return any((person["surname"] or person["as_written"]) in holders for person in award.recipients)
        return not holders or sum(other.funder_key == award.funder_key for other in self._comparison.awards) == 1

    def _complete(self, group: _Group, award: Award) -> None:
        """Only a group of this one grant, since what is added would apply to all that it holds."""
        grants = [grant for tag in group.tags for grant in self._comparison.grants_of(tag)]
        is_shared = len(group.tags) > 1 + bool(award.doi) or any(grant is not award.grant for grant in grants)
        if group.is_completed or is_shared:
            return
        group.is_completed = True
        if not (group.texts("funding-source") or group.texts("support-source")):
            self._file.insert(group.element, [jats.funding_source(award.funder, self._version)], _AFTER_SOURCE)
            group.tags = [tag._replace(funder_name=award.funder["name"]) for tag in group.tags]
        if award.doi and not any(occurs(award.doi, plain(text)) for text in group.texts("award-id")):
            self._file.insert(group.element, [jats.award_doi(award.doi, self._version)], _AFTER_AWARD_ID)
        self._add_recipients(group, award)

    def _add_recipients(self, group: _Group, award: Award) -> None:
        if award.recipients and not group.texts("principal-award-recipient"):
            people = [jats.recipient(person, self._version) for person in award.recipients]
            self._file.insert(group.element, people, _AFTER_RECIPIENT)

    def _add_groups(self, awards: list[Award]) -> None:
        if not awards:
            return
        funding = next(self._meta.iter("{*}funding-group"), None)  # JATS4R allows only one.
        if funding is None:
            self._file.insert(self._meta, [jats.funding_group(awards, self._version)], _AFTER_FUNDING_GROUP)
        else:
            self._file.insert(funding, [jats.award_group(each, self._version) for each in awards], _AFTER_AWARD_GROUP)

    def _add_contracts(self, awards: list[Award]) -> None:
        """Before NLM 3.0, all numbers come first and then all funders, and `rid` pairs them."""
        taken = {each.get("id") for each in self._meta.getroottree().iter()}
        free_ids = (name for number in count(1) if (name := f"sponsor{number}") not in taken)
        numbers: list[Element] = []
        sponsors: dict[str, Element] = {}
        for award in awards:
            if award.funder_key not in sponsors:
                sponsors[award.funder_key] = jats.linked_name("contract-sponsor", award.funder)
                sponsors[award.funder_key].set("id", next(free_ids))
            if award.number:
                numbers.append(element("contract-num", award.number, {"rid": sponsors[award.funder_key].get("id", "")}))
        if awards:
            self._file.insert(self._meta, numbers, _AFTER_CONTRACT_NUM)
            self._file.insert(self._meta, sponsors.values(), _AFTER_FUNDING_GROUP)

    def _add_funder_id(self, source: Element) -> None:
        tags = read_awards(source)
        entry = self._comparison.body_named(tags[0]) if len(tags) == 1 and not has_id(tags[0]) else None
        if entry is None or not (url := jats.funder_url(funder := self._comparison.known.funder(entry, None))):
            return
        ids = list(jats.institution_ids(funder, self._version))
        parts = {local_name(part.tag) for part in source}
        # A file may use the element although its version lacks it, and what went in there would be a further fault.
        wraps = source.findall("{*}institution-wrap") if self._version.has_institution_wrap else []
        if len(wraps) == 1:
            self._file.insert(wraps[0], ids)
        elif self._version.has_institution_wrap and not parts:
            self._file.enclose(source, ["institution-wrap", "institution"], ids)
        elif self._version.has_institution_wrap and parts == {"institution"} and not _has_own_text(source):
            self._file.enclose(source, ["institution-wrap"], ids)
        elif not wraps and f"{{{jats.XLINK}}}href" not in source.attrib:  # A link fits every version, and any content.
            if source.nsmap.get("xlink") != jats.XLINK:
                self._file.add_attribute(source, "xmlns:xlink", jats.XLINK)
            self._file.add_attribute(source, "xlink:href", url)


def _parent_name(child: Element) -> str:
    return local_name(next(child.iterancestors()).tag)


def _has_own_text(parent: Element) -> bool:
    return any((text or "").strip() for text in (parent.text, *(child.tail for child in parent)))
