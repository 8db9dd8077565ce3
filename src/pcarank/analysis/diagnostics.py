"""Notes on what looks doubtful in a fit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from pcarank.analysis.components import Adequacy, ComponentTables
from pcarank.analysis.fitted import Fitted
from pcarank.analysis.outliers import outlier_notes
from pcarank.core.adequacy import duplicate_groups, running_against
from pcarank.core.conventions import CONVENTIONS
from pcarank.core.fit import Stage, Standardised, fit
from pcarank.core.methods import to_weights
from pcarank.core.signs import signs_by_sum
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy

LOW_KMO, HIGH_P, LOW_COMMUNALITY = 0.6, 0.05, 0.4
_NOTABLE_WEIGHT_CHANGE = 0.01


def diagnostics(
    fitted: Fitted, overall: ComponentTables, dimensions: Mapping[str, ComponentTables]
) -> Iterator[Note]:
    design = fitted.study.design
    is_nested, uses_pca = bool(design.tree.dimensions), design.method != "equal"
    yield from outlier_notes(fitted)
    if uses_pca and not is_nested:
        yield from _suitability(overall.adequacy)
    elif uses_pca and (
        weak := [name for name, tables in dimensions.items() if _is_weak(tables.adequacy)]
    ):
        yield Note("notes.weak_dimensions", dimensions=weak)
    yield from _columns(fitted)
    for stage in fitted.stages.values() if uses_pca else ():
        yield from _stage(stage, is_only=not is_nested)
    yield from _weights(fitted)
    yield from _convention(fitted)


def _suitability(adequacy: Adequacy) -> Iterator[Note]:
    if adequacy.kmo is None or adequacy.msa is None or adequacy.bartlett_p is None:
        yield Note("notes.singular", reason=adequacy.reason)
        return
    if adequacy.kmo < LOW_KMO:
        yield Note("notes.low_kmo", kmo=adequacy.kmo, columns=list(adequacy.msa.nsmallest(3).index))
    if adequacy.bartlett_p > HIGH_P:
        yield Note("notes.bartlett", p=adequacy.bartlett_p)


def _is_weak(adequacy: Adequacy) -> bool:
    if adequacy.kmo is None or adequacy.bartlett_p is None:
        return False
    # The KMO of two indicators is always 0.5.
    return adequacy.bartlett_p > HIGH_P or (adequacy.kmo < LOW_KMO and adequacy.bartlett_df != 1)


def _columns(fitted: Fitted) -> Iterator[Note]:
    components = fitted.overall_stage.components
    correlation, names = components.spectrum.scatter.correlation(), components.names
    if groups := duplicate_groups(correlation):
        alike = [Text("common.group", members=list(names[group])) for group in groups]
        repeats = [name for group in groups for name in names[group][1:]]
        remedy = Remedy("remedies.keep_first", {"exclude": repeats})
        remedies = [remedy] if len(names) - len(repeats) >= 2 else []
        yield Note("notes.duplicate_columns", *remedies, groups=alike)
    first = components.eigenvectors[:, :1]
    first = (first * signs_by_sum(first, names))[:, 0]
    opposed = running_against(correlation, first, fitted.z.n_rows)
    # A target or an interval is a deliberate choice, and has no opposite to suggest.
    opposed &= ~np.isin(np.flatnonzero(fitted.z.varying), fitted.study.directions.has_target)
    if opposed.any():
        yield Note("notes.runs_against", columns=list(names[opposed]))


def _stage(stage: Stage, is_only: bool) -> Iterator[Note]:
    components = stage.components
    if components.p > max(stage.wanted, 1):
        yield Note("notes.cut_widened", wanted=max(stage.wanted, 1), kept=components.p)
    elif stage.wanted < 1 and is_only:
        yield Note("notes.none_qualified")
    held = (components.loadings**2).sum(axis=1) / components.spectrum.scatter.diagonal()
    if (held < LOW_COMMUNALITY).any():
        yield Note("notes.low_communality", columns=list(components.names[held < LOW_COMMUNALITY]))


def _weights(fitted: Fitted) -> Iterator[Note]:
    design = fitted.study.design
    negative = to_weights(fitted.weighing.coefficients) < -1e-10
    if negative.any():
        remedy, columns = Remedy("remedies.method_abs", {"method": "abs"}), design.names[negative]
        yield Note("notes.negative_weights", remedy, columns=list(columns), method=design.method)
    if fitted.scale.is_flat:
        yield Note("notes.all_tied")


def _convention(fitted: Fitted) -> Iterator[Note]:
    study = fitted.study
    if study.spec.convention == "standard":
        return
    design = replace(study.design, convention=CONVENTIONS["standard"])
    try:
        standard = fit(Standardised(study.moments, fitted.slope, design), design)[0].coefficients
    except DataError:
        return
    change = np.abs(to_weights(standard) - to_weights(fitted.weighing.coefficients))
    if change.max() > _NOTABLE_WEIGHT_CHANGE:
        yield Note(
            "notes.convention_bites",
            Remedy("remedies.standard", {"convention": "standard"}),
            convention=study.spec.convention,
            cause=Text(f"common.fault_of_{study.spec.convention}"),
            column=design.names[change.argmax()],
            change=change.max(),
        )
    components = fitted.overall_stage.components
    keeps_all = components.is_rotated and components.p == len(components.names)
    if keeps_all and components.convention.rotates_eigenvectors_as_in_r:
        yield Note("notes.shares_reshuffled")
