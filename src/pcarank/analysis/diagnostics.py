"""Notes on what looks doubtful in a fit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from pcarank.analysis.categories import grade_shares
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
from pcarank.spec import BLENDING_METHODS

LOW_KMO, HIGH_P, LOW_COMMUNALITY = 0.6, 0.05, 0.4
_NOTABLE_WEIGHT_CHANGE = 0.01


def diagnostics(
    fitted: Fitted, overall: ComponentTables, dimensions: Mapping[str, ComponentTables]
) -> Iterator[Note]:
    design = fitted.study.design
    is_nested, uses_pca = bool(design.tree.dimensions), design.method != "equal"
    yield from outlier_notes(fitted)
    yield from _latent(fitted)
    if uses_pca and not is_nested:
        has_dummies = fitted.study.values.steps.columns.is_dummy.any() or fitted.study.roles.dummies
        if has_dummies and overall.adequacy.kmo is None:
            yield Note("notes.singular", reason=Text("categories.dummies_sum_to_one"))
        else:
            yield from _suitability(overall.adequacy)
    elif uses_pca and (
        weak := [name for name, tables in dimensions.items() if _is_weak(tables.adequacy)]
    ):
        yield Note("notes.weak_dimensions", dimensions=weak)
    yield from _columns(fitted)
    stages = (fitted.stages.get(node.name) for _, node in design.tree.walk())
    for stage in filter(None, stages) if uses_pca else ():
        yield from _stage(stage, design.method, is_only=not is_nested)
    yield from _weights(fitted)
    yield from _convention(fitted)
    yield from _grades(fitted)


def _latent(fitted: Fitted) -> Iterator[Note]:
    if (latent := fitted.study.latent) is None:
        return
    names = fitted.study.design.names
    yield Note("categories.polychoric_tests")
    for key, marked in (
        ("perfect", latent.perfect),
        ("empty", latent.has_empty_cells & ~latent.perfect),
    ):
        if pairs := [
            Text("common.group", members=list(names[p])) for p in np.argwhere(np.triu(marked))
        ]:
            yield Note(f"categories.{key}_tables", pairs=pairs)
    if latent.lowest_eigenvalue < -1e-9:
        yield Note("categories.not_positive_definite", lowest=float(latent.lowest_eigenvalue))


def _grades(fitted: Fitted) -> Iterator[Note]:
    if isinstance(fitted.study.spec.grades, int):
        shares = grade_shares(fitted)
        if len(empty := shares.index[shares == 0]):
            yield Note("categories.empty_grades", grades=list(empty), largest=shares.max())


def _suitability(adequacy: Adequacy) -> Iterator[Note]:
    if adequacy.kmo is None or adequacy.msa is None or adequacy.bartlett_p is None:
        yield Note("notes.singular", reason=adequacy.reason)
        return
    if adequacy.kmo < LOW_KMO and adequacy.bartlett_df != 1:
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
    is_dummy = fitted.study.values.steps.columns.is_dummy[fitted.z.varying]
    # Perfect polychoric correlations have a note of their own.
    groups = [] if fitted.study.latent else duplicate_groups(correlation)
    if groups := [own for group in groups if len(own := group[~is_dummy[group]]) > 1]:
        alike = [Text("common.group", members=list(names[group])) for group in groups]
        repeats = [name for group in groups for name in names[group][1:]]
        remedy = Remedy("remedies.keep_first", {"exclude": repeats})
        remedies = [remedy] if len(names) - len(repeats) >= 2 else []
        yield Note("notes.duplicate_columns", *remedies, groups=alike)
    first, guide = components.eigenvectors[:, :1], components.sign_guide
    first = (first * signs_by_sum(first, guide, names)[0])[:, 0]
    opposed = running_against(correlation, first, fitted.z.n_rows) & (guide != 0)
    # A target or an interval is a deliberate choice, and has no opposite to suggest.
    numbers, directions = np.flatnonzero(fitted.z.varying), fitted.study.directions
    opposed &= ~np.isin(numbers, directions.has_target)
    if opposed.any():
        are_costs = directions.signs[numbers[opposed]] < 0
        kinds = "costs" if are_costs.all() else "both" if are_costs.any() else "benefits"
        yield Note(
            "notes.runs_against", columns=list(names[opposed]), advice=Text(f"notes.check_{kinds}")
        )


def _stage(stage: Stage, method: str, is_only: bool) -> Iterator[Note]:
    components = stage.components
    if stage.kept_only_contrasts:
        yield Note("notes.only_contrast", columns=list(components.names), kept=components.p)
    elif components.p > max(stage.wanted, 1):
        yield Note("notes.cut_widened", wanted=max(stage.wanted, 1), kept=components.p)
    elif stage.wanted < 1 and is_only:
        yield Note("notes.none_qualified")
    held = (components.loadings**2).sum(axis=1) / components.spectrum.scatter.sums_of_squares()
    # An index of assets is expected to hold little of most dummies.
    if components.sign_guide.all() and (held < LOW_COMMUNALITY).any():
        yield Note("notes.low_communality", columns=list(components.names[held < LOW_COMMUNALITY]))
    omits = method in BLENDING_METHODS and components.convention.omits_unsigned
    if omits and not components.has_sign.all():
        numbers = (np.flatnonzero(~components.has_sign) + 1).tolist()
        yield Note("notes.unsigned_components", numbers=numbers, columns=list(components.names))


def _weights(fitted: Fitted) -> Iterator[Note]:
    design = fitted.study.design
    negative = (to_weights(fitted.weighing.coefficients) < -1e-10) & (design.sign_guide != 0)
    if negative.any():
        remedies = [Remedy("remedies.method_abs", {"method": "abs"})] * bool(
            design.sign_guide.all()
        )
        yield Note(
            "notes.negative_weights",
            *remedies,
            columns=list(design.names[negative]),
            method=design.method,
        )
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
        fault = study.spec.convention if fitted.z.centred.all() else "uncentred"
        yield Note(
            "notes.convention_bites",
            Remedy("remedies.standard", {"convention": "standard"}),
            convention=study.spec.convention,
            cause=Text(f"common.fault_of_{fault}"),
            column=design.names[change.argmax()],
            change=change.max(),
        )
    components = fitted.overall_stage.components
    keeps_all = components.is_rotated and components.p == len(components.names)
    if keeps_all and components.convention.rotates_eigenvectors_as_in_r:
        yield Note("notes.shares_reshuffled")
