"""Which ranks are stable and which are not."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.standing import standing
from pcarank.export.cells import label, number, shown_style
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.sections.indicators import indicator_column
from pcarank.report.sections.readings import ROUNDING, extremes, lowest
from pcarank.report.sections.rows import add_row_table
from pcarank.report.wording import listed, names, phrases, quoted, row_name, row_names
from pcarank.robustness import Robustness
from pcarank.robustness.verdict import on_choices
from pcarank.spec.robustness import OFFSETS
from pcarank.support.writing import share_text

_says = phrases("report_robustness")
_MOST_INFLUENTIAL = 10
_ON_OMISSIONS = ("heaviest_indicators_only", "farthest_rows_only")
_INTERVAL_STYLES = {
    "rank": Style.COUNT,
    "median": Style.POINTS,
    **dict.fromkeys(("low", "high"), Style.COUNT),
    **dict.fromkeys(("share_first", "share_top"), Style.PERCENT),
}


def add_robustness(draft: Draft, robustness: Robustness) -> None:
    draft.heading("robustness")
    described = (_described(choice, of, draft) for choice, of in robustness.varied.items())
    draft.paragraph(_says("procedure", draws=robustness.draws, seed=robustness.seed))
    draft.bullets([item] for item in described)
    _, not_varied = robustness.scope()
    is_prepared = len(draft.analysis.changed.columns) > 0 or "winsorize" in robustness.varied
    draft.paragraph(
        not_varied, *[_says("steps_fixed")] * (is_prepared and "sample" in robustness.varied)
    )
    on_omissions = [note for note in robustness.notes if note.code in _ON_OMISSIONS]
    if on_draws := [note for note in robustness.notes if note.code not in _ON_OMISSIONS]:
        draft.paragraph(*on_draws)
    draft.subheading("rank_intervals")
    _rank_intervals(draft, robustness)
    draft.figure("intervals")
    if len(robustness.varied) > 1:
        draft.subheading("sensitivity")
        _sensitivity(draft, robustness)
        draft.figure("sensitivity")
    draft.subheading("weight_intervals")
    _weight_intervals(draft, robustness)
    draft.subheading("alternatives")
    _alternatives(draft, robustness)
    draft.subheading("omissions")
    if on_omissions:
        draft.paragraph(*on_omissions)
    _without_indicators(draft, robustness)
    _without_rows(draft, robustness.influential_rows)


def stability(robustness: Robustness) -> Iterator[Text]:
    yield from robustness.findings(row_names)


def _described(choice: str, values: Any, draft: Draft) -> Text:
    if choice == "sample":
        return _says("vary_sample" if draft.analysis.time is None else "vary_units")
    if choice == "dimension_weights":
        return _says("vary_dimension_weights", low=f"{1 - values:g}", high=f"{1 + values:g}")
    if choice == "indicators":
        return _says("vary_indicators", count=len(values))
    worded = [_value(choice, value) for value in values]
    return _says("vary_values", choice=_says(f"choice_{choice}"), values=worded)


def _value(choice: str, value: object) -> Text:
    if isinstance(value, str):
        return _says(
            f"{'alternative' if choice == 'method' or value in OFFSETS else choice}_{value}"
        )
    if isinstance(value, float):
        return _says(f"{choice}_share", share=share_text(value))
    return _says("components_count", count=value)


def _level(robustness: Robustness) -> str:
    return share_text(robustness.level)


def _rank_intervals(draft: Draft, robustness: Robustness) -> None:
    overall, note = robustness.overall, _says("overall_note", level=_level(robustness))
    styles = _INTERVAL_STYLES | ({} if (overall["median"] % 1).any() else {"median": Style.COUNT})
    table = add_row_table(draft, "rank_intervals", overall, styles, note, top=robustness.top)
    draft.paragraph(_says("intervals", table=table), *stability(robustness))
    rows = standing(overall).rows
    spans = rows["high"] - rows["low"] + 1
    if spans.max() > 1:
        alone = standing(robustness.ranks).rows
        widths = _says(
            "widths",
            median=f"{spans.median():g}",
            names=row_names(rows.index[spans == spans.max()]),
            most=spans.max(),
        )
        narrow = _says("sample_alone", median=f"{(alone['high'] - alone['low'] + 1).median():g}")
        draft.paragraph(widths, *[narrow] * (list(robustness.varied) != ["sample"]))
    if draft.limits.is_workbook:
        note = _says("interval_note", level=_level(robustness), draws=robustness.draws)
        add_row_table(draft, "sample_intervals", robustness.ranks, styles, note, top=robustness.top)


def _sensitivity(draft: Draft, robustness: Robustness) -> None:
    indices = robustness.sensitivity.sort_values("total", ascending=False, kind="stable")
    choices = [draft.words(_says(f"choice_{choice}")) for choice in indices.index]
    columns = [draft.column("choice", choices, Style.TEXT)]
    columns += [
        draft.column(f"index_{key}", values, Style.POINTS) for key, values in indices.items()
    ]
    table = draft.table(
        "sensitivity",
        columns,
        _says("index_error", error=np.ceil(100 * robustness.sensitivity_error) / 100),
    )
    draft.paragraph(
        _says("sobol", table=table), *on_choices(indices["total"], robustness.sensitivity_error)
    )


def _weight_intervals(draft: Draft, robustness: Robustness) -> None:
    weights = robustness.weights
    widest = extremes(weights["high"] - weights["low"], 1)
    if widest.iloc[0] < ROUNDING:
        draft.paragraph(_says("weights_constant"))
        return
    columns = [indicator_column(draft, weights)]
    columns += [draft.column(str(key), values, Style.PRECISE) for key, values in weights.items()]
    note = _says("interval_note", level=_level(robustness), draws=robustness.draws)
    table = draft.table("weight_intervals", columns, note, weights=weights["weight"], sortable=True)
    key = "widest_weight" if widest.iloc[0] >= 5e-5 else "weights_fixed"
    sentences = [
        _says(
            key, table=table, names=names(widest.index), width=number(widest.iloc[0], Style.PRECISE)
        )
    ]
    if len(unsigned := weights.index[(weights["low"] < 0) & (weights["high"] > 0)]):
        sentences.append(_says("sign_open", names=names(unsigned)))
    draft.paragraph(*sentences)


def _alternatives(draft: Draft, robustness: Robustness) -> None:
    own, ranks = draft.analysis.method, robustness.methods
    spearman = robustness.spearman.drop(own)
    latest, period, start = standing(ranks.rename(columns={own: "rank"}))
    every, when = latest.to_numpy(), _says("in_period", period=period) if period else ""
    mine = ranks[own].to_numpy()
    others = ranks[spearman.index].to_numpy()
    shifts = np.abs(others - mine[:, None])
    changes_leader = ((others[start:] == 1) != (mine[start:, None] == 1)).any(axis=0)
    alternatives = [_says(f"alternative_{alternative}") for alternative in spearman.index]
    columns = [
        draft.column(
            "alternative", [draft.words(alternative) for alternative in alternatives], Style.TEXT
        ),
        draft.column("spearman", spearman, Style.STATISTIC),
        draft.column("mean_shift", shifts.mean(axis=0), Style.POINTS),
        draft.column("max_shift", shifts.max(axis=0), Style.COUNT),
        draft.column("leader_changes", _yes_or_no(draft, changes_leader.tolist()), Style.TEXT),
    ]
    table = draft.table(
        "alternatives", columns, *[_says("last_leader", period=period)] * bool(period)
    )
    changing = [
        alternative for alternative, flag in zip(alternatives, changes_leader, strict=True) if flag
    ]
    least = [_says(f"alternative_{alternative}") for alternative in lowest(spearman).index]
    draft.paragraph(
        _says(
            "agreement" if shifts.any() else "all_agree",
            table=table,
            count=len(alternatives),
            low=number(spearman.min(), Style.STATISTIC),
            high=number(spearman.max(), Style.STATISTIC),
            alternative=listed(least, len(least)),
        ),
        _says(
            "leader_moves" if changing else "leader_stays",
            names=listed(changing, len(changing)),
            when=when,
        ),
    )
    ranks = ranks[[own, *spearman.index]].rename(columns={own: "rank"})
    styles = dict.fromkeys(ranks.columns, Style.COUNT)
    table = add_row_table(draft, "ranks_by_alternative", ranks, styles, _says("alternatives_note"))
    steady = int((np.ptp(every, axis=1) == 0).sum())
    draft.paragraph(_says("steady", table=table, steady=steady, total=len(every), when=when))


def _without_indicators(draft: Draft, robustness: Robustness) -> None:
    found = robustness.leave_one_out
    changes, tied = found["leader_changes"], robustness.most_moved
    moved = found["most_moved"].tolist()
    for k in np.flatnonzero(found["max_shift"]).tolist():
        name = moved[k] if draft.analysis.row_names is None else row_name(tied.index, k)
        moved[k] = draft.words(_says("moved", count=int(tied.iloc[k]), name=name))
    columns = [
        draft.column("omitted", found.index, Style.TEXT),
        draft.column("spearman", found["spearman"], Style.STATISTIC),
        draft.column("mean_shift", found["mean_shift"], Style.POINTS),
        draft.column("max_shift", found["max_shift"], Style.COUNT),
        draft.column("most_moved", moved, Style.TEXT),
        draft.column("leader_changes", _yes_or_no(draft, changes.tolist()), Style.TEXT),
    ]
    table = draft.table("leave_one_out", columns, *_panel_note(draft), sortable=True)
    if not found["max_shift"].any():
        draft.paragraph(_says("nothing_moves", table=table))
        return
    worst = extremes(found["mean_shift"], 1)
    draft.paragraph(
        _says(
            "most_missed",
            table=table,
            name=names(worst.index),
            shift=worst.iloc[0],
            low=number(found["spearman"].min(), Style.STATISTIC),
        ),
        _says(
            "leader_depends_on" if changes.any() else "leader_always_stays",
            when=""
            if draft.analysis.time is None
            else _says("some_period" if changes.any() else "every_period"),
            names=names(found.index[changes]),
        ),
    )


def _without_rows(draft: Draft, found: pd.DataFrame) -> None:
    if abs(found["weight_change"].iloc[0]) < ROUNDING:
        return
    found = found if draft.limits.is_workbook else found.iloc[:_MOST_INFLUENTIAL]
    columns = [
        *draft.labels(found.index),
        draft.column("most_changed", [label(name) for name in found["indicator"]], Style.TEXT),
        draft.column("weight_change", found["weight_change"], Style.PRECISE),
    ]
    table = draft.table("influential", columns)
    change = found["weight_change"].iloc[0]
    draft.paragraph(
        _says(
            "most_influential" if abs(change) >= 5e-5 else "none_influential",
            table=table,
            name=row_name(found.index, 0),
            indicator=quoted(found["indicator"].iloc[0]),
            change=number(change, shown_style(columns[-1].values, Style.PRECISE)),
        )
    )


def _panel_note(draft: Draft) -> list[Text]:
    return [] if draft.analysis.time is None else [_says("any_period")]


def _yes_or_no(draft: Draft, flags: list[bool]) -> list[str]:
    return [draft.words(_says("yes" if flag else "no")) for flag in flags]
