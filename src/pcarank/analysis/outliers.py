"""Pointing out outliers, with what winsorising would do to the ranks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from pcarank.analysis.fitted import Fitted
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.model.ranking import ranks_by_row
from pcarank.prepare.steps.outliers import outlying
from pcarank.prepare.steps.winsorising import winsorize_remedy
from pcarank.prepare.study import prepare

_SHARE = 0.01
_FEWEST_FOR_A_SHARE = 500
"""With fewer rows, that share is under the five points that the JRC's rule may move."""
_MOST_REFITTED = 200
"""Indicators. With more, a second fit would be a wait of its own."""


def outlier_notes(fitted: Fitted) -> Iterator[Note]:
    study = fitted.study
    if study.spec.winsorize is not None or not len(failing := outlying(study.prepared)[1]):
        return
    rules: list[float | str] = ["jrc"]
    if fitted.z.n_rows >= _FEWEST_FOR_A_SHARE and not study.table.remote:
        rules.insert(0, _SHARE)
    effect: Text | str = ""
    if not study.table.remote and len(study.names) <= _MOST_REFITTED:
        with suppress(DataError):
            effect = _effect(fitted, rules[0])
    columns = list(study.design.names[failing])
    yield Note("notes.outliers", *map(winsorize_remedy, rules), columns=columns, effect=effect)


def _effect(fitted: Fitted, rule: float | str) -> Text:
    dataset = fitted.study.dataset
    other = Fitted(prepare(dataset.replaced(spec=replace(dataset.spec, winsorize=rule))))
    before, after = (
        ranks_by_row(*fit.order_and_ranks, fit.study.table.n_rows) for fit in (fitted, other)
    )
    shifts = np.abs(after - before)[before > 0]
    how = Text("notes.by_jrc_rule" if rule == "jrc" else "notes.by_share")
    if not shifts.any():
        return Text("notes.outliers_move_none", how=how)
    return Text(
        "notes.outliers_move",
        how=how,
        moved=np.count_nonzero(shifts),
        total=len(shifts),
        median=f"{np.median(shifts):,g}",
        most=shifts.max(),
    )
