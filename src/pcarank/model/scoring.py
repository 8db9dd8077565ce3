"""Scoring new rows with a fitted or loaded model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source, nearest
from pcarank.messages.notes import LeftOut, Note, warn_of_left_out
from pcarank.model.ranking import ranking_order, ranking_table
from pcarank.model.storage import Contents, from_file, to_json
from pcarank.prepare.cells import naming_cells
from pcarank.prepare.filling import ConstantFill, interpolation
from pcarank.prepare.levels import named_levels_as_columns
from pcarank.prepare.names import ColumnFinder
from pcarank.prepare.projection import Projection
from pcarank.prepare.roles import choose_id, require_numbers
from pcarank.prepare.rows import Rows
from pcarank.reading import is_dask_frame, open_table
from pcarank.reading.table import Table
from pcarank.spec import Column, ReadOptions, Spec
from pcarank.support.arrays import Floats, Ints
from pcarank.support.atomic import PathLike, replacing
from pcarank.support.writing import numbered


class _Projected(NamedTuple):
    values: Floats
    rows: Rows
    blank: Ints
    notes: list[Note]


class Model:
    """Scores new rows on the scale of the fit that made it. Columns are matched by name.

    Get one from `Result.model` or `pcarank.load_model`. It holds no rows of the data.
    """

    def __init__(self, contents: Contents, inputs: Sequence[Path] = ()) -> None:
        self._contents, self._inputs = contents, tuple(inputs)

    @property
    def indicators(self) -> tuple[Column, ...]:
        return self._contents.parameters.names

    def score(self, data: Any, **reading: Any) -> Any:
        """A table like `Result.ranking` for the rows of `data`, ranked among themselves.

        `reading` takes the options of `pcarank.read`. `score_100` may fall outside 0 to 100.
        A Dask frame gives a lazy Dask frame, in input order and without `rank`.
        """
        if is_dask_frame(data):
            return self._lazily(data, Model._scores_in_input_order)
        ranking, notes = self.score_with_notes(data, **reading)
        warn_of_left_out(notes)
        return ranking

    def score_with_notes(self, data: Any, **reading: Any) -> tuple[pd.DataFrame, list[Note]]:
        """The table of `score`, never lazy, and the notes that `score` gives as warnings."""
        scored = self._project(self._open(data, reading), self._scorer)
        scale = self._contents.scale
        order, ranks = ranking_order(scored.values[0], scored.rows, scored.blank, scale.tolerance)
        names = list(self._contents.parameters.dimensions)
        index = scored.rows.index(order)
        return ranking_table(scored.values, names, scale, index, order, ranks), scored.notes

    def transform(self, data: Any, **reading: Any) -> Any:
        """The component scores of the rows of `data`, in input order; lazy for a Dask frame."""
        if is_dask_frame(data):
            return self._lazily(data, Model._component_scores)
        scores, notes = self._component_scores(self._open(data, reading))
        warn_of_left_out(notes)
        return scores

    def save(self, path: PathLike) -> None:
        """Write the model as JSON, which `pcarank.load_model` reads."""
        with replacing(path, self._inputs) as file:
            file.write(self.to_json().encode())

    def to_json(self) -> str:
        return to_json(self._contents)

    def __repr__(self) -> str:
        settings = self._contents.settings
        return (
            f"Model({len(self.indicators)} indicators, method={settings.method!r}, "
            f"convention={settings.convention!r})"
        )

    @cached_property
    def _scorer(self) -> Projection:
        return self._projection(self._contents.parameters.score_vectors())

    def _projection(self, vectors: Floats) -> Projection:
        values = self._contents.fill_values
        fill = None if values is None else ConstantFill(values)
        return Projection(self._contents.parameters.standardiser(fill), vectors)

    def _open(self, data: Any, reading: dict[str, Any]) -> Table:
        settings = self._contents.settings
        data = named_levels_as_columns(data, settings.id, settings.time)
        return open_table(data, Spec.reading_only(reading) if reading else ReadOptions())

    def _project(self, table: Table, projection: Projection) -> _Projected:
        settings = self._contents.settings
        with error_source(table.origin.name):
            finder = ColumnFinder(table.columns)
            positions = self._positions(table.columns, finder)
            require_numbers(table, positions)
            time = None if settings.time is None else finder.get(settings.time)
            id_column = None if settings.id is None else finder.get(settings.id)
            if id_column is None and len(table.columns) > len(positions):
                id_column = choose_id(
                    table, {*positions.tolist(), *([] if time is None else [time])}
                )
            rows = Rows(table, id_column, None)
            if time is not None and rows.are_named:
                rows = Rows(table, id_column, time)
            if settings.missing == "interpolate" and rows.panel is not None:
                if table.remote:
                    raise DataError("errors.not_on_a_cluster", option="missing=interpolate")
                projection = projection.filling(interpolation(table, positions, rows.panel))
            with naming_cells(table, positions, id_column):
                values = projection.of(table, positions)
            unscored = np.flatnonzero(np.isnan(values[0]))
            blank = rows.blank(unscored) if id_column is not None else unscored[:0]
            rows.check(blank)
            notes = list(table.notes)
            if len(unscored) > len(blank):
                skipped = np.setdiff1d(unscored, blank)
                if settings.missing == "error":
                    raise rows.gap_error(positions, int(skipped[0]))
                listed = rows.listed(skipped, len(skipped))
                notes.append(LeftOut("notes.rows_unscored", count=len(skipped), rows=listed))
        return _Projected(values, rows, blank, notes)

    def _positions(self, columns: "pd.Index[Any]", finder: ColumnFinder) -> Ints:
        found = [finder.get(name) for name in self.indicators]
        if None in found:
            missing = [name for name, at in zip(self.indicators, found, strict=True) if at is None]
            spare = [name for at, name in enumerate(columns) if at not in found]
            near = nearest(missing[0], spare)
            hint = "" if near is None else Text("common.similar_column", nearest=near)
            raise DataError("errors.model_columns_missing", columns=missing, hint=hint)
        return np.array(found, dtype=np.intp)

    def _component_scores(self, table: Table) -> tuple[pd.DataFrame, list[Note]]:
        vectors = self._contents.eigenvectors
        scored = self._project(table, self._projection(vectors))
        columns = numbered("PC", vectors.shape[1])
        return pd.DataFrame(scored.values.T, scored.rows.index(), columns), scored.notes

    def _scores_in_input_order(self, table: Table) -> tuple[pd.DataFrame, list[Note]]:
        scored = self._project(table, self._scorer)
        names, order = list(self._contents.parameters.dimensions), np.arange(table.n_rows)
        scale = self._contents.scale
        return ranking_table(
            scored.values, names, scale, scored.rows.index(), order, None
        ), scored.notes

    def _lazily(self, frame: Any, tabulate: Callable[["Model", Table], Any]) -> Any:
        """`tabulate` of each partition. Dask has no two-level index, so a period is a column."""
        settings = self._contents.settings
        if settings.missing == "interpolate":
            raise DataError("errors.not_on_a_cluster", option="missing=interpolate")
        finder = ColumnFinder(frame.columns)
        keys = [finder.get(name) for name in (settings.id, settings.time) if name is not None]
        keys = [at for at in keys if at is not None]
        # Each partition must take the same column for its labels, so no other is left to take.
        frame = frame[list(frame.columns[[*keys, *self._positions(frame.columns, finder)]])]
        sample = pd.DataFrame(
            np.zeros((1, len(self.indicators))), columns=frame.columns[len(keys) :]
        )
        for at in reversed(range(len(keys))):
            sample.insert(0, frame.columns[at], frame._meta_nonempty.iloc[:1, at].array)
        if not keys:
            sample.index = frame._meta_nonempty.index[:1]
        empty = self._partition(sample, tabulate, None).iloc[:0]
        lazy = frame.map_partitions(self._partition, tabulate, empty, meta=empty)
        return lazy.clear_divisions()

    def _partition(
        self, frame: pd.DataFrame, tabulate: Callable[["Model", Table], Any], empty: Any
    ) -> Any:
        if frame.empty:
            return empty
        scores = tabulate(self, self._open(frame, {}))[0]
        return scores.reset_index(level=1) if scores.index.nlevels > 1 else scores


def load_model(path: PathLike) -> Model:
    """Open a model that `Model.save` or `--save-model` wrote."""
    with error_source(str(path)):
        return Model(from_file(Path(path)))
