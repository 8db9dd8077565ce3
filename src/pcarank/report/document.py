"""What a report is made of, in one language and in no particular format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pcarank.export.tables import Grid
from pcarank.messages import Lang


@dataclass(frozen=True)
class Math:
    source: str
    """In the notation of `pcarank.report.formula`."""


@dataclass(frozen=True)
class Reference:
    """A numbered table or figure, as its caption and the text name it."""

    kind: Literal["table", "figure"]
    word: str
    number: int

    @property
    def anchor(self) -> str:
        return f"{self.kind}_{self.number}"

    def __str__(self) -> str:
        return f"{self.word} {self.number}"


@dataclass(frozen=True)
class Citation:
    """A work's number in the list of references."""

    number: int

    def __str__(self) -> str:
        return f"[{self.number}]"


Span = str | Math | Reference | Citation
Prose = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    prose: Prose


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Prose]


@dataclass(frozen=True)
class Equation:
    number: int
    lines: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Table(Grid):
    """A grid with a number and a note."""

    reference: Reference
    short_title: str
    labels: int
    """How many leading columns name the rows."""
    note: Prose
    sortable: bool


@dataclass(frozen=True)
class Figure:
    reference: Reference
    title: str
    note: Prose
    draw: Callable[..., bytes]
    """Takes the format, and the keywords of `pcarank.plots.render`."""


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Bibliography:
    works: Sequence[str]
    """In the order of their numbers."""


Block = Heading | Paragraph | Bullets | Equation | Table | Figure | Code | Bibliography


@dataclass(frozen=True)
class Report:
    lang: Lang
    title: str
    subtitle: str
    blocks: Sequence[Block]
