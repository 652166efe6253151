"""Words that name a country, to tell one "Ministry of Health" from the next."""

_TABLE = """
AE emirates uae; AR argentina argentine argentinian argentinean; AT austria austrian; AU australia australian;
BD bangladesh; BE belgium belgian; BG bulgaria bulgarian; BR brazil brasil brazilian; CA canada canadian;
CH switzerland swiss; CL chile chilean; CN china chinese; CO colombia colombian; CY cyprus; CZ czech czechia;
DE germany german; DK denmark danish; EC ecuador; EE estonia estonian; EG egypt egyptian; ES spain spanish espana;
ET ethiopia ethiopian; FI finland finnish; FR france french; GB uk britain british kingdom england scotland scottish;
GH ghana; GR greece greek hellenic; HK hong kong; HR croatia croatian; HU hungary hungarian; ID indonesia indonesian;
IE ireland irish; IL israel israeli; IN india indian; IQ iraq; IR iran iranian; IS iceland icelandic; IT italy italian;
JO jordan; JP japan japanese; KE kenya; KR korea korean; KW kuwait; KZ kazakhstan; LK lanka; LT lithuania lithuanian;
LU luxembourg; LV latvia latvian; MA morocco; MO macau macao; MX mexico mexican; MY malaysia malaysian; NG nigeria;
NL netherlands dutch; NO norway norwegian; NP nepal; NZ zealand; OM oman; PE peru; PH philippines philippine;
PK pakistan; PL poland polish; PT portugal portuguese; QA qatar; RO romania romanian; RS serbia serbian;
RU russia russian; SA saudi arabia; SE sweden swedish; SG singapore; SI slovenia slovenian; SK slovakia slovak;
TH thailand thai; TN tunisia tunisian; TR turkey turkish turkiye; TW taiwan taiwanese; TZ tanzania; UA ukraine;
UG uganda; US us usa states american; UY uruguay; VN vietnam vietnamese; ZA africa african
"""

COUNTRY_OF_WORD = {word: row.split()[0] for row in _TABLE.split(";") for word in row.split()[1:]}
