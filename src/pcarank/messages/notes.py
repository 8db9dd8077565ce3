"""What was assumed, left out or looks doubtful."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pcarank.messages import Lang, Text, printable
from pcarank.messages.remedies import KEYWORDS, Remedy, Spelling, remedy_lines


class DataWarning(UserWarning):
    """Rows or columns were left out, or seem swapped. The same sentence is in `Result.notes`."""


class Note(Text):
    """One remark on a run. `str()` and `text(lang)` give a plain statement.

    Attributes:
        remedies: Changes of options that undo it, best first.
    """

    def __init__(self, key: str, /, *remedies: Remedy, **params: object) -> None:
        super().__init__(key, **params)
        self.remedies = list(remedies)

    @property
    def code(self) -> str:
        """A stable name for the remark."""
        return self.key.split(".", 1)[1]

    def after(self, given: Mapping[str, Any]) -> Self:
        """With remedies that keep what the options `given` already list."""
        return type(self)(self.key, *(r.after(given) for r in self.remedies), **self.params)

    def advice(self, lang: Lang = "en", spelling: Spelling = KEYWORDS) -> str:
        """The statement, then a line for each remedy."""
        return "\n".join(
            map(printable, [self.text(lang), *remedy_lines(self.remedies, lang, spelling)])
        )


class LeftOut(Note):
    """A note about rows or columns that take no part in the result, or not their own part."""


def warn_of_left_out(notes: Iterable[Note], stacklevel: int = 3) -> None:
    for note in notes:
        if isinstance(note, LeftOut):
            warnings.warn(note.advice(), DataWarning, stacklevel=stacklevel)
