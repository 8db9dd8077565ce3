"""Sentences that read the results, for the findings and for the sections that they sum up."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis import Adequacy, ComponentTables
from pcarank.analysis.diagnostics import HIGH_P, LOW_KMO
from pcarank.analysis.standing import Standing
from pcarank.export.cells import number, shown_style
from pcarank.export.phrases import p_value
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.wording import MOST_LISTED, phrases, row_names, valued

says = phrases("report_readings")

ROUNDING = 1e-9
_FOLLOWERS = 2
_KMO_VERDICTS = ((0.8, "good"), (0.7, "fair"), (LOW_KMO, "passable"), (0.5, "weak"))


def leaders_and_last(latest: Standing) -> Iterator[Text]:
    rows = latest.rows
    ranks = rows["rank"].to_numpy(np.int64)
    if latest.period is not None:
        yield says("latest_period", period=latest.period, count=len(rows))
    if ranks[-1] == 1:
        yield says("all_tied", count=len(rows), names=row_names(rows.index))
        return
    scores = rows["score"]
    first, last = scores[ranks == 1], scores[ranks == ranks[-1]]
    yield _at_one_score("leaders", first)
    between = ranks[len(first) : len(ranks) - len(last)]
    if len(between):
        # Whoever ties with the last follower named is a follower too.
        count = int((between <= between[:_FOLLOWERS][-1]).sum())
        next_best = scores.iloc[len(first) : len(first) + count]
        if count > _FOLLOWERS and between[0] == between[count - 1]:
            yield _at_one_score("tied_followers", next_best)
        else:
            shown = [score_text(score) for score in next_best.iloc[:MOST_LISTED]]
            yield says("followers", count=count, names=row_names(next_best.index, shown))
    yield _at_one_score("last", last)


def score_text(score: float) -> str:
    return number(score, shown_style(np.array([score]), Style.PRECISE))


def extremes(values: "pd.Series[float]", count: int) -> "pd.Series[float]":
    """The largest values, with all that tie with the last of them."""
    numbers = values.to_numpy()
    order = np.argsort(-numbers, kind="stable")
    return values.take(order[numbers[order] >= numbers[order[:count][-1]] - ROUNDING])


def highest(values: "pd.Series[float]") -> "pd.Series[float]":
    """The largest value and all that tie with it, whatever their magnitude."""
    return values[values >= values.max() - ROUNDING * abs(values.max())]


def lowest(values: "pd.Series[float]") -> "pd.Series[float]":
    return -highest(-values)


def heaviest_and_lightest(
    weights: "pd.Series[float]", of: str, undirected: Collection[Any] = ()
) -> Iterator[Text]:
    """`of` is "indicators" or "dimensions". A negative weight is no fault in the `undirected`."""
    if np.ptp(weights.to_numpy()) <= ROUNDING:
        yield says(f"equal_{of}", count=len(weights), weight=number(weights.iloc[0], Style.PRECISE))
        return
    least = -extremes(-weights, 1)
    most = extremes(weights.drop(least.index), 3 if len(weights) > 5 else 1)
    yield says(f"heaviest_{of}", count=len(most), names=valued(most, Style.PRECISE))
    if least.iloc[0] >= -ROUNDING:
        yield says("lightest", count=len(least), names=valued(least, Style.PRECISE))
    else:
        negative = weights[weights < -ROUNDING].sort_values()
        is_dummy = negative.index.isin(undirected)
        if is_dummy.any():
            shown = valued(-extremes(-negative[is_dummy], 3), Style.PRECISE)
            yield says("negative_dummies", count=int(is_dummy.sum()), names=shown)
        if len(negative := negative[~is_dummy]):
            yield says("negative", count=len(negative), names=valued(negative, Style.PRECISE))


def suitability(adequacy: Adequacy, has_dummies: bool = False) -> Iterator[Text]:
    if adequacy.kmo is None or adequacy.bartlett_p is None:
        yield (
            says("singular_dummies")
            if has_dummies
            else Text("notes.singular", reason=adequacy.reason)
        )
        return
    correlated = adequacy.bartlett_p <= HIGH_P
    yield says(
        "tests_no_kmo" if np.isnan(adequacy.kmo) else "tests",
        kmo=adequacy.kmo,
        chi2=adequacy.bartlett_chi2,
        df=adequacy.bartlett_df,
        p=f" {p_value(adequacy.bartlett_p)}".replace(" ", "\xa0"),
    )
    if not correlated:
        yield says("suits_uncorrelated")
    elif adequacy.bartlett_df == 1:
        yield says("suits_pair")
    else:
        reached = (word for least, word in _KMO_VERDICTS if adequacy.kmo >= least)
        yield says(f"suits_{next(reached, 'poor')}")


def kept(tables: ComponentTables) -> Text:
    key = "kept_all" if tables.n_components == (tables.variances > 0).sum() else "kept"
    key = "kept_both" if key == "kept_all" and tables.n_components == 2 else key
    return says(key, count=tables.n_components, share=tables.kept_share)


def _at_one_score(key: str, scores: "pd.Series[Any]") -> Text:
    names, score = row_names(scores.index), score_text(scores.iloc[0])
    return says(key, count=len(scores), names=names, score=score)
