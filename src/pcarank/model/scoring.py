"""Scoring new rows with a fitted or loaded model."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Unpack, overload

import numpy as np
import pandas as pd

from pcarank.load import Variable, is_dask_frame
from pcarank.messages.errors import DataError, error_source, remedies_after
from pcarank.messages.notes import LeftOut, Note, warn_of_left_out
from pcarank.model.new_rows import SCORING, ScoreOptions, column_positions, load_new_rows
from pcarank.model.ranking import ranking_order, ranking_table
from pcarank.model.storage import Contents, from_file, to_json
from pcarank.prepare.columns import Columns
from pcarank.prepare.projection import Projection
from pcarank.prepare.rows import Rows
from pcarank.prepare.steps import replay_steps
from pcarank.spec import Column
from pcarank.spec.decisions import notes_of
from pcarank.spec.names import ColumnFinder
from pcarank.support.arrays import Floats, Ints
from pcarank.support.atomic import PathLike, replacing
from pcarank.support.writing import numbered


class _Projected(NamedTuple):
    values: Floats
    rows: Rows
    blank: Ints
    notes: list[Note]
    variables: Mapping[Any, Variable]


class Scored(NamedTuple):
    ranking: pd.DataFrame
    notes: list[Note]
    variables: Mapping[Any, Variable]
    """What an SPSS or Stata file said about its columns."""


class _DaskFrame(Protocol):
    @property
    def npartitions(self) -> int: ...


_Tabulate = Callable[["Model", Any, dict[str, Any]], tuple[pd.DataFrame, list[Note]]]


class Model:
    """Scores new rows on the scale of the fit that made it. Columns are matched by name.

    Get one from `Result.model` or `pcarank.load_model`. It holds no rows of the data.
    """

    def __init__(self, contents: Contents, inputs: Sequence[Path] = ()) -> None:
        self._contents, self._inputs = contents, tuple(inputs)

    @property
    def indicators(self) -> tuple[Column, ...]:
        """The names of the indicators, in the order of the fit."""
        return self._contents.parameters.names

    @overload
    def score(self, data: _DaskFrame, **options: Unpack[ScoreOptions]) -> Any: ...

    @overload
    def score(self, data: object, **options: Unpack[ScoreOptions]) -> pd.DataFrame: ...

    def score(self, data: Any, **options: Any) -> Any:
        """A table like `Result.ranking` for the rows of `data`, ranked among themselves.

        `data` is read as the fit's was. `options` are those of `pcarank.read`; `id` and `time`,
        where those columns have other names; and `rescale`, a factor for each column that is in
        other units. `score_100` may fall outside 0 to 100.
        A Dask frame gives a lazy Dask frame, in input order and without `rank`.

        >>> from pcarank import evaluate
        >>> model = evaluate(pd.DataFrame({"gdp": [3, 9, 4, 7], "parks": [2, 8, 1, 6]})).model
        >>> new = pd.DataFrame({"gdp": [9, 3], "parks": [8, 2]}, index=["as the best", "other"])
        >>> print(round(model.score(new).loc["as the best", "score_100"]))
        100
        """
        if is_dask_frame(data):
            return self._lazily(data, options, Model._scores_in_input_order)
        ranking, notes, _ = self.score_with_notes(data, options)
        warn_of_left_out(notes)
        return ranking

    def score_with_notes(self, data: Any, options: dict[str, Any], client: Any = None) -> Scored:
        """The table of `score`, never lazy, and the notes that `score` gives as warnings."""
        parameters, scale = self._contents.parameters, self._contents.scale
        scored = self._project(data, options, client=client)
        order, ranks = ranking_order(scored.values[0], scored.rows, scored.blank, scale.tolerance)
        names = list(parameters.dimensions)
        ranking = ranking_table(scored.values, names, scale, scored.rows, order, ranks)
        return Scored(ranking, scored.notes, scored.variables)

    @overload
    def transform(self, data: _DaskFrame, **options: Unpack[ScoreOptions]) -> Any: ...

    @overload
    def transform(self, data: object, **options: Unpack[ScoreOptions]) -> pd.DataFrame: ...

    def transform(self, data: Any, **options: Any) -> Any:
        """The component scores of the rows of `data`, in input order; lazy for a Dask frame."""
        if is_dask_frame(data):
            return self._lazily(data, options, Model._component_scores)
        scores, notes = self._component_scores(data, options)
        warn_of_left_out(notes)
        return scores

    def save(self, path: PathLike) -> None:
        """Write the model as JSON, which `pcarank.load_model` reads."""
        with replacing(path, self._inputs) as file:
            file.write(self.to_json().encode())

    def to_json(self) -> str:
        """The text that `save` writes."""
        return to_json(self._contents)

    def __repr__(self) -> str:
        settings = self._contents.settings
        return (
            f"Model({len(self.indicators)} indicators, method={settings.method!r}, "
            f"convention={settings.convention!r})"
        )

    def _project(
        self, data: Any, options: dict[str, Any], vectors: Floats | None = None, client: Any = None
    ) -> _Projected:
        """On `vectors`, or else to the scores."""
        contents, parameters = self._contents, self._contents.parameters
        with remedies_after(options, SCORING):
            dataset, levels, of_encoding = load_new_rows(contents, data, options, client)
            roles, rows = dataset.roles, Rows(dataset)
            with error_source(dataset.origin.name):
                prepared = replay_steps(dataset, Columns.of(dataset, levels), contents.steps)
                projection = (
                    parameters.projection(prepared.steps)
                    if vectors is None
                    else Projection(parameters.standardiser(prepared.steps), vectors)
                )
                values = projection.of(prepared)
                unscored = np.flatnonzero(np.isnan(values[0]))
                blank = rows.blank(unscored) if roles.id is not None else unscored[:0]
                rows.check(blank)
                notes = [note.after(options) for note in notes_of(dataset.of_reading)]
                notes += of_encoding
                if len(unscored) > len(blank):
                    skipped = np.setdiff1d(unscored, blank)
                    if contents.settings.missing == "error":
                        raise rows.missing_value_error(int(skipped[0]))
                    listed = rows.listed(skipped, len(skipped))
                    notes.append(LeftOut("notes.rows_unscored", count=len(skipped), rows=listed))
        return _Projected(values, rows, blank, notes, dataset.variables)

    def _component_scores(
        self, data: Any, options: dict[str, Any]
    ) -> tuple[pd.DataFrame, list[Note]]:
        vectors = self._contents.eigenvectors
        scored = self._project(data, options, vectors)
        columns = numbered("PC", vectors.shape[1])
        return pd.DataFrame(scored.values.T, scored.rows.index(), columns), scored.notes

    def _scores_in_input_order(
        self, data: Any, options: dict[str, Any]
    ) -> tuple[pd.DataFrame, list[Note]]:
        parameters, scale = self._contents.parameters, self._contents.scale
        scored = self._project(data, options)
        names, order = list(parameters.dimensions), np.arange(scored.values.shape[1])
        table = ranking_table(scored.values, names, scale, scored.rows, order, None)
        return table, scored.notes

    def _lazily(self, frame: Any, options: dict[str, Any], tabulate: _Tabulate) -> Any:
        """`tabulate` of each partition. Dask has no two-level index, so a period is a column."""
        from dask.dataframe.utils import make_meta, meta_nonempty

        settings = self._contents.settings
        if settings.missing == "interpolate":
            raise DataError("errors.not_on_a_cluster", option="missing=interpolate")
        names = frame.columns.tolist()
        finder = ColumnFinder(names)
        named = (options.get("id", settings.id), options.get("time", settings.time))
        keys = [
            names[at] for name in named if name is not None and (at := finder.get(name)) is not None
        ]
        indicators = [names[at] for at in column_positions(self._contents.measured, names)]
        if settings.missing == "group-mean" and (at := finder.get(settings.group)) is not None:
            keys = list(dict.fromkeys([*keys, names[at]]))
        # Each partition must take the same column for its labels, so no other is left to take.
        frame = frame[[*keys, *indicators]]
        # One partition cannot show which rows are totals.
        options = {"keep_totals": True, "transpose": False, **options}
        sample = meta_nonempty(make_meta(frame)).iloc[:1].copy()
        sample[indicators] = 1.0
        empty = self._partition(sample, tabulate, options, None).iloc[:0]
        lazy = frame.map_partitions(self._partition, tabulate, options, empty, meta=empty)
        return lazy.clear_divisions()

    def _partition(
        self, frame: pd.DataFrame, tabulate: _Tabulate, options: dict[str, Any], empty: Any
    ) -> Any:
        if frame.empty:
            return empty
        scores = tabulate(self, frame, options)[0]
        return scores.reset_index(level=1) if scores.index.nlevels > 1 else scores


def load_model(path: PathLike) -> Model:
    """Open a model that `Model.save` or `--save-model` wrote."""
    with error_source(str(path)):
        return Model(from_file(Path(path)))
