"""Whether two funders are the same."""

from grantline.grants.funders.directory import Directory
from grantline.grants.text.words import stems_of, words_of
from grantline.records import Funder


def same_funder(one: Funder, other: Funder, directory: Directory) -> bool:
    if one["fundref"] and other["fundref"]:
        same_ror = one["ror"] is not None and one["ror"] == other["ror"]
        return same_ror or directory.related(one["fundref"], other["fundref"])
    stems, other_stems = [stems_of(words_of(each["as_written"] or each["name"])) for each in (one, other)]
    return stems <= other_stems or other_stems <= stems
