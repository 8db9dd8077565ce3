"""The analyst's choices that the joint draws vary, and the values of each."""

from collections.abc import Mapping
from typing import Any

from pcarank.messages.errors import DataError
from pcarank.prepare.numbering import Numbering
from pcarank.prepare.steps.two_valued import has_levels
from pcarank.robustness.alternatives import methods_for, possible_offsets
from pcarank.robustness.sample import Sample
from pcarank.spec import BLENDING_METHODS, Column
from pcarank.spec.robustness import OFFSETS, VARIED

USUAL_SHARE, USUAL_SPREAD = 0.025, 0.25
_MOST_CELLS_OF_VARIANTS = 10_000_000
"""Each way of preparing the table is held in memory."""


def choices_of(sample: Sample, vary: Mapping[str, Any] | None) -> dict[str, Any]:
    """By choice, its values; for `dimension_weights`, the spread. Unasked, all that apply."""
    study = sample.fitted.study
    found: dict[str, Any] = {}
    is_large = len(sample.rows) * len(study.names) > _MOST_CELLS_OF_VARIANTS
    for choice in VARIED:
        given = (
            (not is_large or choice not in ("winsorize", "missing"))
            if vary is None
            else vary.get(choice)
        )
        if not given:
            continue
        usual = _usual(sample, choice, found)
        values = usual if given is True else _checked(sample, choice, given)
        if values and (given is not True or not isinstance(values, tuple) or len(values) > 1):
            found[choice] = values
    if not found:
        raise DataError("robustness.nothing_varies", choices=list(vary or ()))
    return found


def _usual(sample: Sample, choice: str, earlier: Mapping[str, Any]) -> Any:
    study, spec = sample.fitted.study, sample.fitted.study.spec
    if choice == "method":
        return tuple(methods_for(sample))
    if choice == "components":
        uses_components = set(earlier.get("method", [spec.method])) != {"equal"}
        possible = {0, *possible_offsets(sample)} if uses_components else ()
        return tuple(name for name, offset in OFFSETS.items() if offset in possible)
    if choice == "scaling":
        return () if spec.unscaled else ("zscore", "minmax")
    if choice == "winsorize":
        values = ("none", USUAL_SHARE, spec.winsorize or "none")
        return () if has_levels(study.prepared).all() else tuple(dict.fromkeys(values))
    if choice == "missing":
        is_filled = study.summary.filled.any()
        return tuple(dict.fromkeys(("mean", "median", spec.missing))) if is_filled else ()
    if choice == "indicators":
        return _omissible(sample)
    return choice == "sample" or (USUAL_SPREAD if len(spec.dimension_weights) > 1 else None)


def _checked(sample: Sample, choice: str, values: Any) -> Any:
    study = sample.fitted.study
    if choice == "dimension_weights" and not study.spec.dimension_weights:
        return None
    if choice == "indicators":
        columns = study.values.steps.columns
        numbers = Numbering(study.table, columns).of(values, "vary")
        return tuple(dict.fromkeys(columns.sources[numbers]))
    refused = []
    if choice == "method" and not study.design.sign_guide.all():
        refused = [value for value in values if value not in BLENDING_METHODS]
    if choice == "scaling" and study.spec.unscaled:
        refused = [value for value in values if value == "minmax"]
    if choice == "components":
        refused = [value for value in values if value == "parallel"]
    if refused:
        raise DataError("robustness.not_allowed", choice=choice, values=refused)
    return values


def _omissible(sample: Sample) -> tuple[Column, ...]:
    """Columns without which two others, and one with a direction, are left."""
    study, varying = sample.fitted.study, sample.fitted.z.varying
    sources = study.values.steps.columns.sources
    columns = list(dict.fromkeys(sources[varying]))
    directed = set(sources[varying & (study.design.sign_guide != 0)])
    return (
        tuple(c for c in columns if len(directed) > 1 or c not in directed)
        if len(columns) > 2
        else ()
    )
