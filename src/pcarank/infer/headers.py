"""Telling from a header what a column is."""

import itertools
import re
from collections.abc import Sequence
from functools import lru_cache

from pcarank.infer.words import as_words, pattern, words
from pcarank.spec import Column

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_COUNTED = re.compile(r"(?i:[(\[,，（] ?(no|nr|num|number)\W*$)|[a-z].* NO$")
"""`Beds (No.)` and `Doctors, no.` give a unit, and `Annual mean NO` is nitric oxide."""
_MOST_PAIRED = 200
_MARGIN = re.compile(
    r"e([a-z]?_.+)\0m\1|(.+[\d _.])e\0\2m|(.+?)(?:[ _.]est(?:imate)?)?\0\3[ _.](?:moe|se)"
)


def is_header_of(kind: str, header: Column) -> bool:
    """`kind` is a list of `words/headers.toml`."""
    text = str(header).strip()
    # Written so, these are nitric oxide and tin.
    if kind in ("serial", "numbered") and (text in ("NO", "Sn") or _COUNTED.search(text)):
        return False
    return bool(pattern(f"headers.{kind}").fullmatch(header_words(text)))


def is_identifier_header(header: Column) -> bool:
    if is_header_of("serial", header) or is_header_of("code", header):
        return True
    return is_header_of("numbered", header) and is_header_of(
        "entity", header_words(str(header)).split()[-2]
    )


def is_indicators_header(header: Column) -> bool:
    return bool(pattern("layout.lists_indicators").fullmatch(str(header)))


def may_be_period_header(header: Column) -> bool:
    return is_header_of("period", header) or is_header_of("may_be_period", header)


def margin_headers(headers: Sequence[object]) -> list[int]:
    """Those that repeat the one before, as `M_POV` does `E_POV`, and `income_moe` `income`."""
    text = "\0".join(map(str, headers))
    if not re.search(r"(?i)\0m[a-z]?_|(?:\dm|[ _.](?:m|moe|se))(?:\0|$)", text):
        return []
    names = text.lower().split("\0")[: len(headers)]
    return [
        p
        for p, (before, name) in enumerate(itertools.pairwise(names), 1)
        if _MARGIN.fullmatch(f"{before}\0{name}")
    ]


def axis_pairs(headers: Sequence[object]) -> list[int]:
    """The first of each two that differ only in ending in X and Y, with no Z after them."""
    names = [*(str(header).lower() for header in headers[:_MOST_PAIRED]), "", ""]
    return [
        p
        for p, name in enumerate(names)
        if name.endswith("x")
        and names[p + 1] == f"{name[:-1]}y"
        and names[p + 2] != f"{name[:-1]}z"
    ]


def worth_a_look(headers: Sequence[object]) -> list[int]:
    """A quick test on all headers at once, which spares a wide table the patterns."""
    text = "\0".join(map(str, headers)).lower()
    if not (held := [word for word in words("headers.screen") if word in text]):
        return []
    return [
        p
        for p, header in enumerate(text.split("\0")[: len(headers)])
        if any(w in header for w in held)
    ]


@lru_cache(maxsize=4096)
def header_words(header: str) -> str:
    return as_words(_WORD_BREAK.sub(" ", header).replace("\n", " "))
