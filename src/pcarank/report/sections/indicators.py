"""The indicator system, the descriptive statistics and the correlations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcarank.analysis import Analysis
from pcarank.analysis.sources import once_per_column
from pcarank.analysis.system import is_directed
from pcarank.export.cells import label, number
from pcarank.export.phrases import direction_names
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.messages.notes import Note
from pcarank.report.document import Reference
from pcarank.report.draft import MOST_CELLS, Draft, named_column
from pcarank.report.sections.hierarchy import depth_of, level_heading, system_order
from pcarank.report.sections.readings import ROUNDING, highest, lowest, says
from pcarank.report.wording import listed, names, quoted, term
from pcarank.spec.hierarchy import level_name

_MOST_CORRELATED = 1000
_STRONGEST_PAIRS, _MOST_TIED_PAIRS = 15, 5
_FINDINGS = ("constant_columns", "duplicate_columns")
_OF_CORRELATIONS = ("polychoric_tests", "perfect_tables", "empty_tables", "not_positive_definite")
_NOTABLE_CORRELATION = 0.3


def add_indicators(draft: Draft) -> None:
    draft.heading("data")
    draft.subheading("system")
    _system(draft)
    _changes(draft)
    _input_notes(draft)
    draft.subheading("descriptives")
    _descriptives(draft)
    draft.subheading("correlation")
    count = int((~draft.analysis.indicators["constant"]).sum())
    if count > _MOST_CORRELATED:
        draft.paragraph(says("too_many_to_correlate", count=count))
    else:
        _correlations(draft)
        draft.figure("correlation")


def is_about_input(note: Note) -> bool:
    """Whether it tells how the table was read, and so is no finding."""
    is_left_out = note.code.endswith("_columns") and note.code not in _FINDINGS
    is_of_fit = note.key.startswith("notes.") or note.code in _OF_CORRELATIONS
    return is_left_out or note.code == "panel_assumed" or not is_of_fit


def _input_notes(draft: Draft) -> None:
    notes, named = filter(is_about_input, draft.analysis.notes), draft.analysis.row_names
    # The column that names the rows is not left out.
    shown = [[n] for n in notes if named is None or n.params.get("columns") != [named.name]]
    if shown:
        draft.paragraph(says("input_notes"))
        draft.bullets(shown)


def indicator_column(draft: Draft, table: "pd.DataFrame | pd.Series[float]") -> Column:
    return draft.column("indicator", table.index, Style.TEXT)


def _system(draft: Draft) -> None:
    analysis = draft.analysis
    order, depth = system_order(analysis), depth_of(analysis)
    indicators = analysis.indicators.iloc[order]
    kinds = indicators["direction"]
    columns = [
        named_column(level_heading(draft, level + 1), indicators[level_name(level)], Style.TEXT)
        for level in range(depth)
    ]
    columns += [
        draft.column("number", np.arange(len(indicators)) + 1, Style.COUNT),
        named_column(level_heading(draft, depth + 1), indicators.index, Style.TEXT),
    ]
    shown = ["unit", "definition"]
    columns += [
        draft.column(k, indicators[k].fillna("—"), Style.TEXT) for k in shown if k in indicators
    ]
    columns.append(draft.column("direction", direction_names(indicators, draft.lang), Style.TEXT))
    treatments = np.where(indicators["scaled"], "scaled", "unscaled")
    treatments = np.where(indicators["constant"], "constant", treatments)
    if (treatments != "scaled").any():
        worded = {kind: draft.words(term(kind)) for kind in set(treatments)}
        columns.append(draft.column("treatment", [worded[k] for k in treatments], Style.TEXT))
    weights = analysis.weights.iloc[order]
    columns.append(draft.column("weight", weights, Style.PRECISE))
    table = draft.table("system", columns, labels=depth + 2, spanned=depth, weights=weights)
    counts = kinds.value_counts()
    present = [kind for kind in ("benefit", "cost", "target", "interval", "none") if kind in counts]
    if present == ["benefit"]:
        draft.paragraph(says("all_benefits", table=table, count=len(kinds)))
        return
    parts = [says(f"count_{kind}", count=counts[kind]) for kind in present]
    draft.paragraph(says("system", table=table, count=len(kinds), kinds=parts))


def _changes(draft: Draft) -> None:
    """Where each indicator comes from, if that is not plain, and what each step did to it."""
    analysis = draft.analysis
    order = system_order(analysis)
    indicators, changed, weights, sources = (
        once_per_column(analysis, pd.DataFrame(table).iloc[order])
        for table in (analysis.indicators, analysis.changed, analysis.weights, analysis.sources)
    )
    origins = sources["column"]
    if "per" in indicators:
        pairs = zip(origins, indicators["per"], strict=True)
        origins = pd.Series([c if pd.isna(of) else f"{c} ÷ {of}" for c, of in pairs], sources.index)
    is_derived = origins.to_numpy(object) != indicators.index.to_numpy(object)
    if not _is_treated(analysis) and not is_derived.any():
        return
    shown = is_derived | changed.any(axis=1).to_numpy()
    columns = [indicator_column(draft, changed[shown])]
    if is_derived.any():
        columns.append(draft.column("source", origins[shown], Style.TEXT))
    group = draft.words(term("group_changed"))
    columns += [
        draft.column(f"by_{step}", counts.where(counts > 0), Style.COUNT, group)
        for step, counts in changed[shown].items()
    ]
    key = "changed" if _is_treated(analysis) else "sources"
    table = draft.table(key, columns, weights=weights["weight"][shown])
    draft.paragraph(says(key, table=table, count=int(changed.any(axis=1).sum())))


def _is_treated(analysis: Analysis) -> bool:
    return bool(analysis.changed.drop(columns="missing", errors="ignore").any(axis=None))


def _descriptives(draft: Draft) -> None:
    analysis = draft.analysis
    found = analysis.descriptives
    # A column that was centred beforehand has a mean of rounding error.
    found["mean"] = found["mean"].mask(found["mean"].abs() < 1e-12 * found["sd"], 0)
    columns = [indicator_column(draft, found), draft.column("n", found["n"], Style.COUNT)]
    columns += [
        draft.column(key, found[key], Style.MEASURE) for key in ("min", "max", "mean", "sd")
    ]
    if found["gaps"].any():
        columns.append(draft.column("gaps", found["gaps"], Style.COUNT))
    notes = [says("as_prepared" if _is_treated(analysis) else "own_units")]
    if analysis.spec.row_weights is not None:
        notes.append(says("weighted_moments"))
    if is_filled := found["gaps"].any() and analysis.spec.missing != "skip":
        notes.append(says("with_filled"))
    table = draft.table("descriptives", columns, *notes, weights=analysis.weights)
    spread = _spread(found, table, bool(analysis.indicators["scaled"].all()))
    draft.paragraph(*spread, *_missing(once_per_column(analysis, found["gaps"]), analysis))
    if is_filled and draft.limits.is_workbook and 4 * found["gaps"].sum() <= MOST_CELLS:
        filled = analysis.filled
        labels = draft.labels(filled.index)
        cells = [
            draft.column("indicator", filled["indicator"], Style.TEXT),
            draft.column("filled", filled["value"], Style.MEASURE),
        ]
        draft.table("filled", [*labels, *cells], labels=len(labels), sortable=True)


def _spread(found: pd.DataFrame, table: Reference, all_scaled: bool) -> Iterator[Text]:
    sds = found["sd"][found["sd"] > 0]
    low, high = number(sds.min(), Style.MEASURE), number(sds.max(), Style.MEASURE)
    if low == high:
        yield says("same_spread", table=table, sd=low)
    else:
        least, most = names(lowest(sds).index), names(highest(sds).index)
        yield says("spread", table=table, low=low, high=high, least=least, most=most)
        yield says("spread_removed" if all_scaled else "spread_counts")


def _missing(missing: "pd.Series[float]", analysis: Analysis) -> Iterator[Text]:
    if not missing.any():
        return
    most = highest(missing)
    name, total = names(most.index), missing.sum()
    key = "missing_only" if len(most) == 1 and total == most.iloc[0] else "missing_values"
    yield says(key, count=len(most), total=total, names=name, most=most.iloc[0])
    if carried := analysis.n_carried:
        yield says("carried", carried=carried, between=len(analysis.filled) - carried)


def _correlations(draft: Draft) -> None:
    analysis, correlation = draft.analysis, draft.analysis.correlation
    order = correlation.index.get_indexer(analysis.weights.index[system_order(analysis)])
    correlation = correlation.iloc[order[order >= 0], order[order >= 0]]
    kinds = [says("polychoric" if analysis.spec.correlation == "polychoric" else "pearson")]
    if is_directed(analysis):
        kinds.append(says("directed"))
    index, matrix = correlation.index, correlation.to_numpy()
    first, second = np.triu_indices(len(index), 1)
    pairs = matrix[first, second]
    if len(index) <= draft.limits.correlations:
        table = draft.table("correlation", _matrix(draft, correlation), *kinds)
    else:
        strongest = np.argsort(-np.abs(pairs), kind="stable")[:_STRONGEST_PAIRS]
        columns = [
            draft.column("indicator", index[first[strongest]], Style.TEXT),
            draft.column("other_indicator", index[second[strongest]], Style.TEXT),
            draft.column("correlation", pairs[strongest], Style.STATISTIC),
        ]
        notes = *kinds, says("matrix_too_large", count=len(index))
        table = draft.table("pairs", columns, *notes, labels=2)
    sizes = np.abs(pairs)
    tied = np.flatnonzero(sizes >= sizes.max() - ROUNDING)
    named = [
        says(
            "pair",
            first=quoted(index[first[k]]),
            second=quoted(index[second[k]]),
            r=number(pairs[k], Style.STATISTIC),
        )
        for k in tied[:_MOST_TIED_PAIRS]
    ]
    notable = int((sizes >= _NOTABLE_CORRELATION - ROUNDING).sum())
    if len(pairs) == 1:
        draft.paragraph(says("only_pair", table=table, pair=named[0]))
    elif sizes.max() <= ROUNDING:
        draft.paragraph(says("uncorrelated", table=table))
    else:
        draft.paragraph(
            says("correlations", total=len(pairs), notable=notable),
            says("strongest", table=table, count=len(tied), pairs=listed(named, len(tied))),
        )


def _matrix(draft: Draft, correlation: pd.DataFrame) -> list[Column]:
    """On a page, the lower triangle under the indicators' numbers, which are narrow."""
    rows = headings = [label(name) for name in correlation.index]
    matrix = correlation.to_numpy()
    if not draft.limits.is_workbook:
        numbered = draft.analysis.indicators.index[system_order(draft.analysis)]
        places = numbered.get_indexer(correlation.index)
        headings = [f"({place + 1})" for place in places]
        rows = [f"{heading} {name}" for heading, name in zip(headings, rows, strict=True)]
        matrix = np.where(np.tri(len(rows), dtype=bool), matrix, np.nan)
    cells = (named_column(h, v, Style.STATISTIC) for h, v in zip(headings, matrix.T, strict=True))
    return [draft.column("indicator", rows, Style.TEXT), *cells]
