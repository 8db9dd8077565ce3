"""Telling rows of data from what stands among and below them."""

import numpy as np

from pcarank.infer.layout import REMARK, Layout, is_progression
from pcarank.infer.periods import are_years
from pcarank.infer.words import words
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut, Note
from pcarank.spec.decisions import Decision
from pcarank.support.arrays import Bools, Floats, Ints
from pcarank.support.strings import matches, tidy_name
from pcarank.support.writing import quoted, written
from pcarank.table.cells import Mark, Marks
from pcarank.table.chunks import Body, Ragged, RawChunk

_PROSE = r"\p{Han}{16}|.{60}"
_CONTINUED = "(?i)" + "|".join(words("layout.continued"))


def find_body(
    layout: Layout, row_word: str, cells: RawChunk, marks: Marks, values: dict[int, Floats]
) -> Body:
    return _Rows(cells, marks, values, layout, row_word).body()


def filled_rows(cells: RawChunk, marks: Marks, values: dict[int, Floats]) -> Body:
    """For a format that holds nothing but data."""
    kept = marks[0] != Mark.BLANK
    kept[~kept] = (marks[:, ~kept] != Mark.BLANK).any(axis=0)
    return Body(kept | (cells.index is not None), False, [])


class _Rows:
    def __init__(
        self,
        cells: RawChunk,
        marks: Marks,
        values: dict[int, Floats],
        layout: Layout,
        row_word: str,
    ) -> None:
        self.cells, self.marks, self.values = cells, marks, values
        self.layout, self.row_word = layout, row_word
        # Most columns hold nothing but numbers, and count the same in every row.
        is_mixed = np.asarray(marks.any(axis=1))
        mixed, plain = marks[is_mixed], len(marks) - int(is_mixed.sum())
        self.filled = plain + _count(mixed != Mark.BLANK)
        self.numbers = plain + _count(mixed <= Mark.ALMOST)
        self.missing = _count(mixed == Mark.MISSING)
        self.words = _count(marks[layout.numeric[is_mixed[layout.numeric]]] >= Mark.DATE)
        self.width = max((c + 1 for c, name in enumerate(layout.names) if name), default=len(marks))
        fields = len(marks) if cells.ragged is None else cells.ragged.fields
        self.fields = np.broadcast_to(fields, self.filled.shape)
        self.uneven = (self.fields < self.width) | (self.fields > len(marks))
        self.remarks = self._remarks()
        self.after_break = np.r_[False, ((self.numbers == 0) | self.remarks)[:-1]]

    def body(self) -> Body:
        kept = self.filled > self.missing
        repeats = self._repeated_headers()
        end = self._next_table(repeats)
        ended = end < len(kept)
        repeats[end:] = kept[end:] = False
        asides = kept & ~repeats & self._asides()
        if ended:
            asides[end - 1] |= self.filled[end - 1] == 1
        if ended or self.cells.is_last:
            footer = self._footer(kept & ~repeats & ~asides, end)
            asides[footer:] |= (kept & ~repeats)[footer:]
        kept &= ~(asides | repeats)
        notes = []
        if self.cells.ragged is not None:
            notes += self._check_fields(self.cells.ragged, kept, end)
        if repeats.any():
            notes.append(Note("reading.repeated_header", where=self._where(repeats.argmax())))
        if asides.any():
            kind = LeftOut if self.numbers[asides & ~self.remarks].any() else Note
            notes.append(kind("reading.remarks", **self._quoted(asides.argmax())))
        if ended:
            notes.append(LeftOut("reading.second_table", **self._quoted(end)))
        return Body(kept, ended, [Decision(n.code, str(n.params["where"]), n) for n in notes])

    def _remarks(self) -> Bools:
        """Rows with few numbers, whose first cell reads like a footnote."""
        few = (self.numbers < min(len(self.layout.numeric), 3)) & (self.missing == 0)
        prose = self._first_cell_matches(few & (self.filled == 1), _PROSE)
        remarks: Bools = prose | self._first_cell_matches(few & (self.filled > 0), REMARK)
        return remarks

    def _first_cell_matches(self, among: Bools, pattern: str) -> Bools:
        found = np.zeros(len(among), bool)
        rows = np.flatnonzero(among)
        leading = (self.marks[:, rows] != Mark.BLANK).argmax(axis=0)
        for column in set(leading.tolist()):
            own = rows[(leading == column) & (self.marks[column, rows] == Mark.WORD)]
            if len(own):
                found[own] = matches(self.cells.columns[column].take(own), pattern)
        return found

    def _asides(self) -> Bools:
        """Headings of sections and remarks, wherever they stand."""
        lone = (self.filled == 1) & ((self.words == 1) | ((self.fields == 1) & self.uneven))
        asides: Bools = (self.numbers == 0) & (lone | self.remarks)
        return asides

    def _repeated_headers(self) -> Bools:
        repeats = np.zeros(len(self.filled), bool)
        for header in self.layout.header:
            named = [column for column, name in enumerate(header) if name]
            # A header of words has few numbers; one of years is sought by its last cell.
            suspects = self.words > self.numbers
            if named and header[named[-1]].isdecimal() and named[-1] in self.values:
                suspects |= self.values[named[-1]] == float(header[named[-1]])
            for row in np.flatnonzero(suspects).tolist():
                repeats[row] |= self._text(row) == header
        return repeats

    def _next_table(self, repeats: Bools) -> int:
        """The row of the next table's header; past the last row if there is none."""
        numeric = self.layout.numeric
        suspects = repeats | ((self.words > self.numbers) & (self.filled > 1) & ~self.remarks)
        for column in numeric[:3].tolist():
            if column in self.values:
                suspects |= (self.values[column] >= 1900) & (self.values[column] <= 2100)
        for row in np.flatnonzero(suspects & self.after_break).tolist():
            if not self.numbers[:row].any() or repeats[row - 1]:
                continue
            if not repeats[row]:
                if self._is_header(row):
                    return int(row)
            elif not self._is_continued(row):
                return int(row)
        return len(self.filled)

    def _is_header(self, row: int) -> bool:
        if self.cells.is_last and not np.any(self.filled[row + 1 :] > 1):
            return False
        if self.words[row] > self.numbers[row]:
            blank = self.marks[:, row : row + 2] == Mark.BLANK
            if self.words[row] == 1 and np.any(blank[:, 0] & ~blank[:, -1]):
                return False
            # Below a row of missing values, a row of bad cells is still data.
            above_is_blank = self.filled[row - 1] == 0
            cells = [cell for cell in self._text(row) if cell]
            titled = self.filled[row - 1] == 1 and (
                self.words[row] > 1 or self.after_break[row - 1]
            )
            return bool(above_is_blank or titled) and len(set(cells)) == len(cells)
        numbers = np.array([values[row] for values in self.values.values()])
        numbers = numbers[~np.isnan(numbers)]
        return are_years(numbers) and is_progression(numbers) and abs(np.diff(numbers)[0]) <= 10

    def _is_continued(self, row: int) -> bool:
        """Whether the header is repeated at a page break."""
        between = np.zeros(len(self.filled), bool)
        between[np.flatnonzero(self.numbers[:row])[-1] + 1 : row] = True
        return bool(self._first_cell_matches(between, _CONTINUED).any())

    def _footer(self, data: Bools, end: int) -> int:
        """The first row of what follows the data. Rows with missing values may end the data."""
        least = min(len(self.layout.numeric), 2)
        solid = np.flatnonzero(data & ~self.remarks & (self.numbers >= least))
        for row in range(solid[-1] + 1 if len(solid) else 0, end):
            sparse = 2 * self.numbers[row] < len(self.layout.numeric)
            is_apart = row > 0 and not data[row - 1] and sparse and not self.missing[row]
            if is_apart or self.remarks[row] or (self.uneven[row] and not self.numbers[row]):
                return row
        return end

    def _check_fields(self, ragged: Ragged, kept: Bools, end: int) -> list[Note]:
        lines = self.cells.lines
        if ragged.open_quote is not None and ragged.open_quote < end:
            raise DataError("reading.open_quote", line=int(lines[ragged.open_quote]))
        uneven = kept & self.uneven
        refused = uneven if ragged.strict else uneven & (self.fields > len(self.marks))
        cut_short = ragged.unfinished and uneven[-1] and uneven.sum() == 1
        if refused.any() or cut_short:
            row = int(refused.argmax() if refused.any() else -1)
            key = "reading.uneven_line" if refused.any() else "reading.cut_short"
            found = int(self.fields[row])
            raise DataError(key, line=int(lines[row]), found=found, expected=self.width)
        if uneven.any():
            return [Note("reading.short_lines", where=self._where(uneven.argmax()))]
        return []

    def _text(self, row: int) -> list[str]:
        return [tidy_name(written(column[row].as_py())) for column in self.cells.columns]

    def _where(self, row: int | np.intp) -> Text:
        return Text(self.row_word, row=int(self.cells.lines[row]))

    def _quoted(self, row: int | np.intp) -> dict[str, object]:
        return {"where": self._where(row), "text": quoted(" ".join(self._text(int(row))))}


def _count(cells: Bools) -> Ints:
    """For each row of columns × rows. Narrow sums are several times as fast."""
    narrow = np.uint8 if len(cells) < 256 else np.intp
    return np.asarray(cells.view(np.uint8).sum(axis=0, dtype=narrow), np.intp)
