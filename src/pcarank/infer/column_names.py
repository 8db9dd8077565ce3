"""One name for each column, from the rows of a header."""

import itertools
import re
from collections.abc import Sequence

from pcarank.infer.words import words
from pcarank.table.cells import UNITS

_UNIT = rf"(?i)(?:in |1,?000 )?(?:{UNITS})|{'|'.join(words('layout.units'))}"


def names_all(row: Sequence[str], columns: Sequence[int]) -> bool:
    """Whether a row gives each of `columns` a name of its own."""
    return len({row[column] for column in columns if column < len(row)} - {""}) == len(columns)


def is_units_row(row: Sequence[str]) -> bool:
    filled = [cell for cell in row[:50] if cell]
    # Single letters are as likely to be names: m, g, t.
    units = [cell for cell in filled if re.fullmatch(_UNIT, cell)]
    telling = any(len(cell) > 1 or not cell.isascii() or not cell.isalpha() for cell in units)
    return telling and 2 * len(units) >= len(filled)


def column_names(header: Sequence[Sequence[str]], numeric: Sequence[int]) -> list[str]:
    """The one row that names every numeric column or, failing that, the rows joined."""
    if len(header) == 1:
        return list(header[0])
    whole = [row for row in header if names_all(row, numeric) and not is_units_row(row)]
    whole = [
        row for row in whole if not all(row[c].strip("()").isdigit() for c in numeric)
    ] or whole
    if whole:
        # A lower row that leaves the labels' column unnamed holds units or the like.
        best = max(reversed(whole), key=lambda row: sum(map(bool, row)))
        stacks = zip(best, *reversed(header), strict=True)
        return [next(filter(None, stack), "") for stack in stacks]
    rows = [list(row) for row in header]
    for upper, lower in reversed(list(itertools.pairwise(rows))):
        # A merged cell holds its text in the first of its columns.
        for column in range(1, len(upper)):
            if not upper[column] and lower[column] and lower[column - 1]:
                upper[column] = upper[column - 1]
    return [" ".join(dict.fromkeys(filter(None, stack))) for stack in zip(*rows, strict=True)]
