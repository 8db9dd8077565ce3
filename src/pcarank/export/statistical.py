"""A ranking as a Stata or SPSS file, to be merged back into the data."""

import re
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from pcarank.export.rankings import with_labels_first
from pcarank.load import Variable
from pcarank.support.writing import LARGEST_EXACT_INTEGER, label_text

_RESERVED_IN_SPSS = re.compile("all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE)
_LONGEST_NAME, _MOST_NAME_BYTES, _LONGEST_LABEL = 29, 60, 80


def write_statistical(
    ranking: pd.DataFrame, file: BinaryIO, file_format: str, variables: Mapping[Any, Variable]
) -> None:
    frame = with_labels_first(ranking)
    columns, labels, value_labels = {}, {}, {}
    for name, (header, cells) in zip(_valid_names(frame.columns), frame.items(), strict=True):
        variable = variables.get(header, Variable())
        columns[name], codes = _as_stored(cells, variable)
        if label := variable.label or (str(header) if str(header) != name else ""):
            labels[name] = label[:_LONGEST_LABEL]
        if codes:
            value_labels[name] = codes
    frame = pd.DataFrame(columns)
    if file_format == "dta":
        with warnings.catch_warnings():
            # It puts _ before a word that Stata reserves.
            warnings.simplefilter("ignore", pd.errors.InvalidColumnName)
            frame.to_stata(
                file,
                version=118,
                write_index=False,
                variable_labels=labels,
                value_labels=value_labels,
            )
        return
    import pyreadstat

    # It writes only to a path.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ranking.sav"
        pyreadstat.write_sav(frame, path, column_labels=labels, variable_value_labels=value_labels)
        file.write(path.read_bytes())


def _as_stored(
    cells: "pd.Series[Any]", variable: Variable
) -> "tuple[pd.Series[Any], dict[Any, str]]":
    """Keys are as the data had them, padded or coded, since a merge compares them exactly."""
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.name == "grade":
        codes = cells.cat.codes.where(cells.notna()) + 1
        return codes.astype(float), dict(enumerate(map(str, cells.cat.categories), 1))
    labels = {
        k: v for k, v in variable.value_labels.items() if not isinstance(k, str) and k % 1 == 0
    }
    if variable.text is not None:
        stored = {text.strip(): text for text in variable.text.dropna()}
        return pd.Series(
            [stored.get(text, text) for text in map(label_text, cells)], dtype=object
        ), {}
    if labels and cells.dtype.kind not in "iuf":
        return cells.map({label.strip(): code for code, label in labels.items()}).astype(
            float
        ), labels
    is_exact = cells.dtype.kind != "i" or not cells.abs().gt(LARGEST_EXACT_INTEGER).any()
    if cells.dtype.kind in "ifb" and is_exact:
        return cells.astype(float), labels
    if cells.dtype.kind == "M" and getattr(cells.dtype, "tz", None) is None:
        return cells, {}
    return pd.Series([label_text(cell) for cell in cells], dtype=object), {}


def _valid_names(headers: Iterable[object]) -> list[str]:
    """Letters, digits and underscores, as both programs take them. The label has the header."""
    names: list[str] = []
    for header in headers:
        name = re.sub(r"\W+", "_", str(header)).strip("_")
        if not name[:1].isalpha() or _RESERVED_IN_SPSS.fullmatch(name):
            name = f"v_{name}".rstrip("_")
        longest = 32 if name == header else _LONGEST_NAME
        stem = name = name[:longest].encode()[:_MOST_NAME_BYTES].decode(errors="ignore")
        number = 1
        while name.casefold() in map(str.casefold, names):
            number += 1
            name = f"{stem[:_LONGEST_NAME]}_{number}"
        names.append(name)
    return names
