"""Every table of a study, labelled."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.categories import grade_shares, levels_table, profile_by_grade
from pcarank.analysis.clusters import Clustering, top_dimension_scores
from pcarank.analysis.component_ranks import component_ranks
from pcarank.analysis.components import ComponentTables, StageTables
from pcarank.analysis.describe import (
    changed_counts,
    column_sizes,
    descriptives,
    filled_cells,
    prepared_values,
)
from pcarank.analysis.diagnostics import diagnostics
from pcarank.analysis.fitted import Fitted
from pcarank.analysis.groups import Grouping
from pcarank.analysis.hierarchy import hierarchy, paths_of, weights_by_dimension
from pcarank.analysis.naming import (
    described,
    dimension_labels,
    indicator_index,
    source_labels,
    with_labels,
)
from pcarank.analysis.periods import RankedPanel, count_carried, with_carried
from pcarank.analysis.record import decisions_frame, settled_spec, study_toml
from pcarank.analysis.row_names import names_of_codes
from pcarank.core.fit import Stage
from pcarank.core.methods import to_weights
from pcarank.core.tree import ROOT, Node
from pcarank.load import Origin, worth_recording
from pcarank.messages import Text
from pcarank.messages.notes import Note
from pcarank.model import Model
from pcarank.model.ranking import ranking_table
from pcarank.model.storage import Contents
from pcarank.prepare.steps import restored_step, saved_step
from pcarank.spec import Column, Spec
from pcarank.support.arrays import Ints
from pcarank.support.lazy import table
from pcarank.support.writing import name_index


class Analysis(ComponentTables):
    """Tables by row are indexed by id, and in a panel by (id, period).

    With dimensions, the inherited tables describe all indicators at once, and `stages` and
    `across_dimensions` hold the analyses that the weights come from.
    """

    _fitted: Fitted
    _is_labelled: bool

    def __init__(self, fitted: Fitted, is_labelled: bool = False) -> None:
        vars(self).update(_fitted=fitted, _is_labelled=is_labelled)

    @cached_property
    def labelled(self) -> "Analysis":
        """The same tables, with indicators and dimensions under their labels."""
        if self._is_labelled or not self.spec.labels:
            return self
        labelled = Analysis(self._fitted, is_labelled=True)
        if self.spec.clusters:
            vars(labelled)["clustering"] = self.clustering
        return labelled

    @property
    def spec(self) -> Spec:
        """The options as given, with all that their indicator sheet says."""
        return self._fitted.study.spec

    @property
    def origin(self) -> Origin:
        """Where the table came from."""
        return self._fitted.study.dataset.origin

    @property
    def method(self) -> str:
        """The weighting method, such as "abs" or "composite"."""
        return self.spec.method

    @property
    def n_rows(self) -> int:
        """The rows of `ranking`, ranked or not."""
        return self._fitted.study.table.n_rows - len(self._fitted.study.blank)

    @property
    def n_fitted(self) -> int:
        """The rows that the fit used: complete, and of positive weight."""
        return self._fitted.z.n_rows

    @property
    def time(self) -> Column | None:
        """The period column, given or recognised, if the table is a panel."""
        dataset = self._fitted.study.dataset
        return None if dataset.time is None else dataset.table.names[dataset.time]

    @property
    def n_periods(self) -> int:
        """The periods that have a ranked row; 1 if the table is no panel."""
        return 1 if self.time is None else len(np.unique(self._by_period.periods))

    @table
    def ranking(self) -> pd.DataFrame:
        """Best first, in a panel period by period. Skipped rows come last, with empty cells."""
        fitted = self._fitted
        order, ranks = fitted.order_and_ranks
        rows, names = fitted.study.rows, list(self._dimension_names.values())
        ranking = ranking_table(fitted.scores, names, fitted.scale, rows, order, ranks)
        if self.spec.clusters:
            ranking = ranking.rename(columns={"cluster": "cluster_2"})
            place = 3 + bool(self.grade_cuts) + len(names)
            ranking.insert(place, "cluster", self.clustering.of_ranking())
        return ranking

    @table
    def scores(self) -> "pd.Series[float]":
        """Each row's score, in input order; NaN for a row that was skipped."""
        return pd.Series(self._fitted.scores[0, self._shown], self._index, name="score")

    @table
    def weights(self) -> "pd.Series[float]":
        """The coefficients, scaled so that their absolute values sum to 1."""
        return pd.Series(to_weights(self._fitted.weighing.coefficients), self._names, name="weight")

    @table
    def coefficients(self) -> "pd.Series[float]":
        """c, in score = Z c. Under min-max scaling they multiply the values from 0 to 1."""
        return pd.Series(self._fitted.weighing.coefficients, self._names, name="coefficient")

    @property
    def intercept(self) -> float:
        """What the score has besides. It is 0 unless dimensions are rescaled by min-max."""
        return float(self._fitted.weighing.nodes[ROOT].offsets.sum())

    @table
    def indicators(self) -> pd.DataFrame:
        """Each indicator's `direction` (benefit, cost, target, interval or none), `low` and `high`
        where it has them, whether it is `scaled` or `constant`; and, where any has one, its
        `dimension`, `subdimension` and so on, `per`, `transform`, `label`, `unit`, `definition`."""
        fitted = self._fitted
        directions = fitted.study.directions
        kinds = np.where(directions.signs > 0, "benefit", "cost").astype(object)
        kinds[directions.has_target] = np.where(
            directions.low == directions.high, "target", "interval"
        )
        kinds[fitted.study.design.sign_guide == 0] = "none"
        bounds = np.full((2, len(kinds)), np.nan)
        bounds[:, directions.has_target] = directions.low, directions.high
        columns: dict[str, Any] = {"direction": kinds, "low": bounds[0], "high": bounds[1]}
        columns |= {"scaled": fitted.parameters.scaled, "constant": ~fitted.z.varying}
        study, spec = fitted.study, self.spec
        if spec.dimensions:
            paths = paths_of(study.design.tree, self._dimension_names)
            columns |= {str(level): path.to_numpy() for level, path in paths.items()}
        transform = {name: kind for name, kind in spec.transform.items() if kind != "none"}
        stated = {"per": spec.per, "transform": transform, "label": spec.labels}
        stated |= {"unit": spec.units, "definition": spec.definitions}
        for key, texts in stated.items():
            if texts and any(cells := described(study, texts)):
                columns[key] = np.array(cells, object)
        if self._is_labelled:
            columns["column"] = study.values.names
        return pd.DataFrame(columns, self._names)

    @table
    def descriptives(self) -> pd.DataFrame:
        """`n`, `mean`, `sd`, `min` and `max` of the fitted rows, as prepared; and `gaps`, the
        number of missing values."""
        return descriptives(self._fitted.study, self._names)

    @table
    def prepared(self) -> pd.DataFrame:
        """Rows × indicators after `per`, filling, `transform` and `winsorize`; not yet directed."""
        values = prepared_values(self._fitted.study)[self._shown]
        # Scoring them again shows whether an array has changed since the fit.
        self._fitted.project(np.empty((len(self._names), 0)))
        return pd.DataFrame(values, self._index, self._names, copy=False)

    @table
    def changed(self) -> pd.DataFrame:
        """Indicators × steps: how many values each step changed."""
        return changed_counts(self._fitted.study, self._names)

    @property
    def n_changed(self) -> "pd.Series[int]":
        """By step, in all. A category counts once, however many dummies it has."""
        return self.changed[self._fitted.study.values.steps.columns.is_first].sum()

    def described_steps(self) -> list[tuple[str, list[Text]]]:
        """Each step's option, and its sentences for a report."""
        labels = self._names.to_numpy(object)
        return [(s.option, list(s.describe(labels))) for s in self._fitted.study.values.steps.each]

    @table
    def filled(self) -> pd.DataFrame:
        """The `indicator` and `value` of each missing value that was filled."""
        return filled_cells(self._fitted.study, self._names)

    @table
    def component_scores(self) -> pd.DataFrame:
        """F = Z U."""
        return self._by_row(self.eigenvectors)

    @table
    def factor_scores(self) -> pd.DataFrame:
        """The scores of the rotated components, each of unit variance."""
        return self._by_row(self.score_coefficients)

    @table
    def component_ranks(self) -> pd.DataFrame:
        """In the ranking's order: each kept component's score and rank, then `score` and `rank`.

        The scores are `component_scores` under the method `composite`, else `factor_scores`.
        """
        return component_ranks(self._fitted, self.scoring_vectors, self.ranking)

    @table
    def groups(self) -> pd.DataFrame:
        """By group, and period in a panel: the score's `n`, `mean`, `sd`, `min` and `max`."""
        return self.grouping.by_group()

    @table
    def groups_total(self) -> pd.DataFrame:
        """The same for all rows, by period in a panel, and the share of the score's variance
        that lies `between` the groups."""
        return self.grouping.total()

    @table
    def clusters(self) -> pd.DataFrame:
        """By cluster: its `n` units, their mean `score`, and how many standard deviations they lie
        from the mean of all units on each component or top dimension; under the method `equal`
        with no dimensions, on each indicator."""
        fitted, clustering = self._fitted, self.clustering
        if self.spec.dimensions:
            names = self.hierarchy.index[self.hierarchy["level"] == 1]
            return clustering.profiles(top_dimension_scores(fitted), names)
        if self.method == "equal":
            parts = fitted.contributions(np.arange(fitted.study.table.n_rows))
            return clustering.profiles(parts, self._names)
        vectors = self.scoring_vectors
        return clustering.profiles(fitted.project(vectors.to_numpy()), vectors.columns)

    @cached_property
    def grouping(self) -> Grouping:
        """What `groups` and `groups_total` are computed from."""
        return Grouping(self._fitted)

    @cached_property
    def clustering(self) -> Clustering:
        """Ward's tree and each unit's cluster, which `clusters` sums up."""
        return Clustering(self._fitted)

    @table
    def row_names(self) -> "pd.Series[Any] | None":
        """By id, where the ids are codes and another column has the names that they stand for."""
        return names_of_codes(self._fitted.study.dataset)

    @table
    def sources(self) -> pd.DataFrame:
        """By indicator: the `column` that it comes from, which dummies share, and its `label`."""
        study = self._fitted.study
        columns, labels = study.values.steps.columns.sources, source_labels(study, True)
        return pd.DataFrame({"column": columns, "label": [labels[c] for c in columns]}, self._names)

    @property
    def n_carried(self) -> int:
        """The filled values that repeat the first or last known value of a unit's series."""
        return count_carried(self._fitted.study)

    @table
    def contributions(self) -> pd.DataFrame:
        """Rows × indicators, each row summing to its score."""
        rows = np.arange(self._fitted.study.table.n_rows)[self._shown]
        return self._contributions(rows)

    def contributions_at(self, places: Sequence[int]) -> pd.DataFrame:
        """The contributions of the rows at these places of `ranking`, counted from 0."""
        return self._contributions(self._fitted.order_and_ranks[0][list(places)])

    @table
    def scores_by_period(self) -> pd.DataFrame:
        """Units × periods, the best of the last period first."""
        return self._by_period.grid(self.ranking["score"])

    @table
    def ranks_by_period(self) -> pd.DataFrame:
        """Units × periods, the best of the last period first."""
        return self._by_period.grid(self.ranking["rank"]).astype("Int64")

    @table
    def rank_changes(self) -> pd.DataFrame:
        """Each unit's rank in its first and last ranked period; a positive `change` is a rise."""
        return self._by_period.rank_changes()

    @table
    def hierarchy(self) -> pd.DataFrame:
        """By dimension: its `level`, `parent`, number of `indicators`, the sum of their weights
        (`weight`), its share `within` its parent, and the `stage_weight` put on its score."""
        return hierarchy(self._fitted, self._dimension_names)

    @table
    def dimension_weights(self) -> "pd.Series[float]":
        """The weight that was given to each dimension's score, or that the method put on it."""
        return self.hierarchy["stage_weight"].rename("weight")

    @table
    def weights_by_dimension(self) -> pd.DataFrame:
        """By dimension at each level, and indicator. Each has its share of the one above it:
        `dimension_weight`, `subdimension_weight`, … and `within`. Their product is `weight`."""
        return weights_by_dimension(self._fitted, self._names, self._dimension_names)

    @property
    def stages(self) -> Mapping[str, StageTables]:
        """The analysis within each dimension that has two or more varying members to weigh."""
        return MappingProxyType(self._stages)

    @cached_property
    def _stages(self) -> dict[str, StageTables]:
        nodes = (node for _, node in self._fitted.study.design.tree.walk())
        return {
            self._dimension_names[node.name]: self._stage_tables(node)
            for node in nodes
            if node.name is not ROOT and node.name in self._fitted.stages
        }

    @cached_property
    def across_dimensions(self) -> StageTables | None:
        """The analysis of the top dimensions' scores, unless their weights were given."""
        tree = self._fitted.study.design.tree
        return self._stage_tables(tree) if tree.dimensions and ROOT in self._fitted.stages else None

    def _stage_tables(self, node: Node) -> StageTables:
        names = self._names[node.columns]
        if below := [self._dimension_names[str(child.name)] for child in node.dimensions]:
            names = name_index([*names, *below], "dimension")
        weights = to_weights(self._fitted.weighing.nodes[node.name].local)
        return StageTables(self._fitted.stages[node.name], names, self.method, weights)

    @property
    def grade_cuts(self) -> tuple[float, ...]:
        """Ascending, on `score_100`: a row at or above the last has grade 1."""
        return self._fitted.scale.grade_cuts

    @table
    def grade_shares(self) -> "pd.Series[float]":
        """Each grade's share of the rows, or of their weight."""
        return grade_shares(self._fitted)

    @table
    def grade_profile(self) -> pd.DataFrame:
        """Indicators × grades: the mean of the prepared values, weighted as the grades are."""
        return profile_by_grade(self._fitted, self._names)

    @table
    def levels(self) -> pd.DataFrame:
        """By categorical or ordinal column, and level: its `share` of the fit's rows, and its
        `effect`, what it adds to a score beside the column's average."""
        return levels_table(self._fitted, self._is_labelled)

    @table
    def decisions(self) -> pd.DataFrame:
        """A row for each thing decided about the input: `subject`, `value`, `source`, `reason`."""
        return decisions_frame(self._fitted.study.dataset.decisions())

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """All that was assumed, left out or looks doubtful."""
        fitted = self._fitted
        first = [with_carried(n, fitted.study) for n in fitted.first_notes(may_gather=True)]
        doubtful = (*fitted.study.rows.notes(), *diagnostics(fitted, self, self.stages))
        notes = (*first, *(note.after(fitted.study.dataset.asked.given) for note in doubtful))
        if not self._is_labelled:
            return notes
        labels = dict(zip(fitted.study.names, self._names, strict=True))
        return tuple(with_labels(note, labels) for note in notes)

    @cached_property
    def model(self) -> Model:
        """The fit without its rows, to save or to score new rows with."""
        fitted, study, dataset = self._fitted, self._fitted.study, self._fitted.study.dataset
        contents = Contents(
            fitted.parameters,
            fitted.scale,
            self._with_constants(self._components.eigenvectors),
            # As saved, so that no step holds rows.
            tuple(restored_step(saved_step(s), len(self._names)) for s in study.values.steps.each),
            column_sizes(study),
            tuple(study.values.steps.columns.levels),
            settled_spec(dataset),
            worth_recording(dataset.of_reading),
        )
        return Model(contents, dataset.inputs)

    def to_toml(self, folder: Path | None = None, robustness: Any = None) -> str:
        """The study as `--spec` replays it, from a TOML file in `folder` or beside the data.

        With the outcome of `robustness()`, it records those settings too.
        """
        checks = {} if robustness is None else {"robustness": robustness.settings}
        return study_toml(self._fitted.study.dataset, folder, **checks)

    @property
    def component_names(self) -> tuple[str, ...]:
        """The names given to the kept components, if any."""
        return self.spec.component_names

    @property
    def _stage(self) -> Stage:
        return self._fitted.overall_stage

    @cached_property
    def _names(self) -> "pd.Index[Any]":
        return indicator_index(self._fitted.study, self._is_labelled)

    @cached_property
    def _dimension_names(self) -> dict[str, str]:
        labels = dimension_labels(self._fitted.study)
        return labels if self._is_labelled else {name: name for name in labels}

    @cached_property
    def _shown(self) -> Ints | slice:
        study = self._fitted.study
        if not len(study.blank):
            return slice(None)
        return np.delete(np.arange(study.table.n_rows), study.blank)

    @property
    def _index(self) -> "pd.Index[Any]":
        return self._fitted.study.rows.index(self._shown)

    def _by_row(self, vectors: pd.DataFrame) -> pd.DataFrame:
        values = self._fitted.project(vectors.to_numpy())[self._shown]
        return pd.DataFrame(values, self._index, vectors.columns, copy=False)

    def _contributions(self, rows: Ints) -> pd.DataFrame:
        parts, index = self._fitted.contributions(rows), self._fitted.study.rows.index(rows)
        return pd.DataFrame(parts, index, self._names, copy=False)

    @property
    def _by_period(self) -> RankedPanel:
        return RankedPanel(self._fitted)
