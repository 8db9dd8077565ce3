"""The one parser of cells: text to numbers, with a mark that says what each cell held."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pcarank.support.arrays import Floats
from pcarank.support.strings import PADDING, is_text, mask, matches, raw

Marks = NDArray[np.uint8]


class Mark(IntEnum):
    """What a cell holds. Marks up to `YES_NO` have a value; from `DATE` on they are text."""

    NUMBER = 0
    FLAGGED = 1
    """With a statistics office's flags: `50.9 p`."""
    MULTIPLIED = 2
    """`1.2万`, `3亿`, `10.2k`."""
    PER_MILLE = 3
    PERCENT = 4
    YES_NO = 5
    ALMOST = 6
    """Meant as a number, but not one: `12kg`, `<0.5`, `inf`."""
    BLANK = 7
    MISSING = 8
    DATE = 9
    WORD = 10


class Parsed(NamedTuple):
    values: Floats
    marks: Marks


# fmt: off
_MISSING = frozenset({
    "na", "n/a", "n.a.", "n.a", "n/d", "nan", "<na>", "null", "none", "missing", "\\n", "?", ":",
    ".", "..", "...", "....", "......", "…", "……", "-", "--", "---", "–", "—", "——", "―", "/", "\\",
    "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!",
    "no data", "not available", "n.d.", "缺", "缺失", "空", "暂无", "暂缺", "无数据", "不详",
})
# fmt: on
_COMMON_MISSING = (
    "",
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "NaN",
    "nan",
    "NULL",
    "null",
    ".",
    "..",
    "-",
    "—",
)
"""As they are typed, so that columns with these missing values keep to the fast way."""
UNPROVEN = "?"
"""For a decimal mark that no cell has shown: a point is taken, and `1,250` is no number."""
_YES = frozenset({"yes", "y", "true", "是", "有"})
_NO = frozenset({"no", "n", "false", "否", "无"})
_SPECIAL = _MISSING | _YES | _NO | {""}
UNITS = (
    "[kmcµμnd]?(?:g|m|l|w|wh|j|pa|m2|m3|mol)(?:/\\S{1,5})?|gwh?|t|ha|lbs?|ppm|ppb|°c?|h|min|sec|bn"
    "|tons?|tonnes?|years?|days?|hours?|people|persons?|percent|points?|million|billion|thousand"
    "|usd|eur|cny|rmb|yuan|dollars?|[万亿]"
    "|[十百千万亿]*(?:元|美元|人|人次|户|个|家|件|次|吨|公斤|千克|克|米|公里|公顷|亩|平方米|平方公里"
    "|立方米|千瓦时?|天|小时|分|辆|张|台|所|座)(?:/\\S{1,5})?"
)
CURRENCY = "(?:us|hk|nt|r)?\\p{Sc}"
_PLAIN = r"^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$"
_GROUPED = r"^[-+]?(?:[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$"
_DATE = (
    r"^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d{4}年\d\d?月\d\d?日)(?:[ t]\d\d?:\d\d.*)?$"
)
_ALMOST = (
    r"^(?:[-+]?inf(?:inity)?|[-+]?∞|(?:[<>≤≥~≈约]=?|about|approx\.?|ca?\.) ?-?\d[\d.,]*\D{0,8}"
    rf"|[-+]?\d[\d.,]* ?(?:{UNITS}|\*+|%)|[-+]?\d+[.,]\d+ ?\D{{0,8}}"
    r"|[-+]?\d{1,3}(?:[., ]\d{3})+(?:[.,]\d+)?)$"
)
_FLAGS = r"(^:|\d) [bcdefnprsuz]{1,4}$|(\d{4})[bep]{1,3}$"
_MULTIPLIERS = {"千": 1e3, "万": 1e4, "百万": 1e6, "亿": 1e8, "十亿": 1e9, "万亿": 1e12}
_ABBREVIATIONS = {r"(\d)k$": "千", r"(\d)M$": "百万", r"(\.\d+)B$": "十亿"}
_COULD_BE_MORE_THAN_A_WORD = re.compile(
    r"\W*(?:(?:us|hk|nt|r|ca?)\W|约|about|approx)?\W*(?:\d|inf(?:inity)?$|$)|: "
)
_DIGITS = re.compile(r"[-\d.,]+")
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_GROUP_CELLS = 30_000
_PROBED_CELLS, _FEW_CELLS = 48, 500


def is_plainly_text(column: pa.Array) -> bool:
    """Judged on cells from all over the column, so that names cost nothing per row."""
    if not is_text(column) or not len(column) or _DIGITS.fullmatch(column[0].as_py() or ""):
        return False
    if len(column) <= _PROBED_CELLS:
        probe = column
    else:
        probe = column.take(np.arange(_PROBED_CELLS) * len(column) // _PROBED_CELLS)
    cells = list(filter(None, probe.to_pylist()))
    if cells and all(map(_is_surely_a_word, cells)):
        return True
    return len(column) > 40 * _PROBED_CELLS and all(parse_text(probe, ".").marks == Mark.WORD)


def parse_columns(columns: Sequence[pa.Array], rows: int, decimal: str) -> Parsed:
    """Columns of any type, as columns × rows."""
    values = np.empty((len(columns), rows))
    marks = np.zeros(values.shape, np.uint8)
    texts = []
    for slot, column in enumerate(columns):
        if is_text(column):
            texts.append(slot)
        else:
            _parse_typed(column, values[slot], marks[slot])
    # Short columns are parsed together, since each call to Arrow has a fixed cost.
    together = max(_GROUP_CELLS // max(rows, 1), 1)
    for start in range(0, len(texts) if rows else 0, together):
        slots = texts[start : start + together]
        parsed = parse_text(joined([columns[slot] for slot in slots]), decimal)
        values[slots] = parsed.values.reshape(-1, rows)
        marks[slots] = parsed.marks.reshape(-1, rows)
    return Parsed(values, marks)


def joined(texts: Sequence[pa.Array]) -> pa.Array:
    if len({text.type for text in texts}) > 1:
        texts = [text.cast(pa.large_string()) for text in texts]
    return texts[0] if len(texts) == 1 else pa.concat_arrays(texts)


def parse_text(text: pa.Array, decimal: str) -> Parsed:
    """Each cell's value and mark. Only cells that are not plain numbers take the slow way."""
    pointed = _with_decimal_point(text, decimal)
    marks = np.zeros(len(text), np.uint8)
    values = _cast(pointed)
    if values is None:
        values = _cast(pc.if_else(pc.is_in(text, pa.array(_COMMON_MISSING)), None, pointed))
    if values is None:
        values = _cast_where(pointed, matches(pointed, _PLAIN))
    finite = np.isfinite(values)
    if not finite.all():
        odd = np.flatnonzero(~finite)
        # Missing values and words repeat, so each distinct one is looked at once.
        distinct = text.take(odd).fill_null("").dictionary_encode()
        parsed, which = _parse_untidy(distinct.dictionary, decimal), distinct.indices.to_numpy()
        values = values.copy()
        values[odd], marks[odd] = parsed.values[which], parsed.marks[which]
    return Parsed(values, marks)


def normalised(text: pa.Array) -> pa.Array:
    """Lower case, without padding, and with ASCII for full-width signs and the Unicode minus."""
    # NFKC would turn a footnote's ¹ or ① into one more digit.
    text = pc.replace_substring_regex(text, r"\p{No}", "*")
    text = pc.utf8_trim(pc.utf8_lower(pc.utf8_normalize(text, "NFKC")), PADDING)
    return pc.replace_substring_regex(text, "[−–‐‑‒]", "-")


def _is_surely_a_word(cell: str) -> bool:
    cell = unicodedata.normalize("NFKC", cell).strip(PADDING).lower()
    return cell not in _SPECIAL and not _COULD_BE_MORE_THAN_A_WORD.match(cell)


def _parse_untidy(text: pa.Array, decimal: str) -> Parsed:
    # Compiling the patterns takes longer than looking at a header's or a small table's words.
    if len(text) <= _FEW_CELLS and all(map(_is_surely_a_word, filter(None, text.to_pylist()))):
        marks = np.where(np.diff(raw(text)[1]), Mark.WORD, Mark.BLANK)
        return Parsed(np.full(len(text), np.nan), marks.astype(np.uint8))
    # Only their case tells these from units of measure and flags.
    for letter, word in _ABBREVIATIONS.items():
        text = pc.replace_substring_regex(text, letter, rf"\1{word}")
    text = normalised(text)
    bare = _with_decimal_point(text, decimal)
    for pattern, replacement in (
        (rf"{_FLAGS}|(\d) ?(?:{'|'.join(_MULTIPLIERS)})$", r"\1\2\3"),
        (rf"^'|{CURRENCY} ?| ?\p{{Sc}}| ?[%‰]", ""),
        (r"^\( ?([\d.][^()]*?) ?\)$|^([\d.].*?) ?-$|^- (.*)$", r"-\1\2\3"),
    ):
        bare = pc.replace_substring_regex(bare, pattern, replacement)
    ungrouped = pc.replace_substring_regex(bare, "[, '’]", "")
    grouped = matches(bare, _GROUPED)
    if decimal == UNPROVEN:
        grouped = grouped & ~matches(bare, r"^[-+]?\d+,\d+$")
    bare = pc.if_else(pa.array(grouped), ungrouped, bare)
    values = _cast_where(bare, matches(bare, _PLAIN)).copy()
    yes, no = _among(text, _YES), _among(text, _NO)
    number = np.isfinite(values)
    multiplied = number & matches(text, "[千万亿]$")
    for word, factor in _MULTIPLIERS.items() if multiplied.any() else ():
        values[multiplied & matches(text, rf"[\d ]{word}$")] *= factor
    cases = {
        Mark.PERCENT: number & mask(pc.match_substring(text, "%")),
        Mark.PER_MILLE: number & mask(pc.match_substring(text, "‰")),
        Mark.MULTIPLIED: multiplied,
        Mark.FLAGGED: number & matches(text, _FLAGS),
        Mark.NUMBER: number,
        Mark.YES_NO: yes | no,
        Mark.BLANK: mask(pc.equal(text, "")),
        Mark.MISSING: _among(text, _MISSING) | _among(bare, frozenset("-:")),
        Mark.DATE: matches(text, _DATE),
        Mark.ALMOST: np.isinf(values) | matches(text, _ALMOST),
    }
    values[~number], values[yes], values[no] = np.nan, 1, 0
    marks = np.select(list(cases.values()), list(cases), Mark.WORD)
    return Parsed(values, marks.astype(np.uint8))


def _parse_typed(column: pa.Array, values: Floats, marks: Marks) -> None:
    kind = column.type
    numeric = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean, pa.types.is_decimal)
    if any(test(kind) for test in numeric):
        floats = column if kind == pa.float64() else column.cast(pa.float64(), safe=False)
        values[:] = floats.to_numpy(zero_copy_only=False)
        if not np.isfinite(values).all():
            marks[np.isnan(values)], marks[np.isinf(values)] = Mark.BLANK, Mark.ALMOST
            values[marks != Mark.NUMBER] = np.nan
        return
    dated = pa.types.is_temporal(kind) or "period" in getattr(kind, "extension_name", "")
    values[:] = np.nan
    marks[:] = np.where(mask(column.is_null()), Mark.BLANK, Mark.DATE if dated else Mark.WORD)


def _with_decimal_point(text: pa.Array, decimal: str) -> pa.Array:
    if decimal != ",":
        return text
    swapped = pa.py_buffer(raw(text)[0].tobytes().translate(_SWAP_MARKS))
    buffers = [*text.buffers()[:2], swapped]
    return pa.Array.from_buffers(text.type, len(text), buffers, offset=text.offset)


def _cast(text: pa.Array) -> Floats | None:
    try:
        # A failing cast is slow for each bad cell, so a few cells are tried first.
        text[:64].cast(pa.float64())
        return np.asarray(text.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


def _cast_where(text: pa.Array, chosen: NDArray[np.bool_]) -> Floats:
    numbers = pc.if_else(pa.array(chosen), text, None).cast(pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


def _among(text: pa.Array, words: frozenset[str]) -> NDArray[np.bool_]:
    return mask(pc.is_in(text, pa.array(list(words))))
