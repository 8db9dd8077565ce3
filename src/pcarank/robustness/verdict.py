"""The one verdict on a ranking, from the draws that vary all choices at once."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.standing import standing
from pcarank.messages import LISTED_AT_MOST, Text, listing
from pcarank.spec.robustness import VARIED
from pcarank.support.writing import label_text, share_text

NameRows = Callable[["pd.Index[Any]"], object]
_ROWS_PER_PLACE = 20
"""A rank is stable if its interval stays within one place of it for every so many rows."""
_ABOUT_EQUAL = 0.05


def plain_names(rows: "pd.Index[Any]") -> object:
    """A bare number would read as a rank, so its column's name goes before it."""
    labels = [label_text(label) for label in rows[:LISTED_AT_MOST]]
    return listing([f"{rows.name or '#'} {x}" if x.isdigit() else x for x in labels], len(rows))


def on_ranks(overall: pd.DataFrame, n_ranked: int, level: float, names: NameRows) -> Iterator[Text]:
    """Of a panel's last period, in which `n_ranked` rows have a rank."""
    rows, period, _ = standing(overall)
    when = "" if period is None else Text("robustness.in_period", period=period)
    if n_ranked == 1:
        yield Text("robustness.alone", period=period)
        return
    yield Text("robustness.opening", when=when, level=share_text(level))
    leaders, low, high = rows[rows["rank"] == 1], rows["low"], rows["high"]
    if len(leaders) > 1:
        yield Text("robustness.first_shared", names=names(leaders.index))
    else:
        share, reach = leaders["share_first"].iloc[0], leaders["high"].iloc[0]
        key = "robustness.first_stable" if reach == 1 else "robustness.first_unstable"
        yield Text(key, name=names(leaders.index), share=f"{share:.1%}", high=reach)
    if len(rivals := rows.index[(rows["rank"] > 1) & (low == 1)]):
        yield Text("robustness.rivals", names=names(rivals))
    slack = n_ranked // _ROWS_PER_PLACE
    is_stable = (high - rows["rank"] <= slack) & (rows["rank"] - low <= slack)
    bound = Text(f"robustness.{('exactly', 'within_one', 'within')[min(slack, 2)]}", places=slack)
    kind = "all" if is_stable.all() else "some" if is_stable.any() else "none"
    counts = {"count": int(is_stable.sum()), "total": len(rows)}
    yield Text(
        f"robustness.{kind}_stable", bound=bound, names=names(rows.index[is_stable]), **counts
    )
    first, last = _longest_overlap(low.to_numpy(), high.to_numpy())
    if last == first:
        yield Text("robustness.all_apart")
        return
    run = rows.iloc[first : last + 1]
    ends = {"first": run["rank"].iloc[0], "last": run["rank"].iloc[-1]}
    key = "not_apart" if ends["first"] < ends["last"] else "tied"
    yield Text(f"robustness.{key}", count=len(run), names=names(run.index), **ends)


def on_choices(totals: "pd.Series[float]", error: float) -> Iterator[Text]:
    if len(totals) > 1 and totals.max() > 0:
        close = totals[totals >= totals.max() - max(_ABOUT_EQUAL * totals.max(), 2 * error)]
        choices = [choice_name(choice) for choice in close.sort_values(ascending=False).index]
        yield Text(f"robustness.{'matter' if len(close) > 1 else 'matters'}_most", choices=choices)


def on_scope(choices: Collection[str], absent: Collection[str], is_nested: bool) -> Iterator[Text]:
    """What was varied, and what was not, apart from the choices that are `absent` from a study."""
    yield Text("robustness.varied", choices=[choice_name(choice) for choice in choices])
    others = [choice_name(choice) for choice in VARIED if choice not in {*choices, *absent}]
    others += [Text("robustness.grouping")] * is_nested
    yield Text("robustness.not_varied", choices=[*others, Text("robustness.never_varied")])


def choice_name(choice: object) -> Text:
    return Text(f"robustness.choice_{choice}")


def _longest_overlap(low: Any, high: Any) -> tuple[int, int]:
    """The first and last of the longest run of neighbours whose intervals have a rank in common."""
    best, first = (0, 0), 0
    for last in range(len(low)):
        while np.max(low[first : last + 1]) > np.min(high[first : last + 1]):
            first += 1
        if last - first > best[1] - best[0]:
            best = first, last
    return best
