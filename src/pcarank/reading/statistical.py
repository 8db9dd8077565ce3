"""SPSS and Stata files."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd
import pyreadstat

from pcarank.messages.errors import DataError
from pcarank.reading.dialect import choose_encoding, encoding_notes
from pcarank.reading.frames import FrameTable
from pcarank.reading.limits import check_width
from pcarank.reading.sources import Source
from pcarank.reading.table import Origin, Table
from pcarank.spec import ReadOptions

_LONGEST_SCALE = 11
"""Labelled codes with more values than a scale from 0 to 10 has are names."""
_STATA_IN_UTF8 = rb"<stata_dta><header><release>1(?:1[89]|[2-9]\d)"
_STATA_DATE = re.compile("%-?[td]")
_DAMAGE = (
    *(pyreadstat.ReadstatError, pyreadstat.PyreadstatError, struct.error),
    *(ValueError, OverflowError, IndexError),
)


def open_statistical(source: Source, origin: Origin, options: ReadOptions) -> Table:
    content, encoding = source.read(0, source.size), options.encoding
    with _reporting_damage():
        if origin.format == "spss":
            frame, about = _read(pyreadstat.read_sav, content, encoding)
            check_width(frame.shape[1])
        else:
            encoding = encoding or _stata_encoding(content)
            frame, about = _read_stata(content, encoding)
    for name, labels in about.variable_value_labels.items():
        if name in frame and _are_names(frame[name], labels):
            frame[name] = frame[name].map(labels)
    for name in _text_columns(about):
        frame[name] = frame[name].replace("", None)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    if frame.iloc[:, :1].isna().any(axis=None):
        frame = frame.dropna(how="all")
    if frame.empty:
        raise DataError("reading.no_rows")
    notes = encoding_notes(encoding, options.encoding) if encoding else ()
    return FrameTable(frame, options, replace(origin, encoding=encoding), notes)


def _read(read: Any, content: bytes, encoding: str | None, **options: Any) -> Any:
    return read(io.BytesIO(content), encoding=encoding, dates_as_pandas_datetime=True, **options)


def _read_stata(content: bytes, encoding: str | None) -> tuple[pd.DataFrame, Any]:
    """pandas reads the numbers twenty times as fast, but takes no encoding for the text."""
    about = _read(pyreadstat.read_dta, content, encoding, metadataonly=True)[1]
    names = about.column_names
    check_width(len(names))
    formats = about.original_variable_types
    dates = [name for name in names if _STATA_DATE.match(formats[name] or "")]
    others = list({*_text_columns(about), *dates})
    # Reading every row, this also finds a file that was cut short.
    frame = _read(pyreadstat.read_dta, content, encoding, usecols=others or names[:1])[0]
    if not others:
        frame = frame.iloc[:, :0]
    if len(frame) and len(others) < len(names):
        # To pandas, an old file's names are in Latin-1.
        with pd.read_stata(io.BytesIO(content), iterator=True) as reader:
            known = zip(reader.variable_labels(), names, strict=True)
        plain = {in_pandas: name for in_pandas, name in known if name not in frame}
        numbers = pd.read_stata(io.BytesIO(content), columns=[*plain], convert_categoricals=False)
        frame = pd.concat([frame, numbers.rename(columns=plain)], axis=1)[names]
    return frame, about


def _stata_encoding(content: bytes) -> str | None:
    """Up to Stata 13, a file is in its author's code page and does not say which."""
    if re.match(_STATA_IN_UTF8, content):
        return None
    about = _read(pyreadstat.read_dta, content, "latin1", metadataonly=True)[1]
    texts = [about.file_label, *about.notes, *about.column_names, *about.column_labels]
    texts += [label for labels in about.value_labels.values() for label in labels.values()]
    if names := _text_columns(about):
        cells = _read(pyreadstat.read_dta, content, "latin1", usecols=names)[0]
        texts += pd.unique(cells.to_numpy().ravel()).tolist()
    sample = "\n".join(map(str, filter(None, texts))).encode("latin1")
    return choose_encoding(Source("", len(sample), sample), None)


def _text_columns(about: Any) -> list[str]:
    return [name for name, kind in about.readstat_variable_types.items() if kind == "string"]


def _are_names(codes: "pd.Series[float]", labels: dict[float, str]) -> bool:
    used = set(codes.dropna().unique())
    return used <= set(labels) and (len(used) > _LONGEST_SCALE or len(used) == len(codes))


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except _DAMAGE as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character" in str(error):
            raise DataError("reading.no_encoding") from error
        raise DataError("reading.damaged", reason=error) from error
