"""Which ranks are stable and which are not."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis.standing import standing
from pcarank.export.cells import label, number
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.sections.indicators import indicator_column
from pcarank.report.sections.rows import add_row_table
from pcarank.report.wording import MOST_LISTED, listed, names, phrases, quoted, row_name, row_names
from pcarank.robustness import Robustness

_says = phrases("report_robustness")
_MOST_INFLUENTIAL = 10
_INTERVAL_STYLES = {
    **dict.fromkeys(("rank", "low", "high"), Style.COUNT),
    **dict.fromkeys(("share_first", "share_top"), Style.PERCENT),
}


def add_robustness(draft: Draft, robustness: Robustness) -> None:
    draft.heading("robustness")
    draft.paragraph(
        _says(
            "procedure",
            drawn=_says("rows" if draft.analysis.time is None else "units"),
            draws=robustness.draws,
            seed=robustness.seed,
            level=_level(robustness),
        ),
        *[_says("steps_fixed")] * (len(draft.analysis.changed.columns) > 0),
        _says("meaning"),
    )
    if robustness.notes:
        draft.bullets([note] for note in robustness.notes)
    draft.subheading("rank_intervals")
    _rank_intervals(draft, robustness)
    draft.figure("intervals")
    draft.subheading("weight_intervals")
    _weight_intervals(draft, robustness)
    draft.subheading("alternatives")
    _alternatives(draft, robustness)
    draft.subheading("omissions")
    _without_indicators(draft, robustness.leave_one_out)
    _without_rows(draft, robustness.influential_rows)


def stability(robustness: Robustness) -> Iterator[Text]:
    rows, period, _ = standing(robustness.ranks)
    yield _says("resampled" if period is None else "resampled_panel", period=period)
    leaders = rows[rows["rank"] == 1]
    shares = [f"{share:.1%}" for share in leaders["share_first"].iloc[:MOST_LISTED]]
    if len(leaders) > 1:
        yield _says("first_shared", names=row_names(leaders.index, shares))
    else:
        verdict = "first_stable" if leaders["high"].iloc[0] == 1 else "first_unstable"
        leader = row_name(leaders.index, 0)
        yield _says(verdict, name=leader, share=shares[0], high=leaders["high"].iloc[0])
    if len(rivals := rows[(rows["rank"] > 1) & (rows["low"] == 1)]):
        yield _says("rivals", names=row_names(rivals.index))
    if (top := robustness.top) > 1 and len(rows) > top:
        inside = rows.index[rows["high"] <= top]
        yield _says("top_stable" if len(inside) else "top_none", top=top, names=row_names(inside))
        if len(either := rows.index[(rows["low"] <= top) & (rows["high"] > top)]):
            yield _says("top_open", top=top, names=row_names(either))


def _level(robustness: Robustness) -> str:
    return f"{100 * robustness.level:.6g}%"


def _rank_intervals(draft: Draft, robustness: Robustness) -> None:
    note = _says("interval_note", level=_level(robustness), draws=robustness.draws)
    table = add_row_table(
        draft, "rank_intervals", robustness.ranks, _INTERVAL_STYLES, note, top=robustness.top
    )
    draft.paragraph(_says("intervals", table=table), *stability(robustness))
    rows = standing(robustness.ranks).rows
    spans = (rows["high"] - rows["low"]).to_numpy()
    if not spans.any():
        draft.paragraph(_says("all_exact"))
        return
    exact, widest = rows.index[spans == 0], int(spans.argmax())
    draft.paragraph(
        _says("exact" if len(exact) else "none_exact", names=row_names(exact)),
        _says(
            "widths",
            median=f"{np.median(spans) + 1:g}",
            name=row_name(rows.index, widest),
            low=rows["low"].iloc[widest],
            high=rows["high"].iloc[widest],
        ),
    )


def _weight_intervals(draft: Draft, robustness: Robustness) -> None:
    weights = robustness.weights
    columns = [indicator_column(draft, weights)]
    columns += [draft.column(str(key), values, Style.PRECISE) for key, values in weights.items()]
    note = _says("interval_note", level=_level(robustness), draws=robustness.draws)
    table = draft.table("weight_intervals", columns, note, weights=weights["weight"], sortable=True)
    widest = weights.iloc[int((weights["high"] - weights["low"]).argmax())]
    low, high = number(widest["low"], Style.PRECISE), number(widest["high"], Style.PRECISE)
    key = "weights_fixed" if low == high else "widest_weight"
    sentences = [_says(key, table=table, name=quoted(widest.name), low=low, high=high)]
    if len(unsigned := weights.index[(weights["low"] < 0) & (weights["high"] > 0)]):
        sentences.append(_says("sign_open", names=names(unsigned)))
    draft.paragraph(*sentences)


def _alternatives(draft: Draft, robustness: Robustness) -> None:
    own, ranks = draft.analysis.method, robustness.methods
    spearman = robustness.spearman.drop(own)
    every = ranks.to_numpy()
    mine = ranks[own].to_numpy()
    others = ranks[spearman.index].to_numpy()
    shifts = np.abs(others - mine[:, None])
    changes_leader = (others[mine == 1] > 1).any(axis=0)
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
    table = draft.table("alternatives", columns, *_panel_note(draft))
    changing = [
        alternative for alternative, flag in zip(alternatives, changes_leader, strict=True) if flag
    ]
    draft.paragraph(
        _says(
            "agreement",
            table=table,
            count=len(alternatives),
            low=number(spearman.min(), Style.STATISTIC),
            high=number(spearman.max(), Style.STATISTIC),
            alternative=alternatives[int(spearman.argmin())],
        ),
        _says(
            "leader_moves" if changing else "leader_stays", names=listed(changing, len(changing))
        ),
    )
    ranks = ranks[[own, *spearman.index]].rename(columns={own: "rank"})
    styles = dict.fromkeys(ranks.columns, Style.COUNT)
    table = add_row_table(draft, "ranks_by_alternative", ranks, styles, _says("alternatives_note"))
    steady = int((np.ptp(every, axis=1) == 0).sum())
    draft.paragraph(_says("steady", table=table, steady=steady, total=len(every)))


def _without_indicators(draft: Draft, found: pd.DataFrame) -> None:
    changes = found["leader_changes"]
    columns = [
        draft.column("omitted", found.index, Style.TEXT),
        draft.column("spearman", found["spearman"], Style.STATISTIC),
        draft.column("mean_shift", found["mean_shift"], Style.POINTS),
        draft.column("max_shift", found["max_shift"], Style.COUNT),
        draft.column("most_moved", found["most_moved"], Style.TEXT),
        draft.column("leader_changes", _yes_or_no(draft, changes.tolist()), Style.TEXT),
    ]
    table = draft.table("leave_one_out", columns, *_panel_note(draft), sortable=True)
    if not found["max_shift"].any():
        draft.paragraph(_says("nothing_moves", table=table))
        return
    worst = found.iloc[int(found["mean_shift"].argmax())]
    draft.paragraph(
        _says(
            "most_missed",
            table=table,
            name=quoted(worst.name),
            shift=worst["mean_shift"],
            low=number(found["spearman"].min(), Style.STATISTIC),
        ),
        _says(
            "leader_depends_on" if changes.any() else "leader_always_stays",
            names=names(found.index[changes]),
        ),
    )


def _without_rows(draft: Draft, found: pd.DataFrame) -> None:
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
            change=number(change, Style.PRECISE),
        )
    )


def _panel_note(draft: Draft) -> list[Text]:
    return [] if draft.analysis.time is None else [_says("any_period")]


def _yes_or_no(draft: Draft, flags: list[bool]) -> list[str]:
    return [draft.words(_says("yes" if flag else "no")) for flag in flags]
