"""The robustness checks as labelled tables."""

from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.analysis.naming import indicator_index
from pcarank.core.methods import to_weights
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.robustness import omissions
from pcarank.robustness.alternatives import alternative_ranks, methods_for, spearman
from pcarank.robustness.bootstrap import MOST_KEPT_VALUES, Draws, bootstrap
from pcarank.robustness.sample import Sample
from pcarank.spec.checks import whole_number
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
    _names: "pd.Index[Any]"

    def __init__(
        self, fitted: Fitted, draws: int, level: float, seed: int, top: int | None
    ) -> None:
        draws, seed = whole_number("draws", draws, least=2), whole_number("seed", seed)
        most = min(MOST_DRAWS, MOST_KEPT_VALUES // 2 // len(fitted.parameters.names))
        if draws > most:
            raise DataError("errors.too_many_draws", draws=draws, limit=most)
        if not isinstance(level, Real) or not 0 < float(level) < 1:
            raise DataError("errors.expected_level", value=repr(level))
        Sample.check_size(fitted)
        sample = Sample(fitted)
        if len(sample.units) < 3:
            raise DataError("errors.too_few_units", count=len(sample.units))
        if top is None:
            top = 10 if len(sample.units) >= 50 else 5 if len(sample.units) >= 15 else 3
        top = whole_number("top", top, least=1)
        names = fitted.study.names
        vars(self).update(draws=draws, level=float(level), seed=seed, top=top)
        vars(self).update(_sample=sample, _names=names)

    @cached_property
    def labelled(self) -> "Robustness":
        """The same tables, with indicators under their labels."""
        study = self._sample.fitted.study
        return _Labelled(self, indicator_index(study, True)) if study.spec.labels else self

    @table
    def ranks(self) -> pd.DataFrame:
        """`rank`, its interval `low` to `high`, and the shares of draws in which the row came
        first (`share_first`) and within the first `top` (`share_top`)."""
        tracked, ranks = self._draws.tracked, self._draws.ranks
        ranks.sort(axis=1)
        # Rounded outwards, so that an interval holds at least `level` of the draws.
        beyond = int((self.draws - 1) * (1 - self.level) / 2 + 1e-9)
        columns = {
            "rank": self._sample.ranks[tracked],
            "low": ranks[:, beyond].astype(np.int64),
            "high": ranks[:, -1 - beyond].astype(np.int64),
            "share_first": (ranks == 1).mean(axis=1),
            "share_top": (ranks <= self.top).mean(axis=1),
        }
        return pd.DataFrame(columns, self._index(tracked))

    @table
    def weights(self) -> pd.DataFrame:
        """`weight` and its interval `low` to `high`."""
        tail = (1 - self.level) / 2
        low, high = np.quantile(self._draws.weights, [tail, 1 - tail], axis=1)
        weight = to_weights(self._sample.fitted.weighing.coefficients)
        return pd.DataFrame({"weight": weight, "low": low, "high": high}, self._names)

    @table
    def methods(self) -> pd.DataFrame:
        """Each row's rank under the five methods, `p-1`, `p+1`, `equal` and `entropy` weights."""
        return pd.DataFrame(self._alternatives, self._index(np.arange(len(self._sample.rows))))

    @table
    def spearman(self) -> "pd.Series[float]":
        """The rank correlation of each column of `methods` with the ranking."""
        sample = self._sample
        found = {
            k: spearman(sample.ranks, v, sample.periods) for k, v in self._alternatives.items()
        }
        return pd.Series(found, name="spearman").rename_axis("recipe")

    @table
    def leave_one_out(self) -> pd.DataFrame:
        """Without each indicator: the `mean_shift` and `max_shift` of ranks, the row that is
        `most_moved`, the `spearman` correlation, and whether the `leader_changes`."""
        sample = self._sample

        def compare(indicator: int) -> tuple[float, int, int, float, bool]:
            ranks = omissions.ranks_without(sample, indicator)
            shifts = np.abs(ranks - sample.ranks)
            correlation = spearman(sample.ranks, ranks, sample.periods)
            leader_changes = bool((ranks[sample.ranks == 1] > 1).any())
            return shifts.mean(), shifts.max(), int(shifts.argmax()), correlation, leader_changes

        omitted = omissions.indicators_to_omit(sample)
        # Single fits hold the GIL most of the time, so threads would only slow them.
        compared = with_progress(map(compare, omitted.tolist()), len(omitted), "computing")
        columns = ["mean_shift", "max_shift", "most_moved", "spearman", "leader_changes"]
        found = pd.DataFrame(list(compared), self._names[omitted], columns)
        moved = self._index(found["most_moved"].to_numpy())
        found["most_moved"] = [
            label_text(label) if shift else ""
            for label, shift in zip(moved, found["max_shift"], strict=True)
        ]
        return found

    @table
    def influential_rows(self) -> pd.DataFrame:
        """Rows (in a panel, units) by how far leaving each out moves a weight: the `indicator`
        whose weight moves most, and that `weight_change`."""
        sample = self._sample
        _ = sample.centred  # once, before the threads each would compute it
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
        draws = self._draws
        return {
            "constant_column": int(draws.lost_column.sum()),
            "lower_rank": int(draws.lost_rank.sum()),
            "tied_eigenvalues": int(draws.tied.sum()),
        }

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        sample = self._sample
        notes = [
            Note(f"notes.draws_{kind}", count=count, draws=self.draws)
            for kind, count in self.irregular_draws.items()
            if count
        ]
        if len(self._draws.tracked) < len(sample.rows):
            notes.append(Note("notes.leading_rows_only", count=len(self._draws.tracked)))
        if undetermined := [m for m in methods_for(sample) if m not in self._alternatives]:
            notes.append(Note("notes.methods_undetermined", methods=undetermined))
        if sample.fitted.z.varying.sum() > omissions.MOST_INDICATORS:
            notes.append(Note("notes.heaviest_indicators_only", count=omissions.MOST_INDICATORS))
        if len(sample.units) > omissions.MOST_UNITS:
            notes.append(Note("notes.farthest_rows_only", count=omissions.MOST_UNITS))
        return tuple(notes)

    def __repr__(self) -> str:
        return f"Robustness(draws={self.draws}, level={self.level}, seed={self.seed})"

    @cached_property
    def _draws(self) -> Draws:
        return bootstrap(self._sample, self.draws, self.seed)

    @cached_property
    def _alternatives(self) -> dict[str, Ints]:
        return alternative_ranks(self._sample)

    def _index(self, rows: Ints) -> "pd.Index[Any]":
        return self._sample.fitted.study.rows.index(self._sample.rows[rows])


class _Labelled(Robustness):
    def __init__(self, source: Robustness, names: "pd.Index[Any]") -> None:
        """It shares the work that `source` has done."""
        kept = ("draws", "level", "seed", "top", "_sample", "_draws", "_alternatives")
        vars(self).update({key: getattr(source, key) for key in kept}, _names=names, labelled=self)
