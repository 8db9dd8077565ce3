"""Values as people write them: in a file's cell, and as a label in any output."""

import datetime
from typing import Any

import pandas as pd

LARGEST_EXACT_INTEGER = 2**53


def written(value: object, decimal: str = ".") -> str:
    """A typed cell as it would stand in a text file."""
    if isinstance(value, float):
        if value.is_integer() and abs(value) < LARGEST_EXACT_INTEGER:
            return str(int(value))
        return "" if value != value else str(value).replace(".", decimal)
    if isinstance(value, str):
        # A lone surrogate, left by a failed decoding, can be written to no file.
        return value if value.isascii() else value.encode(errors="backslashreplace").decode()
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.datetime | datetime.timedelta):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace(".", decimal) if pd.api.types.is_number(value) else str(value)


def label_text(label: object, blank: str = "") -> str:
    """A row's name, a period or both; 2020.0 is 2020, and a date has no midnight."""
    if isinstance(label, tuple):
        return " ".join(label_text(part, blank) for part in label)
    return written(label) or blank


def share_text(share: float) -> str:
    """A share that the user chose, as a percentage with its own digits: 0.025 is 2.5%."""
    return f"{100 * share:.6g}%"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def quoted(text: str) -> str:
    """A cell or line, for a message."""
    return shortened(" ".join(text.split()), 40)


def numbered(prefix: str, count: int) -> "pd.Index[str]":
    """PC1, PC2 and so on."""
    return pd.Index([f"{prefix}{number}" for number in range(1, count + 1)])


def name_index(names: list[Any], title: str) -> "pd.Index[Any]":
    """A name that is a tuple stays one name."""
    index: pd.Index[Any] = pd.Index(names, name=title, tupleize_cols=False)
    return index
