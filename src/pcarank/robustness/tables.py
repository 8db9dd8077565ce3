"""The robustness checks as labelled tables."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.analysis.naming import indicator_index
from pcarank.core.methods import to_weights
from pcarank.messages import Lang, Text, say
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.robustness import omissions
from pcarank.robustness.alternatives import methods_for, spearman
from pcarank.robustness.runs import Runs
from pcarank.robustness.sample import Sample
from pcarank.robustness.sensitivity import STEADY
from pcarank.robustness.tally import MOST_KEPT_VALUES, RankTally
from pcarank.robustness.verdict import NameRows, on_choices, on_ranks, on_scope, plain_names
from pcarank.support.arrays import Ints
from pcarank.support.lazy import Immutable, table
from pcarank.support.parallel import with_progress
from pcarank.support.writing import label_text

MOST_DRAWS = 100_000


class Robustness(Immutable):
    """How far a ranking depends on its estimated weights and on the choices behind it.

    Each table is computed when first asked for. Tables by row are in the ranking's order.
    """

    draws: int
    level: float
    seed: int
    top: int
    """The k of `share_top`."""
    _sample: Sample
    _runs: Runs
    _vary: Mapping[str, Any] | None
    _names: "pd.Index[Any]"

    def __init__(self, fitted: Fitted, settings: Mapping[str, Any]) -> None:
        """`settings` are checked already."""
        draws, top = settings.get("draws", 1000), settings.get("top")
        most = min(MOST_DRAWS, MOST_KEPT_VALUES // 2 // len(fitted.parameters.names))
        if draws > most:
            raise DataError("errors.too_many_draws", draws=draws, limit=most)
        Sample.check_size(fitted)
        sample = Sample(fitted)
        if len(sample.units) < 3:
            raise DataError("errors.too_few_units", count=len(sample.units))
        if top is None:
            top = 10 if len(sample.units) >= 50 else 5 if len(sample.units) >= 15 else 3
        level, seed, vary = (
            settings.get("level", 0.9),
            settings.get("seed", 0),
            settings.get("vary"),
        )
        vars(self).update(draws=draws, level=level, seed=seed, top=top, _vary=vary)
        vars(self).update(_sample=sample, _names=fitted.study.names)
        vars(self)["_runs"] = Runs(sample, draws, seed, vary)
        if self._vary is not None:
            _ = self.varied

    @property
    def settings(self) -> dict[str, Any]:
        """As the option `robustness` takes them."""
        found = {key: getattr(self, key) for key in ("draws", "level", "seed", "top")}
        return found if self._vary is None else {**found, "vary": self._vary}

    @property
    def varied(self) -> Mapping[str, Any]:
        """The choices that `overall` varies, each with its values."""
        return MappingProxyType(self._runs.choices)

    @table
    def overall(self) -> pd.DataFrame:
        """As `ranks`, with a `median`, over draws that make all the `varied` choices at once."""
        tally = self._runs.overall.ranks
        middle = tally.order_statistics([(tally.draws - 1) // 2, tally.draws // 2]).mean(axis=0)
        found = self._intervals(tally)
        found.insert(1, "median", middle)
        return found

    @table
    def sensitivity(self) -> pd.DataFrame:
        """By choice, its Sobol index for the mean shift in rank: `first_order`, which is its share
        of the variance by itself, and `total`, which includes its interactions."""
        columns = {"first_order": self._runs.indices.first_order, "total": self._runs.indices.total}
        return pd.DataFrame(columns, pd.Index(list(self.varied), name="choice"))

    @property
    def sensitivity_error(self) -> float:
        """The largest standard error of any index."""
        return self._runs.indices.error

    def verdict(self, lang: Lang = "en") -> str:
        """Which ranks are stable, which rows cannot be told apart, and which choice matters."""
        sentences = [*self.findings(), *self.scope()]
        return say("robustness.between_sentences", lang).join(s.text(lang) for s in sentences)

    def scope(self) -> list[Text]:
        """What was varied, and what of this study was not."""
        study = self._sample.fitted.study
        has = {
            "missing": study.summary.filled.any(),
            "dimension_weights": study.spec.dimension_weights,
        }
        absent = [choice for choice, is_there in has.items() if not is_there]
        return [*on_scope(self.varied, absent, bool(study.spec.dimensions))]

    def findings(self, names: NameRows = plain_names) -> list[Text]:
        """The sentences of the verdict, but for what was varied."""
        periods = self._sample.periods
        n_ranked = len(self._sample.rows) if periods is None else (periods == periods[-1]).sum()
        return [
            *on_ranks(self.overall, int(n_ranked), self.level, names),
            *on_choices(self.sensitivity["total"], self.sensitivity_error),
        ]

    @cached_property
    def labelled(self) -> "Robustness":
        """The same tables, with indicators under their labels."""
        study = self._sample.fitted.study
        if not study.spec.labels:
            return self
        other = object.__new__(Robustness)
        shared = {key: vars(self)[key] for key in Robustness.__annotations__}
        vars(other).update(shared, _names=indicator_index(study, True), labelled=other)
        return other

    @table
    def ranks(self) -> pd.DataFrame:
        """Over resamples alone: `rank`, its interval `low` to `high`, and the shares of draws in
        which the row came first (`share_first`) and within the first `top` (`share_top`)."""
        return self._intervals(self._runs.draws.ranks)

    @table
    def weights(self) -> pd.DataFrame:
        """`weight` and its interval `low` to `high`."""
        tail = (1 - self.level) / 2
        low, high = np.quantile(self._runs.draws.weights, [tail, 1 - tail], axis=1)
        weight = to_weights(self._sample.fitted.weighing.coefficients)
        return pd.DataFrame({"weight": weight, "low": low, "high": high}, self._names)

    @table
    def methods(self) -> pd.DataFrame:
        """Each row's rank under the five methods, `p-1`, `p+1`, `equal` and `entropy` weights."""
        return pd.DataFrame(self._runs.alternatives, self._index(np.arange(len(self._sample.rows))))

    @table
    def spearman(self) -> "pd.Series[float]":
        """The rank correlation of each column of `methods` with the ranking."""
        sample = self._sample
        found = {
            k: spearman(sample.ranks, v, sample.periods) for k, v in self._runs.alternatives.items()
        }
        return pd.Series(found, name="spearman").rename_axis("recipe")

    @table
    def leave_one_out(self) -> pd.DataFrame:
        """Without each indicator: the `mean_shift` and `max_shift` of ranks, the row that is
        `most_moved`, the `spearman` correlation, and whether the `leader_changes`."""
        moves = zip(self.most_moved.index, self._without_each["max_shift"], strict=True)
        return self._without_each.drop(columns="tied").assign(
            most_moved=[label_text(label) if shift else "" for label, shift in moves]
        )

    @property
    def most_moved(self) -> "pd.Series[int]":
        """By the label of each row that `leave_one_out` names, how many rows moved as far."""
        found = self._without_each
        return found["tied"].set_axis(self._index(found["most_moved"].to_numpy()))

    @cached_property
    def _without_each(self) -> pd.DataFrame:
        sample = self._sample

        def compare(indicator: int) -> tuple[float, int, int, float, bool, int]:
            ranks = omissions.ranks_without(sample, indicator)
            shifts = np.abs(ranks - sample.ranks)
            correlation = spearman(sample.ranks, ranks, sample.periods)
            leader_changes = bool(((ranks == 1) != (sample.ranks == 1)).any())
            most, tied = int(shifts.argmax()), int((shifts == shifts.max()).sum())
            return shifts.mean(), shifts.max(), most, correlation, leader_changes, tied

        omitted = omissions.indicators_to_omit(sample)
        # Single fits hold the GIL most of the time, so threads would only slow them.
        compared = with_progress(map(compare, omitted.tolist()), len(omitted), "computing")
        columns = ["mean_shift", "max_shift", "most_moved", "spearman", "leader_changes", "tied"]
        return pd.DataFrame(list(compared), self._names[omitted], columns)

    @table
    def influential_rows(self) -> pd.DataFrame:
        """Rows (in a panel, units) by how far leaving each out moves a weight: the `indicator`
        whose weight moves most, and that `weight_change`."""
        sample = self._sample
        _ = sample.resampler  # once, before the threads each would compute it
        units = omissions.units_to_omit(sample)
        changes = omissions.weight_changes_without(sample, units)
        most = np.abs(changes).argmax(axis=1)
        change = changes[np.arange(len(units)), most]
        order = np.argsort(-np.abs(change), kind="stable")
        rows = sample.fitted.study.rows
        labels = (rows.labels if rows.panel is None else rows.panel.units)[
            sample.units[units[order]]
        ]
        columns = {"indicator": self._names[most[order]], "weight_change": change[order]}
        return pd.DataFrame(columns, labels)

    @property
    def irregular_draws(self) -> dict[str, int]:
        """How many draws had a `constant_column`, a `lower_rank` than p, or `tied_eigenvalues`."""
        draws = self._runs.draws
        return {
            "constant_column": int(draws.lost_column.sum()),
            "lower_rank": int(draws.lost_rank.sum()),
            "tied_eigenvalues": int(draws.tied.sum()),
        }

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """On draws that were irregular or impossible, and on checks that were cut short."""
        sample = self._sample
        notes = [
            Note(f"notes.draws_{kind}", count=count, draws=self.draws)
            for kind, count in self.irregular_draws.items()
            if count
        ]
        overall, indices = self._runs.overall, self._runs.indices
        if overall.irregular:
            notes.append(
                Note("robustness.joint_irregular", count=overall.irregular, draws=self.draws)
            )
        if overall.impossible or indices.impossible:
            causes = [error.message for error in self._runs.joint.refusals[:1]]
            cause = causes[0] if causes else Text("robustness.no_score")
            notes.append(
                Note(
                    "robustness.joint_impossible",
                    count=overall.impossible,
                    draws=self.draws,
                    pairs=indices.impossible,
                    total=indices.pairs,
                    cause=cause,
                )
            )
        if indices.error > 2 * STEADY:
            notes.append(Note("robustness.rough_indices", error=indices.error, pairs=indices.pairs))
        if (tracked := len(overall.ranks.tracked)) < len(sample.rows):
            notes.append(Note("notes.leading_rows_only", count=tracked))
        if undetermined := [m for m in methods_for(sample) if m not in self._runs.alternatives]:
            notes.append(Note("notes.methods_undetermined", methods=undetermined))
        if sample.fitted.z.varying.sum() > omissions.MOST_INDICATORS:
            notes.append(Note("notes.heaviest_indicators_only", count=omissions.MOST_INDICATORS))
        if len(sample.units) > omissions.MOST_UNITS:
            notes.append(Note("notes.farthest_rows_only", count=omissions.MOST_UNITS))
        return tuple(notes)

    def __repr__(self) -> str:
        return f"Robustness(draws={self.draws}, level={self.level}, seed={self.seed})"

    def _intervals(self, tally: RankTally) -> pd.DataFrame:
        # Rounded outwards, so that an interval holds at least `level` of the draws.
        beyond = int((tally.draws - 1) * (1 - self.level) / 2 + 1e-9)
        low, high = tally.order_statistics([beyond, tally.draws - 1 - beyond])
        columns = {
            "rank": self._sample.ranks[tally.tracked],
            "low": low,
            "high": high,
            "share_first": tally.share_within(1),
            "share_top": tally.share_within(self.top),
        }
        return pd.DataFrame(columns, self._index(tally.tracked))

    def _index(self, rows: Ints) -> "pd.Index[Any]":
        return self._sample.fitted.study.rows.index(self._sample.rows[rows])
