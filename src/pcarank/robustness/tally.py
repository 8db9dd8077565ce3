"""The ranks that rows take over many draws, in memory that is bounded however many there are."""

import numpy as np

from pcarank.core.ranks import ranks_of
from pcarank.robustness.sample import Sample
from pcarank.support.arrays import Counts, Floats, Ints

ALL_ROWS_UP_TO = 10_000
LEADING_ROWS = 1000
MOST_KEPT_VALUES = 40_000_000
_SCORE_CELLS = 250_000


class RankTally:
    """It keeps each draw's ranks or, where that takes more room, a count of each rank."""

    def __init__(self, sample: Sample, draws: int) -> None:
        n, self._sample, self.draws = len(sample.rows), sample, 0
        n_ranks = n if sample.periods is None else int(np.bincount(sample.periods).max())
        most_rows = MOST_KEPT_VALUES // min(draws, n_ranks)
        self.tracked: Ints = np.arange(n)
        """The sample's rows whose ranks are kept."""
        if n > min(ALL_ROWS_UP_TO, most_rows):
            leading = np.argsort(sample.ranks, kind="stable")[: min(LEADING_ROWS, most_rows)]
            self.tracked = np.sort(leading)
        self._counts_ranks = n_ranks < draws
        self._kept = np.zeros((len(self.tracked), min(draws, n_ranks)), np.int32)

    def ranks(self, effects: Floats, deviations: Floats, tolerances: Floats) -> Counts:
        """Draws × tracked rows, where the scores are `effects` times the rows' deviations."""
        tracked, periods, n = self.tracked, self._sample.periods, len(deviations)
        found = np.empty((len(effects), len(tracked)), np.int32)
        step = max(1, _SCORE_CELLS // n, 4 * (len(tracked) < n))
        for start in range(0, len(effects), step):
            some = slice(start, start + step)
            scores = effects[some] @ deviations.T
            if len(tracked) == n:
                found[some] = ranks_of(scores, tolerances[some], periods)
                continue
            # Rows that never reach the lowest tracked score cannot change a tracked rank.
            lowest = scores[:, tracked].min(axis=1, keepdims=True)
            rivals = np.flatnonzero((scores >= lowest).any(axis=0))
            own = None if periods is None else periods[rivals]
            ranks = ranks_of(scores[:, rivals], tolerances[some], own)
            found[some] = ranks[:, np.searchsorted(rivals, tracked)]
        return found

    def add(self, ranks: Counts) -> None:
        if self._counts_ranks:
            cells = ranks + (np.arange(len(self._kept)) * self._kept.shape[1] - 1)
            np.add.at(self._kept.reshape(-1), cells.ravel(), np.int32(1))
        else:
            self._kept[:, self.draws : self.draws + len(ranks)] = ranks.T
        self.draws += len(ranks)

    def order_statistics(self, places: list[int]) -> Ints:
        """Places × tracked rows: the rank at each place, from 0, among a row's sorted ranks."""
        if self._counts_ranks:
            reached = np.cumsum(self._kept, axis=1, dtype=np.int32)
            return np.array([(reached <= place).sum(axis=1) + 1 for place in places])
        kept = self._kept[:, : self.draws]
        kept.sort(axis=1)
        return kept[:, places].T.astype(np.intp)

    def share_within(self, top: int) -> Floats:
        counts = self._kept[:, :top] if self._counts_ranks else self._kept[:, : self.draws] <= top
        return np.asarray(counts.sum(axis=1) / self.draws)
