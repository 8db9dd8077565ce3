"""What is done to the values before they are standardised: the same in a fit and in a model."""

from dataclasses import dataclass

from pcarank.load import Dataset
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.prepare.directions import Directions
from pcarank.prepare.filling import ConstantFill, Fill, interpolation, mean_fill, median_fill
from pcarank.support.arrays import Floats


@dataclass(frozen=True)
class Steps:
    """Missing values are filled, and then a value with a target becomes its distance."""

    fill: Fill | None
    directions: Directions

    @classmethod
    def fitted(
        cls, dataset: Dataset, directions: Directions, fill_values: Floats | None = None
    ) -> "Steps":
        """A saved model gives its `fill_values`; interpolation is always within the new rows."""
        fill = _fitted_fill(dataset) if fill_values is None else ConstantFill(fill_values)
        return cls(fill, directions)

    @property
    def fill_values(self) -> Floats | None:
        return self.fill.values if isinstance(self.fill, ConstantFill) else None

    def filled(self, block: Floats, start: int) -> Floats:
        return block if self.fill is None else self.fill(block, start)

    def __call__(self, block: Floats, start: int) -> Floats:
        return self.directions.with_distances(self.filled(block, start))


def missing_remedies(*methods: str) -> list[Remedy]:
    return [Remedy(f"remedies.missing_{method}", {"missing": method}) for method in methods]


def _fitted_fill(dataset: Dataset) -> Fill | None:
    table, roles, missing = dataset.table, dataset.roles, dataset.spec.missing
    if missing == "mean":
        return mean_fill(table, roles.positions, roles.row_weights is not None)
    if missing not in ("median", "interpolate"):
        return None
    if table.remote:
        remedies = missing_remedies("mean", "skip")
        raise DataError("errors.not_on_a_cluster", *remedies, option=f"missing={missing}")
    if missing == "median":
        return median_fill(table, roles.indicators, dataset.row_weights())
    if dataset.panel is None:
        raise DataError("errors.interpolate_without_time", *missing_remedies("mean", "median"))
    return interpolation(table, roles.indicators, dataset.panel)
