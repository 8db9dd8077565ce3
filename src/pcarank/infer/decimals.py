"""Choosing one decimal mark for a whole table."""

import pyarrow as pa
import pyarrow.compute as pc

from pcarank.infer.sample import Sample
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy
from pcarank.spec.decisions import Decision, Decisions
from pcarank.support.strings import matches, raw
from pcarank.table.cells import CURRENCY, normalised

SAMPLED_ROWS = 5_000
_EITHER = r"^[1-9]\d{0,2}[.,]\d{3}$"
_ONLY_WITH = {
    ".": r"^(?:(?:\d*|\d{1,3}(?:[, '’]\d{2,3})+)\.\d+(?:e[-+]?\d+)?|\d{1,3}(?:,\d{3}){2,})$",
    ",": r"^(?:(?:\d*|\d{1,3}(?:[. '’]\d{3})+),\d+(?:e[-+]?\d+)?|\d{1,3}(?:\.\d{3}){2,})$",
}


def infer_decimal(
    cells: pa.Array, delimiter: str | None = None, expected: str | None = None
) -> Decision:
    """The mark that most of `cells` prove. `1,234` and `1.234` prove neither."""
    if delimiter == "," and not matches(cells, "[,，]").any():
        return Decision("decimal", ".", Text("reasons.no_commas"))
    marked = normalised(telling_cells(cells))
    digits = pc.replace_substring_regex(marked, rf"^(?:[-+( ]|{CURRENCY})+|[-) %‰\p{{Sc}}]+$", "")
    either = matches(digits, _EITHER)
    points, commas = ((matches(digits, _ONLY_WITH[mark]) & ~either).sum() for mark in ".,")
    doubtful = digits.filter(pa.array(either)).to_pylist()
    mark, proofs = (",", commas) if commas > points else (".", points)
    grouped = [cell for cell in doubtful if mark not in cell]
    # One mistyped cell must not multiply all the others by 1,000.
    is_outweighed = proofs < 3 and len(grouped) > 3 * proofs and (mark == "," or delimiter == ";")
    if not doubtful or (proofs and not is_outweighed):
        return Decision("decimal", mark, Text(f"reasons.{'decimal' if proofs else 'no_commas'}"))
    if expected is not None:
        return Decision("decimal", expected, Text("reasons.as_fitted"))
    example = grouped[0] if proofs else next((c for c in doubtful if "," in c), doubtful[0])
    as_fraction, as_thousands = (_remedy(example, m) for m in (",." if "," in example else ".,"))
    # Where commas may well be decimal marks, a guess would be wrong by a factor of 1,000.
    if proofs or delimiter == ";" or ("," in example and delimiter not in (",", None)):
        raise DataError("reading.ambiguous_decimal", as_fraction, as_thousands, example=example)
    if "." in example and delimiter in (",", None):
        return Decision("decimal", ".", Text("reasons.no_commas"))
    other, value = _remedy(example, ","), example.replace(",", "")
    return Decision(
        "decimal", ".", Note("reading.decimal_assumed", other, example=example, value=value)
    )


def telling_cells(cells: pa.Array) -> pa.Array:
    """Those with a point or a comma before a digit. Most columns of names have neither."""
    data, bounds = raw(cells)
    content = data[bounds[0] : bounds[-1]].tobytes()
    if not any(mark.encode() in content for mark in ".,．，"):
        return cells[:0]
    return cells.filter(pa.array(matches(cells, r"[.,．，][\d０-９]")))


def doubt_about_points(sample: Sample, decisions: Decisions) -> list[DataError]:
    """Points were taken as decimal marks, but a column such as 950, 1.204, 1.310 says otherwise."""
    notes = (d.reason for d in decisions if d.subject == "decimal" and isinstance(d.reason, Note))
    for example in (str(note.params["example"]) for note in notes):
        numbers = sample.numbers
        is_large = (numbers >= 100) & (numbers % 1 == 0)
        is_small = (numbers < 100) & (numbers % 1 > 0)
        if "." in example and (is_large.any(axis=0) & is_small.any(axis=0)).any():
            remedies = _remedy(example, ","), _remedy(example, ".")
            return [DataError("reading.ambiguous_decimal", *remedies, example=example)]
    return []


def _remedy(example: str, mark: str) -> Remedy:
    value = example.replace(mark, "_").replace(",", "").replace(".", "").replace("_", ".")
    return Remedy("remedies.read_as", {"decimal": mark}, example=example, value=value)
