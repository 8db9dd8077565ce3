"""The analyses within and across dimensions, which the weights of such a study come from."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pcarank.analysis import Analysis, ComponentTables, StageTables
from pcarank.analysis.diagnostics import HIGH_P, LOW_KMO
from pcarank.analysis.system import is_directed
from pcarank.export.tables import Style
from pcarank.messages import Text
from pcarank.report.draft import Draft
from pcarank.report.sections.components import adequacy_columns, variance_columns
from pcarank.report.sections.loadings import (
    as_correlations,
    component_columns,
    definitions,
    held_shares,
    rotates_eigenvectors,
)
from pcarank.report.sections.readings import kept, says, suitability
from pcarank.report.wording import names, quoted, term, valued
from pcarank.spec.hierarchy import branches

_MOST_STAGES = 30


def add_dimensions(draft: Draft) -> None:
    analysis = draft.analysis
    stages, across = analysis.stages, analysis.across_dimensions
    draft.heading("components")
    tree = analysis.hierarchy
    is_given = tree["parent"][_has_given_weight(analysis)].dropna()
    unanalysed = tree.index[~tree.index.isin([*stages, *is_given])]
    alone = [says("unanalysed", names=names(unanalysed))] if len(unanalysed) else []
    draft.paragraph(says("staged"), *alone)
    every = list(stages.items())
    if across is not None:
        every.append((draft.words(term("across")), across))
    if every:
        draft.subheading("overview")
        _overview(draft, every)
        _variance(draft, every)
    if stages:
        draft.subheading("within")
        # From the lowest level up, as they were computed.
        levels = tree["level"]
        for name in sorted(stages, key=lambda name: -levels[name])[:_MOST_STAGES]:
            _stage(draft, stages[name], name)
        if len(stages) > _MOST_STAGES:
            draft.paragraph(says("first_stages", count=_MOST_STAGES, total=len(stages)))
    if across is not None:
        draft.subheading("across")
        _stage(draft, across, None)


def stage_suitability(analysis: Analysis) -> Iterator[Text]:
    tests = {name: tables.adequacy for name, tables in analysis.stages.items()}
    kmo = pd.Series({name: test.kmo for name, test in tests.items()}, dtype=float)
    p = pd.Series({name: test.bartlett_p for name, test in tests.items()}, dtype=float)
    # The KMO of two indicators is always 0.5, so their correlation is the only evidence.
    pairs = [name for name, test in tests.items() if test.bartlett_df == 1]
    kmo = kmo.mask(kmo.index.isin(pairs))
    if (passed := (kmo >= LOW_KMO) & (p <= HIGH_P)).any():
        yield says("stages_suit", names=valued(kmo[passed], Style.STATISTIC))
    if (low := kmo < LOW_KMO).any():
        yield says("stages_low_kmo", names=valued(kmo[low], Style.STATISTIC))
    if r := {n: analysis.stages[n].correlation.to_numpy()[0, 1] for n in pairs if p[n] <= HIGH_P}:
        yield says("stages_pairs", names=valued(pd.Series(r), Style.STATISTIC))
    if (p > HIGH_P).any():
        yield says("stages_uncorrelated", names=names(p.index[p > HIGH_P]))
    if p.isna().any():
        yield says("stages_singular", names=names(p.index[p.isna()]))
    if analysis.across_dimensions is not None:
        yield says("across_tested")
        yield from suitability(analysis.across_dimensions.adequacy)
    if given := analysis.spec.dimension_weights:
        yield says("weights_given" if len(given) == len(analysis.hierarchy) else "some_given")


def _overview(draft: Draft, stages: Sequence[tuple[str, ComponentTables]]) -> None:
    analyses = [tables for _, tables in stages]
    columns = [
        draft.column("dimension", [name for name, _ in stages], Style.TEXT),
        draft.column("variables", [(t.variances > 0).sum() for t in analyses], Style.COUNT),
        *adequacy_columns(draft, [tables.adequacy for tables in analyses]),
        draft.column("kept", [tables.n_components for tables in analyses], Style.COUNT),
        draft.column("kept_share", [tables.kept_share for tables in analyses], Style.PERCENT),
    ]
    table = draft.table("stage_adequacy", columns)
    draft.paragraph(says("stages_tested", table=table), *stage_suitability(draft.analysis))


def _variance(draft: Draft, stages: Sequence[tuple[str, ComponentTables]]) -> None:
    parts = [tables.variance.iloc[: tables.n_components] for _, tables in stages]
    variance = pd.concat(parts)
    owners = [name for name, tables in stages for _ in range(tables.n_components)]
    columns = [
        draft.column("dimension", owners, Style.TEXT),
        draft.column("component", [k + 1 for p in parts for k in range(len(p))], Style.COUNT),
        *variance_columns(draft, variance, "extracted"),
    ]
    if any(tables.is_rotated for _, tables in stages):
        columns += variance_columns(draft, variance, "rotated")
    table = draft.table("stage_variance", columns, says("kept_only"), labels=2, spanned=1)
    shares = [tables.kept_share for _, tables in stages]
    draft.paragraph(says("stage_shares", table=table, low=min(shares)))


def _has_given_weight(analysis: Analysis) -> list[bool]:
    spec = analysis.spec
    return [branch.name in spec.dimension_weights for branch in branches(spec.dimensions)]


def _stage(draft: Draft, tables: StageTables, dimension: str | None) -> None:
    weights = tables.weights
    loadings = strengths = tables.rotated_loadings
    notes = [says("by_pca"), *[says("by_varimax")] * tables.is_rotated]
    if weights.index.name == "indicator" and is_directed(draft.analysis, weights.index):
        notes.append(says("directed_loadings"))
    if rotates_eigenvectors(draft):
        notes.append(says("rotated_eigenvectors"))
    else:
        strengths = as_correlations(tables, loadings)
    cells, more_notes = component_columns(draft, loadings, strengths)
    columns = [
        draft.column(str(weights.index.name), weights.index, Style.TEXT),
        *cells,
        draft.column("communality", held_shares(tables), Style.STATISTIC),
        draft.column("stage_weight", weights, Style.PRECISE),
    ]
    key, name = "across" if dimension is None else "stage", quoted(dimension)
    table = draft.table(key, columns, *notes, *more_notes, weights=weights, name=name)
    opening = says(key, table=table, name=name)
    draft.paragraph(opening, kept(tables), *definitions(loadings, strengths))
