"""Columns of text as Arrow arrays, and the labels made of them."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pcarank.support.arrays import Bools
from pcarank.support.writing import written

_HAN = "\u3400-\u9fff"
_SPACE = "\\s\u00a0\u2000-\u200b\u202f\u3000\ufeff"
_INNER_PADDING = f"([{_HAN}])[{_SPACE}]+([{_HAN}])"
PADDING = " \t\r\n\0\u00a0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff"
_STARTS_OF_PADDING = sorted({space.encode()[0] for space in PADDING})
_MAY_START_PADDING = np.isin(np.arange(256), _STARTS_OF_PADDING)


def is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def raw(text: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.integer[Any]]]:
    """Views of an array's UTF-8 bytes, and of the offsets at which its cells start and end."""
    _, offsets, data = text.buffers()
    width: Any = np.int32 if pa.types.is_string(text.type) else np.int64
    bounds = np.frombuffer(offsets, width)[text.offset : text.offset + len(text) + 1]
    return np.frombuffer(data or b"", np.uint8), bounds


def first_bytes(text: pa.Array) -> NDArray[np.uint8]:
    """Of each cell; 0 for an empty one. They rule out most cells far sooner than a pattern does."""
    data, bounds = raw(text)
    filled = bounds[1:] > bounds[:-1]
    if text.null_count:
        filled &= mask(text.is_valid())
    return data.take(bounds[:-1], mode="clip") * filled if len(data) else filled.view(np.uint8)


def mask(answers: pa.Array) -> Bools:
    """Arrow's booleans as NumPy's, with null as false."""
    known = answers.fill_null(False) if answers.null_count else answers
    return np.asarray(known.to_numpy(zero_copy_only=False))


def matches(text: pa.Array, pattern: str) -> Bools:
    return mask(pc.match_substring_regex(text, pattern))


def is_blank(text: pa.Array) -> Bools:
    blank = _MAY_START_PADDING[first_bytes(text)]
    if blank.any():
        blank[blank] = ~mask(pc.not_equal(pc.utf8_trim(text.filter(blank), PADDING), ""))
    return blank


def from_pandas(values: Any, decimal: str = ".") -> pa.Array:
    """A pandas or NumPy array as one Arrow array. Mixed objects become text."""
    if values.dtype == object:
        if pd.api.types.infer_dtype(values) == "string":
            with contextlib.suppress(UnicodeEncodeError):
                return pa.array(values, pa.large_string(), from_pandas=True)
        return pa.array([written(value, decimal) for value in values], pa.large_string())
    if isinstance(values, pd.arrays.StringArray):
        return from_pandas(np.asarray(values, object))
    if isinstance(values.dtype, pd.IntervalDtype | pd.SparseDtype) or values.dtype.kind == "c":
        return from_pandas(np.asarray(values, object))
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = pa.array(values.codes, mask=values.codes < 0)
        return from_pandas(values.categories.array, decimal).take(codes)
    if isinstance(values, pd.arrays.NumpyExtensionArray) and values.dtype.kind in "Ofiu":
        # Numbers then pass without a copy, and NaN stays NaN.
        array = np.asarray(values)
        return from_pandas(array, decimal) if array.dtype == object else pa.array(array)
    return plain(pa.array(values, from_pandas=True))


def plain(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One array, with the compact encodings of text undone."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        return plain(column.dictionary).take(column.indices)
    return column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column


def tidy_name(name: str) -> str:
    """A header on one line, without padding."""
    if name.isalnum():
        return name
    name = re.sub(f"[{_SPACE}]+", " ", name).strip(PADDING)
    return re.sub(f"(?<=[{_HAN}]) (?=[{_HAN}(（])| (?=[(（][{_HAN}])", "", name)


def as_labels(runs: "Sequence[pa.Array | pd.Index[Any]]") -> "pd.Index[Any]":
    """Consecutive runs of a column as labels: as typed, but without padding."""
    if all(isinstance(run, pd.Index) for run in runs):
        labels: pd.Index[Any] = runs[0].append(runs[1:]) if runs[1:] else runs[0].view()
        return _encodable(labels)
    arrays = [from_pandas(r.array) if isinstance(r, pd.Index) else _as_scalars(r) for r in runs]
    arrays = [_without_padding(array) if is_text(array) else array for array in arrays]
    if len({array.type for array in arrays}) > 1:
        arrays = [array.cast(pa.large_string()) for array in arrays]
    column = pa.chunked_array(arrays)
    if not is_text(column):
        values = column.to_pandas(date_as_object=False).array
    elif (integers := _canonical_integers(column)) is not None:
        values = integers.to_numpy()
    else:
        values = column.to_pandas().array
    joined: pd.Index[Any] = pd.Index(values, copy=False)
    return joined


def _encodable(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    """Labels held as Python objects may be bytes, or have lone surrogates."""
    if not isinstance(labels, pd.MultiIndex) and labels.dtype == object:
        kind = labels.inferred_type
        if kind == "bytes" or (kind == "string" and not all(map(str.isascii, labels.to_numpy()))):
            return labels.map(written)
    return labels


def _as_scalars(column: pa.Array) -> pa.Array:
    """Bytes, lists and records as text, which can be compared and written."""
    kind = getattr(column.type, "storage_type", column.type)
    if pa.types.is_nested(kind) or "binary" in str(kind):
        return pa.array([written(cell) for cell in column.to_pylist()], pa.large_string())
    return column


def _without_padding(text: pa.Array) -> pa.Array:
    data, bounds = raw(text)
    # Most columns have no padding, which their bytes show far sooner than a pattern does.
    content = data[bounds[0] : bounds[-1]].tobytes()
    if any(byte in content for byte in _STARTS_OF_PADDING):
        text = pc.utf8_trim(text, PADDING)
        bounds = raw(text)[1]
        # Neighbouring matches overlap, so one pass closes only every other gap.
        for _ in range(0 if content.isascii() else 2):
            text = pc.replace_substring_regex(text, _INNER_PADDING, r"\1\2")
    empty = bounds[1:] == bounds[:-1]
    return pc.if_else(pa.array(empty), None, text) if empty.any() else text


def _canonical_integers(text: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """pandas writes 2020 as 2020.0 in a column that has a blank."""
    if not len(text) or text.null_count:
        return None
    if not (first := re.fullmatch(r"-?\d+(\.0)?", text[0].as_py())):
        return None
    ending = r"\.0" if first[1] else ""
    if not pc.all(pc.match_substring_regex(text, rf"^(0|-?[1-9]\d{{0,17}}){ending}$")).as_py():
        return None
    return (pc.utf8_slice_codeunits(text, 0, -2) if ending else text).cast(pa.int64())


def distinct_of(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    """Without blanks. `Index.unique` would first make an object of each Arrow string."""
    return pd.Index(labels.factorize()[1])
