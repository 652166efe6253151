"""Invented lists, in the layouts that their funders use."""

EXPORTER = """\
APPLICATION_ID,APPLICATION_TYPE,CORE_PROJECT_NUM,FY,PI_NAMEs,PROJECT_START,PROJECT_END,PROJECT_TITLE,SUBPROJECT_ID,SUPPORT_YEAR
1,5,P01GM123456,2017,"OKORO, BEN ;",,,Core B,8001,03
2,3,P01GM123456,2017,"QUELLIN, MARA;",07/01/2017,06/30/2018,A supplement,,03
3,5,P01GM123456,2017,"QUELLIN, MARA (contact); LI, WEI;",07/01/2015,06/30/2020,Gène <b>repair</b>,,03
4,1,K99CA200100,2015,"VOSS, IDA;",07/01/2015,06/30/2017,Mentored phase,,01
5,4,R00CA200100,2017,"VOSS, IDA;",07/01/2017,06/30/2020,Independent phase,,03
6,1,R21AI150300,2022,"NAKAI, REN;",07/01/2022,06/30/2024,A late start,,01
7,2,R01DK040500,2022,"NAKAI, REN;",07/01/2022,06/30/2026,A renewal,,21
"""
CORDIS = """\
"id";"title";"startDate";"endDate";"ecMaxContribution"
"612345";"Tides; and more";"2013-10-01";"2016-09-30";"1"
"""
NSF_XML = """<?xml version="1.0"?><rootTag><Award><AwardTitle>Eddies</AwardTitle><AwardID>0912345</AwardID>
<AwardEffectiveDate>09/01/2015</AwardEffectiveDate><AwardExpirationDate>08/31/2018</AwardExpirationDate>
<Investigator><FirstName>Ida</FirstName><LastName>de Voss</LastName><EmailAddress>ida@example.org</EmailAddress>
<StartDate>01/01/2017</StartDate></Investigator></Award></rootTag>"""
WELLCOME = """\
Identifier,Lead Applicant,Title,Award Date,Funding Org:Identifier,Funding Org:Name
360G-Wellcome-201234_Z_16_Z,Dr Ida Voss,Sleep,01/09/2016,GB-CHC-1,The Wellcome Trust
"""


def folder_of_lists(folder):
    folder.mkdir()
    (folder / "nih.csv").write_text(EXPORTER, "cp1252")
    for name, text in {"project.csv": CORDIS, "0912345.xml": NSF_XML, "wellcome.csv": WELLCOME}.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def article(funding, author="Zed Abara", year=2018):
    given, surname = author.split(" ", 1)
    name = f"<name><surname>{surname}</surname><given-names>{given}</given-names></name>"
    return (
        f'<article><front><article-meta><contrib-group><contrib contrib-type="author">{name}</contrib></contrib-group>'
        f'<pub-date pub-type="epub"><year>{year}</year></pub-date></article-meta></front>'
        f"<body><p>Text.</p></body><back><ack><p>{funding}</p></ack></back></article>"
    )
