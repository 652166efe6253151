"""Checks that real NIH project numbers parse, also in the spellings that MEDLINE shows.

python -m tests.scoring.nih_numbers $DATA/funders/nih_core_projects.txt.xz
"""

import lzma
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from grantline.grants.numbers.nih import canonical_nih, parse_nih

_TABLE_1 = re.compile(r"([A-Z][A-Z\d]{2})([A-Z]{2})(\d{5,6})")


def spellings(activity: str, code: str, serial: str) -> Iterator[str]:
    short = serial.removeprefix("0") if len(serial) == 6 else serial
    for gap in ("", " ", "-"):
        yield f"{activity}{gap}{code}{serial}"
        yield f"5{gap}{activity}{gap}{code}{gap}{short}-04"
    yield f"{activity.replace('0', 'O')} {code}{serial}"
    yield f"{activity}{code}{serial}".lower()
    yield f"1{activity}{code}{serial}-01A1"
    yield f"{activity}{code}{serial} - 09S1"
    yield f"5{activity}{code}{serial}04"
    yield f"1-{activity[0]}-{activity[1:]}-{code}-{short}-02"


@click.command()
@click.argument("projects", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(projects: Path) -> None:
    lines = lzma.decompress(projects.read_bytes()).decode().split()
    regular = [found for line in lines if (found := _TABLE_1.fullmatch(line))]
    tried = failed = 0
    for activity, code, serial in (found.groups() for found in regular):
        for spelling in spellings(activity, code, serial):
            parts = parse_nih(spelling)
            tried += 1
            if parts is None or canonical_nih(parts) != f"{activity} {code}{serial:0>6}":
                failed += 1
                click.echo(f"{spelling}: {parts}", err=True)
    click.echo(
        f"{len(regular):,} of {len(lines):,} numbers have Table 1's format; {failed:,} of {tried:,} spellings fail"
    )
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
