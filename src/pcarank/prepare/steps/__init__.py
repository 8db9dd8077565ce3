"""What is done to the values before they are directed and scaled: the same in a fit and a model."""

from collections.abc import Iterable, Mapping
from typing import Any

from pcarank.load import Dataset
from pcarank.prepare.columns import Columns
from pcarank.prepare.steps.base import Step, Steps, Values
from pcarank.prepare.steps.filling import ConstantFill, missing_remedies
from pcarank.prepare.steps.group_means import GroupMeans
from pcarank.prepare.steps.interpolation import Interpolation
from pcarank.prepare.steps.level_scores import LevelScores
from pcarank.prepare.steps.logarithms import Logarithms
from pcarank.prepare.steps.ratios import Ratios
from pcarank.prepare.steps.winsorising import JrcTreatment, Winsorising

__all__ = [
    "Step",
    "Steps",
    "Values",
    "fit_steps",
    "missing_remedies",
    "replay_steps",
    "restored_step",
    "saved_step",
]

STEPS: tuple[type[Step], ...] = (
    Ratios,
    ConstantFill,
    GroupMeans,
    Interpolation,
    Logarithms,
    Winsorising,
    JrcTreatment,
    LevelScores,
)
"""In the order in which they apply."""


def fit_steps(dataset: Dataset, columns: Columns) -> Values:
    values = Values(dataset, Steps(columns))
    with values.naming_cells():
        for kind in STEPS:
            values = values.after(kind.fitted(values))
    return values


def replay_steps(dataset: Dataset, columns: Columns, steps: Iterable[Step]) -> Values:
    values = Values(dataset, Steps(columns))
    with values.naming_cells():
        for step in steps:
            values = values.after(step.bound(values))
    return values


def saved_step(step: Step) -> dict[str, Any]:
    return {"step": step.name, **step.saved()}


def restored_step(saved: Mapping[str, Any], count: int) -> Step:
    for kind in STEPS:
        if kind.name == saved["step"]:
            return kind.restored(saved, count)
    raise ValueError("'step' is not valid")
