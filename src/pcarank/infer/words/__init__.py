"""The word lists beside this file, and text in the form in which they are written."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

_NOT_A_WORD = re.compile(r"(?:[^\w\n#]|_)+")


@cache
def words(key: str) -> tuple[str, ...]:
    """`"headers.rank"` is the list `rank` of `headers.toml`."""
    file, name = key.split(".")
    return tuple(_lists(file)[name])


@cache
def pattern(key: str) -> re.Pattern[str]:
    """For a list of regular expressions: any one of them."""
    return re.compile("|".join(words(key)), re.IGNORECASE)


def as_words(text: str) -> str:
    """In lower case and of normal width, with one space for any punctuation. Lines stay lines."""
    return _NOT_A_WORD.sub(" ", unicodedata.normalize("NFKC", text).lower()).strip(" ")


@cache
def _lists(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{file}.toml").read_text(encoding="utf-8"))
