"""An input as a table of cells, before anything is decided about its rows and columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcarank.formats.variables import Variable
from pcarank.spec import Column
from pcarank.spec.decisions import Decisions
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
    checksum: Callable[[], str | None] | None = None
    """Gives the SHA-256 of the bytes that were read, or `None` if they have changed since."""


@dataclass(frozen=True)
class Opened:
    table: Table
    origin: Origin
    decisions: Decisions
    variables: Mapping[Any, Variable] = field(default_factory=dict)
    levels: tuple[Column, ...] = ()
    """The columns that were the levels of a pandas index."""
