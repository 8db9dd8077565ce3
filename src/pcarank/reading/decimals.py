"""Choosing one decimal mark for a whole table."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.reading.cells import CURRENCY, joined, normalised
from pcarank.support.strings import is_text, matches

SAMPLED_ROWS = 5_000
_EITHER = r"^[1-9]\d{0,2}[.,]\d{3}$"
_ONLY_WITH = {
    ".": r"^(?:(?:\d*|\d{1,3}(?:[, '’]\d{2,3})+)\.\d+(?:e[-+]?\d+)?|\d{1,3}(?:,\d{3}){2,})$",
    ",": r"^(?:(?:\d*|\d{1,3}(?:[. '’]\d{3})+),\d+(?:e[-+]?\d+)?|\d{1,3}(?:\.\d{3}){2,})$",
}


def choose_decimal(
    cells: pa.Array, asked: str | None, delimiter: str | None = None
) -> tuple[str, tuple[Note, ...]]:
    """The mark that most of `cells` prove. `1,234` and `1.234` prove neither."""
    if asked is not None:
        return asked, ()
    if delimiter == "," and not matches(cells, "[,，]").any():
        return ".", ()
    marked = normalised(cells.filter(pa.array(matches(cells, r"[.,．，][\d０-９]"))))
    digits = pc.replace_substring_regex(marked, rf"^(?:[-+( ]|{CURRENCY})+|[-) %‰\p{{Sc}}]+$", "")
    either = matches(digits, _EITHER)
    points, commas = ((matches(digits, _ONLY_WITH[mark]) & ~either).sum() for mark in ".,")
    doubtful = digits.filter(pa.array(either)).to_pylist()
    if points or commas or not doubtful:
        mark, proofs = (",", commas) if commas > points else (".", points)
        grouped = [cell for cell in doubtful if mark not in cell]
        # One mistyped cell must not multiply all the others by 1,000.
        if proofs < 3 and len(grouped) > 3 * proofs and (mark == "," or delimiter == ";"):
            raise DataError("reading.ambiguous_decimal", example=grouped[0])
        return mark, ()
    example = next((cell for cell in doubtful if "," in cell), doubtful[0])
    # Where commas may well be decimal marks, a guess would be wrong by a factor of 1,000.
    if delimiter == ";" or ("," in example and delimiter not in (",", None)):
        raise DataError("reading.ambiguous_decimal", example=example)
    if "." in example and delimiter in (",", None):
        return ".", ()
    value = example.replace(",", "")
    return ".", (Note("reading.decimal_assumed", example=example, value=value),)


def decimal_of_columns(
    columns: Iterable[pa.Array], asked: str | None
) -> tuple[str, tuple[Note, ...]]:
    """The decimal mark of a typed table, some of whose columns may hold numbers as text."""
    texts = [column[:SAMPLED_ROWS] for column in columns if is_text(column)]
    return choose_decimal(joined(texts), asked) if texts else (asked or ".", ())
