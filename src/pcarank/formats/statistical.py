"""SPSS, Stata and SAS files, with what they say about their variables."""

import io
import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import pandas as pd
import pyreadstat

from pcarank.formats.limits import check_width
from pcarank.formats.sources import Source
from pcarank.formats.variables import Variable
from pcarank.messages.errors import DataError

_READERS = {
    "spss": pyreadstat.read_sav,
    "stata": pyreadstat.read_dta,
    "sas": pyreadstat.read_sas7bdat,
    "xport": pyreadstat.read_xport,
}
_STATA_IN_UTF8 = rb"<stata_dta><header><release>1(?:1[89]|[2-9]\d)"
_SAYS_NOTHING = (None, "WINDOWS-1252", "ISO-8859-1", "US-ASCII")
"""Old programs declare these whatever their author's code page."""
_STATA_DATE = re.compile("%-?[td]")
_STATA_PERIOD = re.compile("%-?t([ywmqh])")
_PERIODS_BEFORE_1970 = {"q": 40, "m": 120}
_DAMAGE = (
    *(pyreadstat.ReadstatError, pyreadstat.PyreadstatError, struct.error),
    *(ValueError, OverflowError, IndexError, TypeError),
)


class Contents(NamedTuple):
    frame: pd.DataFrame
    variables: Mapping[str, Variable]


class StatisticalFile:
    def __init__(self, source: Source, kind: str) -> None:
        self._content, self._kind = source.read(0, source.size), kind

    def undeclared_text(self) -> bytes:
        """The bytes of all names, labels and text, unless the file says how they are encoded."""
        if re.match(_STATA_IN_UTF8, self._content):
            return b""
        with _reporting_damage():
            about = self._read("latin1", metadataonly=True)[1]
            if self._kind in ("spss", "sas") and self._declared_encoding() not in _SAYS_NOTHING:
                return b""
            texts = [about.file_label, *about.notes, *about.column_names, *about.column_labels]
            texts += [label for labels in about.value_labels.values() for label in labels.values()]
            if names := _text_columns(about):
                cells = self._read("latin1", usecols=names)[0]
                texts += pd.unique(cells.to_numpy().ravel()).tolist()
        return "\n".join(map(str, filter(None, texts))).encode("latin1", "ignore")

    def contents(self, encoding: str | None) -> Contents:
        with _reporting_damage():
            frame, about = (self._read_stata if self._kind == "stata" else self._read)(encoding)
        check_width(frame.shape[1])
        for name in _text_columns(about):
            frame[name] = frame[name].replace("", None)
        frame.index = pd.RangeIndex(1, len(frame) + 1)
        if frame.iloc[:, :1].isna().any(axis=None):
            frame = frame.dropna(how="all")
        weight = self._spss_weight(about) if self._kind == "spss" else None
        variables = {
            name: Variable(
                about.column_names_to_labels.get(name) or "",
                about.variable_value_labels.get(name, {}),
                is_period=bool(_STATA_PERIOD.match(about.original_variable_types[name] or "")),
                is_weight=name == weight,
                text=frame[name] if about.readstat_variable_types[name] == "string" else None,
            )
            for name in frame.columns
        }
        return Contents(frame, variables)

    def _read(self, encoding: str | None, **options: Any) -> Any:
        file = io.BytesIO(self._content)
        return _READERS[self._kind](
            file, encoding=encoding, dates_as_pandas_datetime=True, **options
        )

    def _declared_encoding(self) -> str | None:
        try:
            declared: str | None = self._read(None, metadataonly=True)[1].file_encoding
        except _DAMAGE:
            # Its own names are not in the encoding that it declares.
            return None
        return declared

    def _read_stata(self, encoding: str | None) -> tuple[pd.DataFrame, Any]:
        """pandas reads the numbers twenty times as fast, but takes no encoding for the text."""
        about = self._read(encoding, metadataonly=True)[1]
        names, formats = about.column_names, about.original_variable_types
        check_width(len(names))
        dates = [name for name in names if _STATA_DATE.match(formats[name] or "")]
        others = list({*_text_columns(about), *dates})
        # Reading every row, this also finds a file that was cut short.
        frame = self._read(encoding, usecols=others or names[:1])[0]
        if not others:
            frame = frame.iloc[:, :0]
        if len(frame) and len(others) < len(names):
            # To pandas, an old file's names are in Latin-1.
            with pd.read_stata(io.BytesIO(self._content), iterator=True) as reader:
                known = zip(reader.variable_labels(), names, strict=True)
            plain = {in_pandas: name for in_pandas, name in known if name not in frame}
            file = io.BytesIO(self._content)
            numbers = pd.read_stata(file, columns=[*plain], convert_categoricals=False)
            frame = pd.concat([frame, numbers.rename(columns=plain)], axis=1)[names]
        for name in dates:
            if (unit := _STATA_PERIOD.match(formats[name])) and unit[1] in _PERIODS_BEFORE_1970:
                frame[name] = _periods(frame[name], unit[1])
            elif unit and frame[name].dtype.kind == "f" and (frame[name] % 1 == 0).all():
                frame[name] = frame[name].astype("int64")
        return frame, about

    def _spss_weight(self, about: Any) -> str | None:
        """The header names it by its variable record, which pyreadstat does not pass on."""
        order = "<" if self._content[64] else ">"
        (record,) = struct.unpack_from(f"{order}i", self._content, 76)
        # Text takes a record for every eight bytes, so only the numeric variables are counted.
        start, numeric, width = 176, 0, -1
        for _ in range(record):
            kind, width, has_label, n_missing = struct.unpack_from(
                f"{order}4i", self._content, start
            )
            if kind != 2:
                return None
            start, numeric = start + 32, numeric + (width == 0)
            if has_label:
                (length,) = struct.unpack_from(f"{order}I", self._content, start)
                start += 4 + -(-length // 4) * 4
            start += 8 * abs(n_missing)
        names = [name for name, kind in about.readstat_variable_types.items() if kind != "string"]
        return dict(enumerate(names, 1)).get(numeric) if width == 0 else None


def _periods(counts: "pd.Series[Any]", unit: str) -> "pd.Series[Any]":
    """Stata counts quarters and months from 1960, and pandas from 1970."""
    known = counts.dropna().astype("int64") - _PERIODS_BEFORE_1970[unit]
    return pd.Series(pd.PeriodIndex.from_ordinals(known.to_numpy(), freq=unit.upper()), known.index)


def _text_columns(about: Any) -> list[str]:
    return [name for name, kind in about.readstat_variable_types.items() if kind == "string"]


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
