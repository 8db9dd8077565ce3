"""What reports and figures call the indicators and dimensions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from pcarank.messages.notes import Note
from pcarank.prepare.study import Study
from pcarank.spec import RANKING_COLUMNS, Column
from pcarank.spec.hierarchy import branches
from pcarank.spec.names import folded
from pcarank.support.writing import name_index


def described(study: Study, texts: Mapping[Column, Any]) -> list[Any]:
    """For each indicator, its entry in an option such as `units`."""
    by_name = {folded(name): text for name, text in texts.items()}
    return [texts.get(name, by_name.get(folded(name))) for name in study.values.names.tolist()]


def indicator_index(study: Study, is_labelled: bool) -> "pd.Index[Any]":
    if not is_labelled:
        return study.names
    labels = _distinct(study.values.names.tolist(), described(study, study.spec.labels))
    return name_index(labels, "indicator")


def source_labels(study: Study, is_labelled: bool) -> dict[Column, Any]:
    """For the columns that the indicators come from."""
    sources = list(dict.fromkeys(study.values.steps.columns.sources))
    labels = {folded(name): label for name, label in study.spec.labels.items() if is_labelled}
    return dict(
        zip(sources, _distinct(sources, [labels.get(folded(s)) for s in sources]), strict=True)
    )


def with_labels(note: Note, labels: Mapping[Column, Any]) -> Note:
    """For a note on some `columns`."""
    params = dict(note.params)
    if isinstance(columns := params.get("columns"), list):
        params["columns"] = [labels.get(column, column) for column in columns]
    return type(note)(note.key, *note.remedies, **params)


def dimension_labels(study: Study) -> dict[str, str]:
    names = [branch.name for branch in branches(study.spec.dimensions)]
    # An indicator of the same name has the better claim to the label.
    own = {n: label for n, label in study.spec.labels.items() if n not in study.table.names}
    labels = [None if own.get(name) in RANKING_COLUMNS else own.get(name) for name in names]
    return dict(zip(names, _distinct(names, labels), strict=True))


def _distinct(names: Sequence[Any], labels: Sequence[str | None]) -> list[Any]:
    """Where two would be called the same, each has its name as well."""
    pairs = list(zip(names, labels, strict=True))
    counts = Counter(label or name for name, label in pairs)
    return [
        f"{label} ({name})" if label and counts[label] > 1 else label or name
        for name, label in pairs
    ]
