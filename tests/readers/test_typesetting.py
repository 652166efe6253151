import pytest

from grantline.readers import read_article
from grantline.readers.typesetting import with_accents_attached, without_line_numbers

LINES = ["Funding", "The survey was paid for under grant", "447 of the Marrow", "Foundation in 2019", "and no other."]


@pytest.mark.parametrize("numbered", ["{number} {line}", "{line} {number}", "{number}\t{line}"])
def test_a_manuscript_reads_as_it_would_without_its_line_numbers(numbered):
    text = "\n".join(numbered.format(number=number, line=line) for number, line in enumerate(LINES, 98))
    assert read_article(text, "text").blocks == read_article("\n".join(LINES), "text").blocks


def test_every_fifth_line_may_be_numbered():
    lines = [f"word{index}" for index in range(1, 17)]
    numbered = [f"{number} {line}" if number % 5 == 0 else line for number, line in enumerate(lines, 1)]
    assert without_line_numbers(numbered, 2) == lines


def test_a_list_of_consecutive_grants_keeps_its_numbers():
    lines = [
        f"{funder} Trust grant {number}" for number, funder in enumerate(["Marrow", "Oste", "Brill", "Quill"], 447)
    ]
    assert without_line_numbers(lines, 2) == lines


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("Coordena¸c˜ao de N´ıvel", "Coordenação de Nível"),
        ("Coordenac¸a˜o de Nı´vel", "Coordenação de Nível"),
        ("Coordenac ¸˜ao", "Coordenação"),
        ("F¨orderung f¨ ur Me´xico", "Förderung für México"),
        ("Minist`ere ´Ecole Agˆencia ˇCesk´a", "Ministère École Agência Česká"),
        ("Children´s Fund d´Avenir", "Children's Fund d'Avenir"),
        ("about ˜ 40 nests", "about ˜ 40 nests"),
    ],
)
def test_accents_go_back_to_their_letters(printed, meant):
    assert with_accents_attached(printed) == meant
