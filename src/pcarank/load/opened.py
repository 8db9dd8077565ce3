"""An input as a table of cells, before anything is decided about its rows and columns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcarank.formats.variables import Variable
from pcarank.messages.errors import DataError
from pcarank.spec import Column
from pcarank.spec.decisions import Decision, Decisions
from pcarank.table.table import Table


@dataclass(frozen=True)
class Origin:
    """Where a table came from. A table in memory has only a format."""

    format: str
    name: str | None = None
    location: Path | None = None
    """The file, folder or pattern as it was given, made absolute."""
    paths: tuple[Path, ...] = ()
    sheets: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The name of each file, or of each sheet where a file gave several."""
    checksum: Callable[[], str | None] | None = None
    """Gives the SHA-256 of the bytes that were read, or `None` if they have changed since."""
    files: tuple[str, ...] = ()
    """The name of each file."""


@dataclass(frozen=True)
class Opened:
    table: Table
    origin: Origin
    decisions: Decisions
    variables: Mapping[Any, Variable] = field(default_factory=dict)
    levels: tuple[Column, ...] = ()
    """The columns that were the levels of a pandas index, or the keys of a reshaped table."""
    titles: tuple[str, ...] = ()
    """The lines above the header."""
    stem: str = ""
    """The name of its file or sheet, without a suffix."""
    refusal: DataError | None = None
    """Why it cannot be ranked as it stands, though it can be read."""


def merged_decisions(of_parts: Iterable[Decisions]) -> Decisions:
    """What several parts have in common stands once."""
    first: dict[tuple[str, str], Decision] = {}
    for decisions in of_parts:
        for decision in decisions:
            first.setdefault((decision.subject, repr(decision.value)), decision)
    return tuple(first.values())
