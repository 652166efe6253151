"""Which version of JATS or NLM an article is written in."""

import re

from grantline.exports.deposits.jats_version import JatsVersion
from grantline.readers.xml.parse import Element

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_PUBLIC_ID = re.compile(r"//DTD ([^\"']*?)\bv(\d\.\d(?:d\d)?)")
_NUMBER = re.compile(r"\d\.\d(?:d\d)?")
# In the address of a DTD, a schema or a namespace: …/publishing/1.2/…, or JATS-archivearticle1-3.dtd.
_ADDRESS = re.compile(r"/(?:archiving|publishing|articleauthoring)/(\d)\.(\d(?:d\d)?)|JATS-[a-z-]+(1)-(\d(?:d\d)?)")
_FILE_NAMES = {
    r"JATS-[a-z-]+1(-mathml3)?\.dtd": "1.0",  # It kept this name up to 1.2, and what fits 1.0 fits those.
    r"(archivearticle|journalpublishing|articleauthoring)3\.dtd": "3.0",
    r"(archivearticle|journalpublishing|articleauthoring)\.dtd": "2.3",
}
_BEFORE_NLM_3 = ("{*}contract-num", "{*}contract-sponsor", "{*}custom-meta-wrap")
_UNDECLARED = "1.1"  # the first that has all that JATS4R asks for


def version_of(article: Element, prolog: str) -> JatsVersion:
    """The DOCTYPE outranks `dtd-version`, since it is what the file is validated against."""
    prolog = _COMMENT.sub("", prolog)
    if public_id := _PUBLIC_ID.search(prolog):
        return JatsVersion.parse(public_id[2])._replace(is_jats="JATS" in public_id[1])
    if number := _NUMBER.search(article.get("dtd-version", "")):
        return JatsVersion.parse(number[0])
    if address := _ADDRESS.search(" ".join([prolog, article.tag, *map(str, article.values())])):
        return JatsVersion.parse(".".join(filter(None, address.groups())))
    for file_name, version in _FILE_NAMES.items():
        if re.search(file_name, prolog):
            return JatsVersion.parse(version)
    return JatsVersion.parse(_UNDECLARED if next(article.iter(*_BEFORE_NLM_3), None) is None else "2.3")
