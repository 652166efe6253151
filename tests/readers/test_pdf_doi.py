"""A PDF is known by its own DOI, and never by one that it cites."""

import pytest

from grantline.readers import read_preview
from tests.readers.documents import column, pdf

TITLE = column(["A letter on the settling of washed cells"], y=660, size=16)
PROSE = column(["We washed the cells twice,", "and they settled."], y=620)
HEAD, MIDDLE, FOOT = 770, 400, 80


def doi_of(*commands):
    return read_preview(pdf(TITLE + PROSE + "".join(commands))).metadata.doi


@pytest.mark.parametrize(
    ("lines", "y"),
    [
        (["Cell Notes (2031) 4:17", "https://doi.org/10.5555/own"], HEAD),
        (["Lark et al. Cell Notes (2031) 4:17", "https://doi.org/10.5555/own"], HEAD),
        (["Cell Notes 2031, 4, 17; doi:10.5555/own"], FOOT),
        (["CELL NOTES | DOI:10.5555/OWN May 2, 2031 1 / 9"], FOOT),
        (["DOI: 10.5555/own"], MIDDLE),
        (["DOI: https://doi.org/10.5555/own"], MIDDLE),
        (["Notes on cells that settle", "doi:10.5555/own", "They settle at night."], MIDDLE),
        (["Cite this article: Lark AB, Wren C. 2031 On cells.", "Cell Notes 4:17. doi:10.5555/own"], MIDDLE),
        (["DOI of original article: https://doi.org/10.5555/cited", "https://doi.org/10.5555/own"], FOOT),
    ],
)
def test_its_own_doi_is_taken_whatever_else_it_cites(lines, y):
    cited = column(["We read the paper by Wren (doi:10.5555/cited) with interest."], y=550)
    assert doi_of(column(lines, y=y)) == doi_of(cited, column(lines, y=y)) == "10.5555/own"


@pytest.mark.parametrize("y", [MIDDLE, FOOT])
@pytest.mark.parametrize(
    "lines",
    [
        ["We read with interest the report by Wren, doi:10.5555/cited, on mice."],
        ["We read the report by Wren and colleagues", "(doi:10.5555/cited)"],
        ["We read the report that is found at", "https://doi.org/10.5555/cited"],
        ["We read the report by Wren and colleagues", "doi:10.5555/cited", "and found it wanting."],
        ["1. Wren C, Lark AB. Mice. Cell Notes 2030;3:1. doi:10.5555/cited"],
        ["[1] C. Wren, Mice that settle, Cell Notes 3 (2030) 1.", "https://doi.org/10.5555/cited"],
        ["Wren, C., & Lark, A. (2030). Mice that settle.", "Cell Notes, 3, 1. https://doi.org/10.5555/cited"],
        ["Wren et al., Cell Notes 2030, doi:10.5555/cited"],
        ["References", "C Wren. Mice that settle. Cell Notes.", "doi:10.5555/cited"],
        ["Re: Mice that settle", "DOI: 10.5555/cited"],
        ["Correction to: Cell Notes 3:1 https://doi.org/10.5555/cited"],
        ["Comment on Mice That Settle", "https://doi.org/10.5555/cited"],
        ["Dataset: https://doi.org/10.5555/cited"],
        ["Citation: Lark AB (2031) On cells. doi:10.5555/notes.", "0017"],
    ],
    ids=lambda lines: lines[0][:25],
)
def test_a_doi_that_is_cited_or_broken_off_is_not_taken(lines, y):
    assert doi_of(column(lines, y=y)) is None


def test_of_two_letters_on_one_page_neither_doi_is_taken():
    assert doi_of(column(["DOI: 10.5555/a"], y=500), column(["DOI: 10.5555/b"], y=300)) is None
