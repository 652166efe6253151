"""Small articles around a funding statement."""

import grantline
from tests.readers.documents import jats

ORCID = "https://orcid.org/0000-0002-1825-0097"
AUTHORS = ("Noor Ellingham", "Piet K. van Dalen", "Jean-Luc Abara", "Xiaoming Ruan", "Sam Mirel", "Sara Moak")


def record_of(statement, heading="Acknowledgments", meta="", back=""):
    contributors = "".join(
        f'<contrib contrib-type="author"><string-name>{name}</string-name></contrib>' for name in AUTHORS
    ).replace("</string-name>", f"</string-name><contrib-id>{ORCID}</contrib-id>", 1)
    meta = f"<contrib-group>{contributors}</contrib-group>{meta}"
    return grantline.extract(jats(meta=meta, back=f"<sec><title>{heading}</title><p>{statement}</p></sec>{back}"))


def quoted(evidence):
    return evidence["sentence"][evidence["start"] : evidence["end"]]
