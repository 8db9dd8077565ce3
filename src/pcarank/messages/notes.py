"""What was assumed, left out or looks doubtful."""

import warnings
from collections.abc import Iterable

from pcarank.messages import Text


class DataWarning(UserWarning):
    """Rows or columns were left out, or seem swapped. The same sentence is in `Result.notes`."""


class Note(Text):
    """One remark on a run. `code` is stable; `str()` and `text(lang)` give a sentence."""

    @property
    def code(self) -> str:
        return self.key.split(".", 1)[1]


class LeftOut(Note):
    """A note about rows or columns that take no part in the result, or not their own part."""


def warn_of_left_out(notes: Iterable[Note], stacklevel: int = 3) -> None:
    for note in notes:
        if isinstance(note, LeftOut):
            warnings.warn(str(note), DataWarning, stacklevel=stacklevel)
