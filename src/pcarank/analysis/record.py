"""The record of decisions, as a table and as the study that repeats them."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pcarank.load import Dataset, Variable
from pcarank.messages import Lang
from pcarank.spec import Spec, to_toml
from pcarank.spec.decisions import Decisions, joined_values, merged_values, value_of

_MOST_COLUMNS_SPELLED_OUT = 200
_OF_THE_FILE = (
    "sheet",
    "header_row",
    "transpose",
    "encoding",
    "delimiter",
    "decimal",
    "shape",
    "series",
    "values",
)


def decisions_frame(decisions: Decisions, lang: Lang = "en") -> pd.DataFrame:
    rows = [
        (
            d.subject,
            list(d.value) if isinstance(d.value, tuple) else d.value,
            d.source,
            d.reason.text(lang),
        )
        for d in decisions
    ]
    return pd.DataFrame(rows, columns=["subject", "value", "source", "reason"])


def settled_spec(dataset: Dataset) -> Spec:
    """The options, with what was decided where they were silent."""
    spec, decisions = dataset.spec, dataset.decisions()
    reading: dict[str, Any] = {key: value_of(decisions, key) for key in _OF_THE_FILE}
    sheets = value_of(decisions, "sheets") or reading["sheet"]
    reading["sheet"] = Spec.of(sheet=sheets).reading.sheet or spec.reading.sheet
    reading["where"] = {c: tuple(of) for c, of in merged_values(decisions, "where").items()}
    reading["drop_rows"] = tuple(joined_values(decisions, "drop_rows"))
    reading["missing_codes"] = {
        c: tuple(of) for c, of in merged_values(decisions, "missing_codes").items()
    }
    columns, exclude = tuple(value_of(decisions, "columns")), spec.exclude
    names = dataset.table.names
    if spec.dimensions or (spec.columns is None and len(columns) > _MOST_COLUMNS_SPELLED_OUT):
        left_out = joined_values(decisions, "exclude")
        columns, exclude = spec.columns, tuple(dict.fromkeys(left_out))  # type: ignore[assignment]
    return replace(
        spec,
        id=value_of(decisions, "id"),
        time=value_of(decisions, "time"),
        columns=columns,
        exclude=exclude,
        labels={
            c: of
            for c, of in spec.labels.items()
            if dataset.variables.get(c, Variable()).label != of
        },
        per={names[p]: names[of] for p, of in dataset.roles.denominators.items()},
        reading=replace(spec.reading, **reading),
    )


def study_toml(dataset: Dataset, folder: Path | None, **changes: Any) -> str:
    """For a file in `folder`, or beside the data."""
    settled, given = replace(settled_spec(dataset), **changes), dataset.spec.options()
    inferred = [
        key for key in settled.options() if key in vars(settled.reading) and key not in given
    ]
    return to_toml(settled, _data_paths(dataset, folder), inferred)


def _data_paths(dataset: Dataset, folder: Path | None) -> str | list[str] | None:
    """Files that were joined are listed, since another in their folder would change the table."""
    origin = dataset.origin
    is_stack = value_of(dataset.of_reading, "joined") is None
    if origin.location is not None and (is_stack or len(origin.paths) == 1):
        # Beside a pattern is in the last of its folders that really is one.
        home = next(
            parent for parent in origin.location.parents or [origin.location] if parent.is_dir()
        )
        return _relative(origin.location, folder or home)
    if not origin.paths:
        return list(origin.files) if len(origin.files) > 1 else origin.name
    home = Path(os.path.commonpath([path.parent for path in origin.paths]))
    return [
        _relative(path, folder or (home if origin.location is None else home.parent))
        for path in origin.paths
    ]


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return path.as_posix()
