"""The principal component analysis, in the tables and order that SPSS gives it."""

from collections.abc import Sequence

import pandas as pd

from pcarank.analysis import Adequacy
from pcarank.analysis.diagnostics import LOW_COMMUNALITY
from pcarank.analysis.system import is_directed
from pcarank.export.tables import Column, Style
from pcarank.messages import Text
from pcarank.report.document import Math, Reference
from pcarank.report.draft import Draft
from pcarank.report.sections.indicators import indicator_column
from pcarank.report.sections.loadings import (
    as_correlations,
    component_columns,
    definitions,
    held_shares,
    rotates_eigenvectors,
)
from pcarank.report.sections.readings import highest, kept, lowest, says, suitability
from pcarank.report.sections.symbols import factor_symbol, score_symbol, titled, titles, written_sum
from pcarank.report.wording import MOST_LISTED, names, term, valued

_MOST_UNKEPT_ROWS, _MOST_EQUATIONS = 30, 10


def add_components(draft: Draft) -> None:
    analysis = draft.analysis
    draft.heading("components")
    draft.subheading("adequacy")
    if analysis.adequacy.kmo is None:
        draft.paragraph(*suitability(analysis.adequacy, bool(analysis.spec.categorical)))
    else:
        table = draft.table("adequacy", adequacy_columns(draft, [analysis.adequacy]), labels=0)
        caveats = [note for note in analysis.notes if note.code == "polychoric_tests"]
        draft.paragraph(says("tested", table=table), *suitability(analysis.adequacy), *caveats)
    draft.subheading("extracted")
    _communalities(draft)
    _variance(draft)
    draft.figure("scree")
    draft.subheading("loadings")
    _loadings(draft)
    draft.figure("loadings")
    draft.subheading("component_scores")
    _coefficients(draft)
    draft.figure("scores")
    # With one component, the arrows would only repeat the loadings.
    if analysis.n_components > 1:
        draft.figure("biplot")


def adequacy_columns(draft: Draft, tests: Sequence[Adequacy]) -> list[Column]:
    group = draft.words(term("group_bartlett"))
    return [
        draft.column("kmo", [test.kmo for test in tests], Style.STATISTIC),
        draft.column("chi2", [test.bartlett_chi2 for test in tests], Style.STATISTIC, group),
        draft.column("df", [test.bartlett_df for test in tests], Style.COUNT, group),
        draft.column("p", [test.bartlett_p for test in tests], Style.P_VALUE, group),
    ]


def variance_columns(draft: Draft, variance: pd.DataFrame, part: str) -> list[Column]:
    """`part` is "initial", "extracted" or "rotated"."""
    group, prefix = draft.words(term(f"group_{part}")), "rotated_" * (part == "rotated")
    total = variance["rotated_variance" if prefix else "eigenvalue"]
    return [
        draft.column("total", total, Style.STATISTIC, group),
        draft.column("share", variance[f"{prefix}share"], Style.PERCENT, group),
        draft.column("cumulative", variance[f"{prefix}cumulative"], Style.PERCENT, group),
    ]


def _communalities(draft: Draft) -> None:
    analysis = draft.analysis
    held, msa = held_shares(analysis), analysis.adequacy.msa
    style = Style.STATISTIC if analysis.indicators["scaled"].all() else Style.MEASURE
    columns = [
        indicator_column(draft, held),
        draft.column("initial", analysis.variances, style),
        draft.column("extraction", analysis.communalities, style),
    ]
    notes = [says("by_pca")]
    if not analysis.indicators["scaled"].all():
        columns.append(draft.column("rescaled", held, Style.STATISTIC))
    if msa is not None:
        columns.append(draft.column("msa", msa.reindex(held.index), Style.STATISTIC))
        notes.append(says("msa"))
    table = draft.table("communalities", columns, *notes, weights=analysis.weights)
    low = held[held < LOW_COMMUNALITY].sort_values()
    if f"{held.min():.1%}" == f"{held.max():.1%}":
        reading = says("held_alike", count=analysis.n_components, table=table, share=held.min())
    else:
        least = names(lowest(held).index)
        reading = says(
            "held",
            count=analysis.n_components,
            table=table,
            low=held.min(),
            high=held.max(),
            least=least,
        )
    poorly = [says("held_poorly", names=valued(low, Style.STATISTIC))] if len(low) else []
    if len(low) > MOST_LISTED:
        poorly = [says("many_held_poorly", count=len(low), total=held.count())]
    draft.paragraph(reading, *poorly)


def _variance(draft: Draft) -> None:
    analysis = draft.analysis
    variance, p, notes = analysis.variance, analysis.n_components, [says("by_pca")]
    if not draft.limits.is_workbook and len(variance) > p + _MOST_UNKEPT_ROWS:
        notes.append(says("first_components", count=p + 5, total=len(variance)))
        variance = variance.iloc[: p + 5]
    columns = [
        draft.column("component", range(1, len(variance) + 1), Style.COUNT),
        *variance_columns(draft, variance, "initial"),
        *variance_columns(draft, variance.iloc[:p].reindex(variance.index), "extracted"),
    ]
    if analysis.is_rotated:
        columns += variance_columns(draft, variance, "rotated")
    table = draft.table("variance", columns, *notes)
    sentences = [says("first_share", table=table, share=variance["share"].iloc[0]), kept(analysis)]
    if analysis.is_rotated:
        sentences.append(says("rotation_keeps_total"))
    counts = analysis.retention.drop("all")
    rules = [says(f"rule_{str(rule).rstrip('%')}", count=count) for rule, count in counts.items()]
    draft.paragraph(*sentences, says("other_rules", rules=rules))


def _loadings(draft: Draft) -> None:
    analysis = draft.analysis
    loadings, strengths = analysis.loadings, as_correlations(analysis, analysis.loadings)
    directed = [says("directed_loadings")] * is_directed(analysis)
    notes = [says("by_pca"), *directed]
    if not analysis.indicators["scaled"].all():
        notes.append(says("raw_loadings"))
    headings = titles(draft, rotated=False)
    table = _matrix(draft, "loadings", titled(loadings, headings), *notes, strengths=strengths)
    opening = says("loadings", table=table)
    if analysis.is_rotated:
        first = next(definitions(loadings, strengths))
        draft.paragraph(opening, first, says("then_rotated"))
        loadings = strengths = analysis.rotated_loadings
        if rotates_eigenvectors(draft):
            notes = [says("by_pca"), *directed, says("rotated_eigenvectors")]
        else:
            strengths = as_correlations(analysis, loadings)
        table = _matrix(
            draft,
            "rotated",
            titled(loadings, titles(draft)),
            *notes,
            says("by_varimax"),
            strengths=strengths,
        )
        opening = says("rotated", table=table)
    loadings = titled(loadings, analysis.component_symbols().tolist())
    draft.paragraph(opening, *definitions(loadings, strengths, analysis.component_names))


def _coefficients(draft: Draft) -> None:
    analysis, limits = draft.analysis, draft.limits
    if analysis.method == "composite" or limits.is_workbook:
        vectors = titled(analysis.eigenvectors, titles(draft, rotated=False))
        draft.paragraph(says("eigenvectors", table=_matrix(draft, "eigenvectors", vectors)))
    if analysis.method == "composite":
        _equations(draft)
    coefficients = titled(analysis.score_coefficients, titles(draft, unit_variance=True))
    table, first = _matrix(draft, "coefficients", coefficients), coefficients.iloc[:, 0]
    symbol = Math(factor_symbol(analysis.is_rotated).format("ik"))
    largest = valued(first.loc[highest(first.abs()).index], Style.STATISTIC)
    draft.paragraph(
        says("coefficients", table=table, symbol=symbol, component=first.name, largest=largest)
    )
    if analysis.method != "composite":
        _equations(draft)


def _equations(draft: Draft) -> None:
    analysis = draft.analysis
    vectors, symbol = analysis.scoring_vectors.to_numpy().T, score_symbol(analysis)
    key = "equations" if len(vectors) <= _MOST_EQUATIONS else "first_equations"
    draft.paragraph(says(key, count=min(len(vectors), _MOST_EQUATIONS)))
    for number, vector in enumerate(vectors[:_MOST_EQUATIONS], 1):
        draft.equation(*written_sum(symbol.format(number), vector.tolist(), "z_{}"))


def _matrix(
    draft: Draft,
    key: str,
    matrix: pd.DataFrame,
    *notes: Text,
    strengths: pd.DataFrame | None = None,
) -> Reference:
    columns, more_notes = component_columns(draft, matrix, strengths)
    columns.insert(0, indicator_column(draft, matrix))
    return draft.table(key, columns, *notes, *more_notes, weights=draft.analysis.weights)
