"""The versions of JATS, and of the NLM tag sets before it, and the funding markup that each brought."""

import re
from typing import NamedTuple, Self

from grantline.errors import UsageError

_NUMBER = re.compile(r"(\d)\.(\d)(?:d(\d))?")
_FINAL = 10  # later than any draft


class JatsVersion(NamedTuple):
    """A version, which compares by age: NLM 2.3, NLM 3.0, JATS 1.0, JATS 1.1d1, JATS 1.1."""

    is_jats: bool  # It began to count anew, and brought <contrib-id> and @specific-use.
    major: int
    minor: int
    draft: int = _FINAL

    @classmethod
    def parse(cls, number: str) -> Self:
        """From the number alone, as `dtd-version` gives it. 2.x and 3.x are NLM's."""
        if not (found := _NUMBER.fullmatch(number)):
            raise UsageError(f"{number!r} is not a version of JATS, such as 1.3")
        major = int(found[1])
        return cls(major < 2, major, int(found[2]), int(found[3] or _FINAL))

    @property
    def has_funding_group(self) -> bool:
        return self >= (False, 3, 0, 0)

    @property
    def has_institution_wrap(self) -> bool:
        return self >= (True, 1, 1, 1)

    @property
    def has_vocab(self) -> bool:
        return self >= (True, 1, 2, 1)

    @property
    def has_award_id_type(self) -> bool:
        return self >= (True, 1, 3, 1)

    @property
    def has_award_name(self) -> bool:
        return self >= (True, 1, 3, 2)
