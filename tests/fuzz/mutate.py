"""A mutation fuzzer for the readers and the number parser. Anything but a result or a Refusal is a finding.

python -m tests.fuzz.mutate [--seconds N] [--seed N] [--findings DIR] [MORE_SEED_FILES...]
"""

import io
import random
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from grantline.article import Zone
from grantline.errors import Refusal
from grantline.grants.numbers.candidates import find_candidates
from grantline.grants.numbers.nih import parse_nih
from grantline.grants.text.words import Sentence
from grantline.pipeline import scanner
from grantline.readers import read_article, read_preview, split_articles
from tests.readers.documents import docx, of_every_format, pubmed, word_paragraph

SLOW_SECONDS = 2.0
TOKENS = (
    *(b"<", b">", b"</", b"/>", b"&", b"&#0;", b"&#xD800;", b"&nbsp;", b"<!--", b"-->", b"<![CDATA[", b"]]>", b"<?"),
    *(b"<p>", b"</p>", b"<sec>", b"</sec>", b"<table><tr><td>", b"<sup>", b"<ack>", b"<award-id>", b"<h2>", b"<x:y>"),
    *(b"<!DOCTYPE a [", b"<article>", b' encoding="utf-7"', b"\0", b"\f", b"\r", b"\n", b"\xff\xfe", b"\xed\xa0\x80"),
    *(b"Funding", b"Funding: ", b"R01", b"-", b"/", b" ", b"(", b"0", b"1e99", "–²٣İ".encode(), b"No. ", b"."),
)
NUMBERS = b"Funded by NIH grants 5R01AI20451-18S1, N01-HC-85079 to 85086; NSF (No. DBI-1234567, 203141/Z/16/Z)."


def mutate(content: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice((1, 1, 2, 4, 16))):
        start = rng.randint(0, len(content))
        end = min(len(content), start + rng.choice((0, 1, 4, 32, 256)))
        part = content[start:end]
        new = rng.choice((b"", rng.randbytes(2), rng.choice(TOKENS), rng.choice(TOKENS) * 2000, part * 2, part * 200))
        content = content[:start] + new + content[end:]
    return content


def read(content: bytes) -> None:
    for reading in (
        lambda: read_article(content).metadata(),
        lambda: read_article(content, scanner=scanner()).metadata(),
        lambda: read_preview(content),
        lambda: list(split_articles(io.BytesIO(content))),
    ):
        with suppress(Refusal):
            reading()


def read_as_word_body(content: bytes) -> None:
    """A changed zip file fails its checksum, so the XML inside is changed instead."""
    read(docx(content.decode(errors="replace")))


def parse_numbers(content: bytes) -> None:
    sentence = content.decode(errors="replace")[:2000]
    for number in (sentence, *sentence.split()):
        parse_nih(number)
    for candidate in find_candidates(Sentence(sentence, Zone.FUNDING)):
        assert 0 <= candidate.start < candidate.end <= len(sentence)


def fault_of(target: Callable[[bytes], None], content: bytes) -> str | None:
    start = time.process_time()
    try:
        target(content)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
    return f"slow-{target.__name__}" if time.process_time() - start > SLOW_SECONDS else None


@click.command(help=__doc__)
@click.option("--seconds", default=60)
@click.option("--seed", default=0)
@click.option("--findings", type=click.Path(path_type=Path), default="fuzz/findings")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(seconds: int, seed: int, findings: Path, files: tuple[Path, ...]) -> None:
    documents = [*of_every_format().values(), of_every_format(30)["jats"], *(path.read_bytes() for path in files)]
    seeds = [(read, each) for each in (*documents, f"<PubmedArticleSet>{pubmed(1) * 3}</PubmedArticleSet>".encode())]
    seeds += [(read_as_word_body, word_paragraph("Funding", "Heading1").encode() * 3), *[(parse_numbers, NUMBERS)] * 4]
    rng, faults, runs = random.Random(seed), Counter[str](), 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        target, original = rng.choice(seeds)
        content = mutate(original, rng)
        runs += 1
        if fault := fault_of(target, content):
            faults[fault] += 1
            findings.mkdir(parents=True, exist_ok=True)
            (findings / fault).write_bytes(content)
    print(f"{runs:,} inputs; findings: {dict(faults) or 'none'}")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
