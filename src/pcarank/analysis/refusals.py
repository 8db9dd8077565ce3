"""Options that only a finished fit can show to be unusable."""

from pcarank.analysis.clusters import Clustering
from pcarank.analysis.fitted import Fitted
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec.hierarchy import branches


def check_against_fit(fitted: Fitted) -> None:
    """Now, and not when a table is first asked for."""
    study, spec = fitted.study, fitted.study.spec
    if spec.component_names:
        _check_component_names(fitted)
    if spec.clusters is not None:
        if any(branch.name == "cluster" for branch in branches(spec.dimensions)):
            raise DataError("errors.reserved_dimension", name="cluster")
        Clustering(fitted)
    if not study.table.remote:
        _ = study.dataset.groups


def _check_component_names(fitted: Fitted) -> None:
    spec = fitted.study.spec
    if spec.dimensions or spec.method == "equal":
        raise DataError("errors.no_components_to_name")
    components, count = fitted.overall_stage.components, len(spec.component_names)
    if count != components.p:
        remedy = Remedy("remedies.one_per_name", {"components": count}, count=count)
        remedies = [remedy] if count <= components.spectrum.kept("all") else []
        raise DataError("errors.component_name_count", *remedies, count=count, kept=components.p)
