"""MEDLINE's DataBankList and GrantList."""

import re
from collections.abc import Iterator

from grantline.exports.deposits.funding import accepted_awards, held_back, plain_number
from grantline.exports.deposits.markup import Element, child, element, enveloped
from grantline.exports.deposits.medline_agencies import listing
from grantline.exports.target import Options, Target, is_accepted
from grantline.records import Databank, Record, outdates_verdict

_RANGE = re.compile(r" ?(?:[-‐‑–—~]|to|through) ?[A-Z_]*\d")


def fragments(_: Options) -> Target:
    return enveloped(_lists, has_accessions=True)


def _lists(record: Record) -> Iterator[Element]:
    if any(map(is_accepted, record["databanks"])):
        yield _databank_list(record["databanks"])
    if awards := accepted_awards(record):
        grant_list = _list("GrantList", is_complete=not (held_back(record) or outdates_verdict(record)))
        # Two funders, such as NIH and its institute, can come to one entry.
        for number, agency in dict.fromkeys(map(listing, awards)):
            entry = child(grant_list, "Grant")
            for tag, text in zip(("GrantID", "Acronym", "Agency", "Country"), (number, *agency), strict=True):
                if text:
                    child(entry, tag, text)
        yield grant_list


def _databank_list(databanks: list[Databank]) -> Element:
    is_complete = all(map(is_accepted, databanks)) and not any(map(_opens_a_range, databanks))
    databank_list = _list("DataBankList", is_complete)
    accession_lists: dict[str, Element] = {}
    for databank in filter(is_accepted, databanks):
        if databank["name"] not in accession_lists:
            entry = child(databank_list, "DataBank")
            child(entry, "DataBankName", databank["name"])
            accession_lists[databank["name"]] = child(entry, "AccessionNumberList")
        child(accession_lists[databank["name"]], "AccessionNumber", plain_number(databank["accession"]))
    return databank_list


def _opens_a_range(databank: Databank) -> bool:
    """Of a range, the record holds only the two ends."""
    evidence = databank["evidence"]
    return bool(evidence and _RANGE.match(evidence["sentence"], evidence["end"]))


def _list(tag: str, is_complete: bool) -> Element:
    return element(tag, attributes={"CompleteYN": "Y" if is_complete else "N"})
