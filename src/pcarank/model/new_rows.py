"""New rows for a model: read as the fit's were, with a question where they show otherwise."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict

import numpy as np

from pcarank.load import Dataset, Encoded, encode, interpret, open_as_recorded, period_remedies
from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source, nearest
from pcarank.messages.remedies import Remedy
from pcarank.model.storage import Contents
from pcarank.prepare.refusals import require_numbers
from pcarank.spec import CN_REGIONS, Column, Spec
from pcarank.spec.checks import as_mapping, invalid, is_number, known_option
from pcarank.spec.decisions import joined_values
from pcarank.spec.names import ColumnFinder


class ScoreOptions(TypedDict, total=False):
    """Those of `pcarank.read`, and a factor for each column that is in other units."""

    id: Column | None
    time: Column | None
    sheet: str | int | Sequence[str | int] | None
    header_row: int | Sequence[int] | None
    transpose: bool | None
    encoding: str | None
    delimiter: str | None
    decimal: Literal[".", ","] | None
    shape: Literal["table", "long", "periods-across", "units-across"] | None
    series: Column | None
    values: Column | None
    where: Mapping[Any, Any] | None
    keep_totals: bool
    drop_rows: Sequence[Hashable] | None
    keep_rows: Sequence[Hashable] | None
    missing_codes: Sequence[float] | Mapping[Any, Sequence[float]] | None
    rescale: Mapping[Any, float]


SCORING = tuple(ScoreOptions.__annotations__)
_SAMPLED_ROWS = 5000
_SUSPECT_RATIO = 8
"""Percentages this many times larger or smaller than the fit's may be on another scale."""


def load_new_rows(
    contents: Contents, data: Any, options: Mapping[str, Any], client: Any
) -> Encoded:
    for option in options:
        known_option(option, SCORING)
    given = Spec.of(**{key: value for key, value in options.items() if key != "rescale"})
    fitted, expected, names = contents.settings, contents.expected, contents.sources
    spec = Spec(
        id=fitted.id if given.id is None else given.id,
        time=fitted.time if given.time is None else given.time,
        columns=names,
        per=fitted.per,
        directions=dict.fromkeys(names, "+"),
        reading=given.reading,
    )
    opened = open_as_recorded(data, spec, contents.reading, expected, client)
    with error_source(opened.origin.name):
        finder = ColumnFinder(opened.table.names)
        # The fit's labels are used where the new rows have them.
        absent = [
            key
            for key in ("id", "time")
            if key not in options and finder.get(getattr(spec, key)) is None
        ]
        unset: dict[str, Any] = dict.fromkeys(absent)
        carry = tuple(name for name in fitted.carry if finder.has_any([name]))
        has_groups = fitted.group == CN_REGIONS or finder.has_any([fitted.group])
        group = fitted.group if has_groups and fitted.missing == "group-mean" else None
        spec = replace(spec, **unset, carry=carry, missing=fitted.missing, group=group)
        if any(finder.get(name) is None for name in contents.measured):
            interpret(opened, Spec(reading=replace(spec.reading, keep_totals=True))).ask()
            column_positions(contents.measured, opened.table.names)
        dataset = interpret(opened, spec, expected)
        dataset.ask()
        # A column without a value is still the model's.
        roles = replace(
            dataset.roles,
            indicators=np.array(finder.find_all(names, "columns")),
            denominators={
                finder.find(c, "per"): finder.find(of, "per") for c, of in spec.per.items()
            },
        )
        if (
            "time" in absent
            and fitted.time is not None
            and (remedies := period_remedies(dataset.table, roles))
        ):
            raise DataError("errors.period_column_missing", *remedies, column=fitted.time)
        roles = replace(roles, time=roles.time if roles.is_named else None, period_candidates=())
        if roles.time is None and spec.missing == "interpolate":
            spec = replace(spec, missing="skip")
        dataset = replace(dataset, spec=spec, roles=roles)
        factors = _factors(options.get("rescale") or {}, finder)
        encoded = encode(dataset.rescaled(factors), contents.levels)
        require_numbers(encoded.dataset.table, encoded.dataset.roles)
        _check_percentages(contents, dataset, factors)
    return encoded


def column_positions(indicators: Sequence[Column], names: Sequence[Column]) -> list[int]:
    finder = ColumnFinder(names)
    found = [finder.get(name) for name in indicators]
    if missing := [name for name, at in zip(indicators, found, strict=True) if at is None]:
        near = nearest(missing[0], [name for at, name in enumerate(names) if at not in found])
        hint = "" if near is None else Text("common.similar_column", nearest=near)
        raise DataError("errors.model_columns_missing", columns=missing, hint=hint)
    return [at for at in found if at is not None]


def _factors(rescale: object, finder: ColumnFinder) -> dict[int, float]:
    factors = as_mapping("rescale", rescale)
    if not all(is_number(factor) and factor > 0 for factor in factors.values()):
        raise invalid("rescale", rescale, "factors")
    return {finder.find(name, "rescale"): float(factor) for name, factor in factors.items()}


def _check_percentages(contents: Contents, dataset: Dataset, settled: Mapping[int, float]) -> None:
    """A sheet holds 12% as 0.12, and its export as text that is read as 12."""
    table, finder = dataset.table, ColumnFinder(dataset.table.names)
    now, then = (
        set(joined_values(of, "percents")) for of in (dataset.of_reading, contents.reading)
    )
    factors: dict[Column, float] = {}
    example: dict[str, object] = {}
    for column, fitted in zip(
        contents.measured, contents.sizes if now or then else (), strict=False
    ):
        name = table.names[position := finder.find(column, "columns")]
        if position in settled or not fitted or (name in now) == (column in then):
            continue
        values = np.abs(table.head(np.array([position]), _SAMPLED_ROWS))
        size = np.fmax.reduce(values, None, initial=0)
        larger, smaller = (size, fitted) if name in now else (fitted, size)
        if larger > _SUSPECT_RATIO * smaller > 0:
            factors[name] = 0.01 if name in now else 100
            example = example or {"column": name, "size": size, "fitted": fitted}
    if factors:
        convert = Remedy("remedies.rescale", {"rescale": factors})
        keep = Remedy("remedies.same_scale", {"rescale": dict.fromkeys(factors, 1)})
        raise DataError("errors.percent_scale", convert, keep, **example)
