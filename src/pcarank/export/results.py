"""All results as one JSON document."""

from itertools import repeat
from typing import Any, BinaryIO

import numpy as np
import orjson
import pandas as pd

from pcarank.analysis import Analysis, ComponentTables
from pcarank.export.rankings import with_labels_first
from pcarank.messages import Lang
from pcarank.messages.notes import Note
from pcarank.robustness import Robustness
from pcarank.version import __version__

LARGEST_TABLE = 2_000_000
"""Cells. A larger table, other than the ranking, is named under "omitted" instead."""
_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATETIME
_COMPONENT_TABLES = (
    "variance",
    "retention",
    "eigenvectors",
    "loadings",
    "rotated_loadings",
    "score_coefficients",
    "communalities",
)
_ROBUSTNESS_TABLES = (
    "overall",
    "sensitivity",
    "ranks",
    "weights",
    "methods",
    "spearman",
    "leave_one_out",
    "influential_rows",
)


def write_json(
    analysis: Analysis, file: BinaryIO, lang: Lang, robustness: Robustness | None
) -> None:
    n, m, p = analysis.n_rows, len(analysis.weights), analysis.n_components
    cells = {"correlation": m * m, "component_scores": n * p, "factor_scores": n * p}
    cells["contributions"] = n * m
    if len(analysis.changed.columns):
        cells |= {"prepared": n * m, "changed": m}
    names = ["ranking", "weights", "coefficients", "indicators", "descriptives", "filled"]
    names += [name for name, count in cells.items() if count <= LARGEST_TABLE]
    if analysis.time is not None:
        names += ["rank_changes"]
    if analysis.spec.categorical or analysis.spec.ordinal:
        names += ["levels"]
    if analysis.grade_cuts:
        names += ["grade_shares", "grade_profile"]
    if analysis.spec.group is not None:
        names += ["groups", "groups_total"]
    if analysis.spec.clusters:
        names += ["clusters"]
    if analysis.spec.dimensions:
        names += ["hierarchy", "dimension_weights", "weights_by_dimension"]
    document = {
        "written_by": f"pcarank {__version__}",
        "options": {key: _any_size(value) for key, value in analysis.spec.options().items()},
        "notes": _notes(analysis.notes, lang),
        **{name: _plain(getattr(analysis, name)) for name in names},
        **_components(analysis),
        "intercept": analysis.intercept,
        "grade_cuts": analysis.grade_cuts,
        "omitted": [name for name in cells if name not in names],
    }
    if analysis.spec.dimensions:
        across = analysis.across_dimensions
        document["stages"] = {name: _components(stage) for name, stage in analysis.stages.items()}
        document["across_dimensions"] = None if across is None else _components(across)
    if robustness is not None:
        document["robustness"] = {
            **{
                key: _any_size(getattr(robustness, key))
                for key in ("draws", "level", "seed", "top")
            },
            "varied": dict(robustness.varied),
            "verdict": robustness.verdict(lang),
            "notes": _notes(robustness.notes, lang),
            **{name: _plain(getattr(robustness, name)) for name in _ROBUSTNESS_TABLES},
        }
    for number, (key, value) in enumerate(document.items()):
        file.write(f'{"," if number else "{"}\n"{key}": '.encode())
        file.write(orjson.dumps(value, default=str, option=_OPTIONS))
    file.write(b"\n}\n")


def write_ranking_json(ranking: pd.DataFrame, file: BinaryIO) -> None:
    file.write(orjson.dumps({"ranking": _plain(ranking)}, default=str, option=_OPTIONS) + b"\n")


def _components(tables: ComponentTables) -> dict[str, Any]:
    adequacy = vars(tables.adequacy)
    return {
        "n_components": tables.n_components,
        **{name: _plain(getattr(tables, name)) for name in _COMPONENT_TABLES},
        "adequacy": {
            key: _plain(v) if isinstance(v, pd.Series) else v for key, v in adequacy.items()
        },
    }


def _notes(notes: tuple[Note, ...], lang: Lang) -> list[dict[str, str]]:
    return [{"code": note.code, "text": note.text(lang)} for note in notes]


def _plain(table: "pd.DataFrame | pd.Series[Any]") -> Any:
    """A Series as an object, and a frame as a list of records."""
    if isinstance(table, pd.Series):
        return dict(zip(map(str, table.index), table.tolist(), strict=True))
    frame = with_labels_first(table)
    names = [str(name) for name in frame.columns]
    rows = zip(*(_values(column) for _, column in frame.items()), strict=True)
    return list(map(dict, map(zip, repeat(names), rows)))


def _values(column: "pd.Series[Any]") -> list[Any]:
    """orjson writes NaN as null, but would write pandas' other missing values as words."""
    values = column.tolist()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        return values
    missing = column.isna().tolist()
    return [
        None if is_na else _any_size(value) for value, is_na in zip(values, missing, strict=True)
    ]


def _any_size(value: object) -> object:
    """orjson refuses integers beyond 64 bits, such as some seeds and codes."""
    return orjson.Fragment(str(value)) if type(value) is int else value
