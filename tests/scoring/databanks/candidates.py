"""Prints the passages to label. It shares no code with the product and casts a wider net, so that recall is honest.

python -m tests.scoring.databanks.candidates $DATA/grants/train-whole.jsonl.xz held-out
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tests.scoring.databanks.sample import articles

_REFERENCES = re.compile(
    r"<ref-list.*?</ref-list>|<(?:mml:)?math.*?</(?:mml:)?math>|<tex-math.*?</tex-math>", re.DOTALL
)
_STYLE = re.compile(r"</?(?:italic|bold|underline|sc|sup|sub)>")
_TAG = re.compile(r"<[^>]*>")
# A databank's name, a word of depositing or registering, or anything like an accession's prefix.
_NET = re.compile(
    r"(?i:accession|deposit(?:ed)? (?:in|at|to|into|with|under|on)\b.{0,60}(?:data|bank|archive|repos)|trials? regist"
    r"|regist(?:ered|ration|ry)\b.{0,40}(?:trial|number|no\b|identifier)|clinical ?trials?\.gov|eudra|gen ?bank|refseq"
    r"|bio ?project|dbgap|dryad|figshare|expression omnibus|read archive|protein data ?bank)"
    r"|\b(?:NCT ?\d|ISRCTN|ACTRN|ANZCTR|(?i:ChiCTR)|CTRI\b|DRKS|IRCT|NTR ?\d|PACTR|UMIN|GEO\b|GS[EM] ?\d|SRA\b"
    r"|[SED]R[APRSX] ?\d{4}|PRJ[A-Z]{2}|phs\d|PDB|DDBJ|EMBL|ENA\b|20\d\d-\d{6}-\d\d)"
)
_IDENTIFIER = re.compile(
    r"[A-Za-z][-_ /]?\d{4}|\b\d[A-Za-z][A-Za-z\d]{2}\b|\b\d\d[A-Z][A-Z\d]\b|\d{6}|dryad\.|figshare\.", re.I
)
_BEFORE, _AFTER = 150, 170


def passages(content: str) -> Iterator[str]:
    text = " ".join(html.unescape(_TAG.sub(" ", _STYLE.sub("", _REFERENCES.sub(" ", content)))).split())
    spans: list[list[int]] = []
    for hit in _NET.finditer(text):
        start, end = max(0, hit.start() - _BEFORE), hit.end() + _AFTER
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return (text[start:end] for start, end in spans if _IDENTIFIER.search(text, start, end))


if __name__ == "__main__":
    for article_id, content in articles(Path(sys.argv[1]), sys.argv[2]):
        for passage in passages(content):
            print(f"{article_id}\t{passage}")
