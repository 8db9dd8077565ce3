"""What a result looks like in a terminal and in a notebook."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from rich.cells import cell_len

from pcarank.analysis import Analysis, ComponentTables
from pcarank.analysis.standing import standing
from pcarank.export.grids import Block, cell_text, grid, is_long
from pcarank.export.phrases import direction_names, p_value
from pcarank.export.tables import Grid
from pcarank.messages import Lang, Text, printable, say
from pcarank.messages.notes import Note
from pcarank.robustness import Robustness
from pcarank.robustness.verdict import choice_name
from pcarank.spec import BLENDING_METHODS, RANKING_COLUMNS
from pcarank.support.writing import numbered

_FORMULA_TERMS = 12
_LINE_WIDTH = 96


def summary(analysis: Analysis, lang: Lang, shown: int | None = None) -> Iterator[Block]:
    spec, indicators = analysis.spec, analysis.indicators
    yield say(
        "summary.heading",
        lang,
        rows=analysis.n_rows,
        indicators=len(indicators),
        method=spec.method,
        convention=spec.convention,
    )
    if spec.dimensions:
        yield grid("dimensions", _dimensions(analysis), lang, shown)
    elif spec.method != "equal":
        yield "\n".join(_components(analysis, lang))
    weights = pd.DataFrame(
        {"direction": direction_names(indicators, lang), "weight": analysis.weights}
    )
    if spec.dimensions:
        weights.insert(0, "dimension", indicators["dimension"])
    if "label" in indicators:
        weights.insert(0, "label", indicators["label"])
    if is_long(weights, shown):
        weights = weights.sort_values("weight", ascending=False, kind="stable")
    yield grid("weights", weights, lang, shown)
    yield "\n".join(_formulas(analysis, lang))
    yield ranking_grid(analysis.ranking, lang, shown, bool(spec.clusters))
    if spec.group is not None:
        yield _groups(analysis, lang, shown)
    if spec.clusters:
        yield grid("clusters", analysis.clusters, lang, shown, analysis.clusters.columns[2:])
    if analysis.n_periods > 1:
        changes = analysis.rank_changes
        yield grid("rank_changes", changes, lang, shown, changes.index.names)


def ranking_grid(
    ranking: pd.DataFrame, lang: Lang, shown: int | None, is_clustered: bool = False
) -> Grid:
    ours = [*RANKING_COLUMNS, *["cluster"] * is_clustered]
    return _by_row("ranking", ranking, lang, shown, ranking.columns.difference(ours))


def robustness_summary(robustness: Robustness, lang: Lang, shown: int | None) -> Iterator[Block]:
    settings: dict[str, Any] = {
        "level": robustness.level,
        "draws": robustness.draws,
        "top": robustness.top,
    }
    yield verdict_lines(robustness, lang)
    yield _by_row("intervals", robustness.overall, lang, shown, **settings)
    indices = robustness.sensitivity.sort_values("total", ascending=False, kind="stable")
    yield grid("sensitivity", indices.rename(lambda c: choice_name(c).text(lang)), lang, shown)
    yield grid("weight_intervals", robustness.weights, lang, shown, **settings)
    yield grid("spearman", robustness.spearman.to_frame(), lang, shown)
    yield grid("leave_one_out", robustness.leave_one_out, lang, shown)


def verdict_lines(robustness: Robustness, lang: Lang) -> str:
    sentences = (*robustness.findings(), *robustness.scope())
    return "\n".join(printable(sentence.text(lang)) for sentence in sentences)


def note_lines(notes: Iterable[Note], lang: Lang) -> Iterator[str]:
    return (say("summary.note", lang, note=note.advice(lang)) for note in notes)


def _by_row(
    title: str,
    frame: pd.DataFrame,
    lang: Lang,
    shown: int | None,
    dimensions: Iterable[str] = (),
    **params: Any,
) -> Grid:
    """Of a table too long to show, the ranked rows; of such a panel, its last period."""
    typed = {*frame.index.names, *dimensions}
    if is_long(frame, shown):
        frame = frame.iloc[: int(frame["rank"].count()) or None]
    if frame.index.nlevels > 1 and is_long(frame, shown):
        rows, period, _ = standing(frame)
        found = grid(title, rows, lang, shown, typed, **params)
        heading = say("summary.last_period", lang, title=found.title, period=cell_text(period))
        return replace(found, title=heading)
    return grid(title, frame, lang, shown, typed, **params)


def _groups(analysis: Analysis, lang: Lang, shown: int | None) -> Grid:
    """Over all periods."""
    grouping = analysis.grouping
    groups, total = grouping.by_group(pooled=True), grouping.total(pooled=True)
    title, between = cell_text(grouping.title(lang)), cell_text(total["between"].iloc[0], ".1%")
    names = [*grouping.worded(groups.index, lang), say("summary.all_groups", lang)]
    frame = pd.concat([groups, total[groups.columns]]).set_axis(pd.Index(names, name=title))
    return grid("groups", frame, lang, shown, [title], group=title, between=between or "–")


def _components(tables: ComponentTables, lang: Lang) -> Iterator[str]:
    p, adequacy = tables.n_components, tables.adequacy
    key = "summary.kept_rotated" if tables.is_rotated else "summary.kept"
    yield say(key, lang, p=p, share=tables.kept_share)
    counts = [f"{rule} {count}" for rule, count in tables.retention.items()]
    yield say("summary.rules", lang, counts=counts)
    if adequacy.bartlett_p is not None:
        key = "summary.adequacy_no_kmo" if pd.isna(adequacy.kmo) else "summary.adequacy"
        yield say(key, lang, p_value=p_value(adequacy.bartlett_p), **vars(adequacy))


def _dimensions(analysis: Analysis) -> pd.DataFrame:
    tree, stages = analysis.hierarchy, analysis.stages
    found = tree[["indicators", "weight"]]
    if analysis.method != "equal":
        kept = [stages[name].n_components if name in stages else None for name in tree.index]
        found.insert(1, "components", pd.Series(kept, tree.index, "Int64"))
    indented = ["  " * (level - 1) + str(name) for name, level in tree["level"].items()]
    return found.set_axis(pd.Index(indented, name="dimension"))


def _formulas(analysis: Analysis, lang: Lang) -> Iterator[str]:
    score = say("summary.score", lang)
    is_minmax = analysis.spec.scaling == "minmax"
    if analysis.method in BLENDING_METHODS and not (analysis.spec.dimensions or is_minmax):
        letter = "F" if analysis.method == "composite" else "f"
        shares = analysis.component_weights
        names = [f"{letter}({cell_text(name)})" for name in analysis.component_names]
        yield _sum(score, shares.tolist(), names or numbered(letter, len(shares)))
    coefficients = analysis.coefficients
    terms = (f"{'u' if is_minmax else 'z'}({cell_text(name)})" for name in coefficients.index)
    if intercept := analysis.intercept:
        yield _sum(score, [intercept, *coefficients], ["", *terms])
    else:
        yield _sum(score, coefficients.tolist(), terms)
    key = "z_meaning" if analysis.indicators["scaled"].all() else "z_meaning_unscaled"
    yield say(f"summary.{'u_meaning' if is_minmax else key}", lang)
    if analysis.spec.per or analysis.spec.transform or analysis.spec.winsorize:
        changed = analysis.n_changed.items()
        counts = [Text(f"summary.changed_{step}", count=count) for step, count in changed]
        yield say("summary.changed", lang, counts=counts)


def _sum(left: str, coefficients: list[float], terms: Iterable[str]) -> str:
    parts = [
        f"{'−' if coefficient < 0 else '+'} {abs(coefficient):#.4g} {term}".rstrip()
        for coefficient, term in zip(coefficients[:_FORMULA_TERMS], terms, strict=False)
    ]
    parts[0] = parts[0].removeprefix("+ ")
    lines = [f"{left} ="]
    for part in [*parts, *["+ …"] * (len(coefficients) > _FORMULA_TERMS)]:
        if cell_len(lines[-1]) + cell_len(part) >= _LINE_WIDTH:
            lines.append(" " * cell_len(left))
        lines[-1] += f" {part}"
    return "\n".join(lines)
