import gzip
import io
import json
import tarfile
import zipfile
from datetime import date

import openpyxl
import pytest

from grantline.award_lists.reading.cells import people_in
from grantline.award_lists.reading.download import Download, Hints
from grantline.errors import UsageError
from tests.award_lists.lists import CORDIS, NSF_XML, WELLCOME

NSF, NIGMS = "10.13039/100000001", "10.13039/100000057"
PLAIN = "Funder,Grant number,Title,Investigators,Start date\nWellcome Trust,201234/Z/16/Z,Rêves,Ida Voss,2016-09-21\n"


@pytest.fixture
def download(tmp_path):
    def saved(content, **hints):
        path = tmp_path / "list"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Download(path, Hints(**hints))

    return saved


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        for name, content in files.items():
            package.writestr(name, content)
    return packed.getvalue()


def tarred(content):
    packed, member = io.BytesIO(), tarfile.TarInfo("list")
    member.size = len(content)
    with tarfile.open(fileobj=packed, mode="w") as package:
        package.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    header, row = (line.split(",") for line in PLAIN.splitlines())
    for cells in (["Our awards"], header, [*row[:-1], date(2016, 9, 21)]):
        book.active.append(cells)
    book.save(saved)
    return saved.getvalue()


API_REPLY = {
    "appl_id": 1,
    "project_num": "5R01GM123456-02",
    "project_title": "Repair",
    "project_start_date": "2015-09-01T00:00:00",
    "principal_investigators": [{"first_name": "Ida", "last_name": "VOSS"}],
}
NSF_JSON = {"awd_id": "1912345", "awd_eff_date": "2015-09-01", "pi": [{"pi_first_name": "I", "pi_last_name": "Voss"}]}
GIVING_JSON = {
    "id": "360G-x-A17",
    "awardDate": "2015-09-01",
    "fundingOrganization": [{"id": "GB-1", "name": "Zorblat Fund"}],
}
LISTS = {
    "RePORTER's export": (
        'Search Criteria:,\n"  Year: 2015"\n"Application ID","Project Number","Contact PI / Project Leader",'
        '"Other PI or Project Leader(s)","Project Start Date",\n'
        '"1","5R01GM123456-02S1","VOSS, IDA ","Not Applicable","9/1/2015 12:00:00 AM"\n',
        (NIGMS, "R01 GM123456", None, ["Ida Voss"], "2015-09-01"),
    ),
    "RePORTER's API": (
        json.dumps({"results": [API_REPLY]}),
        (NIGMS, "R01 GM123456", "Repair", ["Ida Voss"], "2015-09-01"),
    ),
    "NSF's XML": (NSF_XML, (NSF, "0912345", "Eddies", ["Ida de Voss"], "2015-09-01")),
    "NSF's JSON": (json.dumps(NSF_JSON), (NSF, "1912345", None, ["I Voss"], "2015-09-01")),
    "NSF's export": (
        "AwardNumber,NSFOrganization,StartDate,PrincipalInvestigator,Co-PIName(s),PIEmailAddress\n"
        '912345,OCE,09/01/2015,Ida Voss,"Ben Okoro, Wei Li",ida@example.org\n',
        (NSF, "0912345", None, ["Ida Voss", "Ben Okoro", "Wei Li"], "2015-09-01"),
    ),
    "CORDIS": (CORDIS, ("10.13039/501100000780", "612345", "Tides; and more", [], "2013-10-01")),
    "Gateway to Research": (
        "FundingOrgName,ProjectReference,PISurname,PIFirstName,StartDate\nGCRF,EP/T012345/1,Voss,Ida,01/09/2015\n",
        ("10.13039/501100000266", "EP/T012345/1", None, ["Ida Voss"], "2015-09-01"),
    ),
    "360Giving": (WELLCOME, ("10.13039/100010269", "201234/Z/16/Z", "Sleep", ["Ida Voss"], "2016-09-01")),
    "360Giving's JSON": (json.dumps({"grants": [GIVING_JSON]}), ("Zorblat Fund", "A17", None, [], "2015-09-01")),
}


@pytest.mark.parametrize(("content", "expected"), LISTS.values(), ids=LISTS)
def test_each_list_is_told_by_its_header(download, content, expected):
    [listing] = download(content).listings()
    award = listing.for_record()
    assert (listing.funder, award["number"], award["title"], award["investigators"], award["start"]) == expected
    assert "@" not in repr(listing)


SAVED = {
    "Windows-1252": PLAIN.encode("cp1252"),
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "semicolons under a title": "Our awards, 2016\n\n" + PLAIN.replace(",", ";").replace("\n", "\r\n;;;;\r\n"),
    "other headings": PLAIN.replace("Grant number", "AWARD_ID").replace("Funder", "funder name"),
    "day first": PLAIN.replace("2016-09-21", "21/09/2016"),
    "month first": PLAIN.replace("2016-09-21", "9/21/16"),
    "month by name": PLAIN.replace("2016-09-21", "21-Sep-2016"),
    "zip in a gzipped tar": gzip.compress(tarred(zipped(list=PLAIN, readme="About these files"))),
    "workbook": workbook(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_sheet_gives_the_same_however_it_was_saved(download, content):
    [clean] = download(PLAIN).listings()
    assert (clean.title, clean.start) == ("Rêves", "2016-09-21")
    assert list(download(content).listings()) == [clean]


@pytest.mark.parametrize(
    ("content", "option", "cure"),
    [
        (PLAIN.replace("Grant number", "Our code"), "--column", {"columns": {"number": "ourcode"}}),
        (PLAIN.replace("Funder", "Notes"), "--funder", {"funder": "Wellcome Trust"}),
        (PLAIN.replace("Wellcome Trust", "MRC"), "--funder", {"funder": "10.13039/501100000265"}),
        (PLAIN.replace("2016-09-21", "01/02/2016"), "--dates", {"dates": "dmy"}),
    ],
)
def test_what_cannot_be_told_names_the_option_that_cures_it(download, content, option, cure):
    with pytest.raises(UsageError, match=option):
        list(download(content).listings())
    assert len(list(download(content, **cure).listings())) == 1


@pytest.mark.parametrize("content", [gzip.compress(PLAIN.encode())[:-9], NSF_XML[:-9], '{"results": [', b""])
def test_a_damaged_download_is_refused(download, content):
    with pytest.raises(UsageError, match=r"cannot be read|no header"):
        list(download(content).listings())


def test_all_that_is_left_out_is_counted(download):
    rows = 'Wellcome Trust,,No number\nWellcome Trust,1.23E+11\nWellcome Trust,7,"a"b\nWellcome Trust,8,a,b,c,d\n'
    read = download(zipped(list=PLAIN + rows + "Wellcome Trust,9,,,soon\n", readme="About these files"))
    assert [each.number for each in read.listings()] == ["201234/Z/16/Z", "9"]
    assert list(read.notes()) == [
        "left out 1 with no award number",
        "left out 1 with a number that a spreadsheet rounded",
        "left out 1 with a stray quotation mark",
        "left out 1 with more cells than the header",
        "kept 1 with a date that cannot be read",
        "passed over readme, which is no known list",
    ]


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Voss, Ida", [("Ida", "Voss")]),
        ("DE VOSS, IDA MAY", [("Ida May", "De Voss")]),
        ("Prof. Ida Voss <ida@example.org>, Ben Okoro +1 555-0100", [("Ida", "Voss"), ("Ben", "Okoro")]),
    ],
)
def test_people_are_read_without_their_contact_details(cell, people):
    assert list(people_in(cell, commas_part_people=False)) == people


@pytest.mark.parametrize("header", ["Project reference,PI surname", "Project number,Application ID"])
def test_a_sheet_keeps_its_own_funder_whatever_it_resembles_or_the_user_adds(download, header):
    [listing] = download(f"Funder,{header}\nZorblat Fund,A17,Voss\n", funder="Wellcome Trust").listings()
    assert listing.funder == "Zorblat Fund"
