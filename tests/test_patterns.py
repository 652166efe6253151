"""Regular expressions must mean the same on every release of Python that the package allows."""

import importlib
import pkgutil
import re
from re import _parser

import pytest

import grantline

SAFE_TO_REPEAT = {_parser.ATOMIC_GROUP, _parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY}


def has_possessive_group(node):
    if isinstance(node, tuple) and node[0] is _parser.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0] not in SAFE_TO_REPEAT:
            return True
    return isinstance(node, tuple | list | _parser.SubPattern) and any(map(has_possessive_group, node))


@pytest.mark.parametrize(("pattern", "found"), [("x(a|(?:-b)*+)", True), ("a++(?>-b)*+", False)])
def test_the_check_knows_a_possessive_group(pattern, found):
    assert has_possessive_group(_parser.parse(pattern)) is found


def test_possessive_groups_are_atomic():
    """Before CPython 3.11.5, and so on Debian 12, `a(?:-b)*+` matches "a-" in "a-c". `a(?>-b)*+` does not."""
    names = [module.name for module in pkgutil.walk_packages(grantline.__path__, "grantline.")]
    faulty = [
        f"{module}.{name}"
        for module in names
        if not module.endswith("__main__")
        for name, value in vars(importlib.import_module(module)).items()
        if isinstance(value, re.Pattern) and has_possessive_group(_parser.parse(value.pattern, value.flags))
    ]
    assert not faulty
