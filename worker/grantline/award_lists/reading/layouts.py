"""The columns of each list, by which it is told. Headings are as `tables.heading` spells them."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from grantline.award_lists.reading.cells import DateOrder
from grantline.award_lists.reading.tables import NESTED_PEOPLE
from grantline.grants.numbers.institutes import NIH

NSF = "10.13039/100000001"
UKRI = "10.13039/100014013"
_EUROPEAN_COMMISSION = "10.13039/501100000780"

# Gateway to Research also names funds, such as ISCF, which are UKRI's own.
UKRI_COUNCILS = {
    "AHRC": "10.13039/501100000267",
    "BBSRC": "10.13039/501100000268",
    "EPSRC": "10.13039/501100000266",
    "ESRC": "10.13039/501100000269",
    "INNOVATE UK": "10.13039/501100006041",
    "MRC": "10.13039/501100000265",
    "NC3RS": "10.13039/501100010757",
    "NERC": "10.13039/501100000270",
    "STFC": "10.13039/501100000271",
}


class Layout(NamedTuple):
    """A layout names the headings of each field, apart by spaces. The first with a value counts; of people, all do."""

    name: str | None  # None for a plain sheet, which goes by its file's name
    marks: str  # one of these, and one of the number's, tell it from other lists
    number: str
    title: str = "title"
    people: str = ""
    given_names: str = ""
    surname: str = ""
    start: str = "startdate"
    end: str = "enddate"
    funder: str = ""
    issuer: str | None = None  # the funder of the whole list
    dates: DateOrder | None = None  # as its funder writes them
    commas_part_people: bool = False


_LAYOUTS = (
    Layout(
        "NIH RePORTER",
        marks="applid administeringic contactpiprojectleader coreprojectnum fullprojectnum",
        number="coreprojectnum fullprojectnum projectnum projectnumber",
        title="projecttitle",
        people=f"pinames contactpiprojectleader otherpiorprojectleaders {NESTED_PEOPLE}",
        start="projectstart projectstartdate",
        end="projectend projectenddate",
        issuer=NIH,
        dates="mdy",
    ),
    Layout(
        "NSF",
        marks="nsforganization nsfdirectorate awardeffectivedate awdeffdate",
        number="awardnumber awardid awdid",
        title="title awardtitle awdtitltxt",
        people=f"principalinvestigator copinames {NESTED_PEOPLE}",
        start="startdate awardeffectivedate awdeffdate",
        end="enddate awardexpirationdate awdexpdate",
        issuer=NSF,
        dates="mdy",
        commas_part_people=True,
    ),
    Layout("CORDIS", "ecmaxcontribution frameworkprogramme", "id reference", issuer=_EUROPEAN_COMMISSION, dates="dmy"),
    Layout(
        "Gateway to Research",
        marks="gtrprojecturl leadroname fundingorgname",
        number="projectreference",
        given_names="pifirstname",
        surname="pisurname",
        funder="fundingorgname",
        issuer=UKRI,
        dates="dmy",
    ),
    Layout(
        "360Giving",
        marks="fundingorgidentifier fundingorganizationid",
        number="grantnumber internalid identifier id",
        people="fullnameofapplicant leadapplicant coapplicants otherapplicants",
        start="planneddatesstartdate actualdatesstartdate awarddate",
        end="planneddatesenddate actualdatesenddate",
        funder="fundingorgname fundingorganizationname",
        dates="dmy",
        commas_part_people=True,
    ),
)
_PLAIN_NUMBER = (
    "awardid awardnumber awardno awardreference grantid grantnumber grantno grantreference grantref grantcode "
    "projectnumber projectreference referencenumber reference number award grant"
)
_PLAIN = Layout(
    None,
    marks=_PLAIN_NUMBER,
    number=_PLAIN_NUMBER,
    title="title awardtitle granttitle projecttitle",
    people="investigators investigator principalinvestigator pi piname coinvestigators grantholder leadapplicant",
    given_names="pifirstname firstname givennames givenname",
    surname="pisurname pilastname surname lastname familyname",
    start="start startdate projectstart projectstartdate",
    end="end enddate projectend projectenddate",
    funder="fundref funderdoi funderror ror funderid funder fundername fundingorganisation fundingorganization agency",
)


def layout_of(header: Collection[str], columns: Mapping[str, str]) -> Layout | None:
    """`columns` are the user's headings for a plain sheet's fields."""
    own: dict[str, Any] = {field: f"{name} {getattr(_PLAIN, field)}" for field, name in columns.items()}
    plain = _PLAIN._replace(**own, marks=own.get("number", _PLAIN.marks))
    for layout in (*_LAYOUTS, plain):
        if all(any(name in header for name in names.split()) for names in (layout.marks, layout.number)):
            return layout
    return None
