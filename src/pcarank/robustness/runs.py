"""The slow parts of the robustness checks, each run when it is first needed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pcarank.robustness.alternatives import alternative_ranks
from pcarank.robustness.bootstrap import Draws, bootstrap
from pcarank.robustness.choices import choices_of
from pcarank.robustness.joint import JointDraws, Overall
from pcarank.robustness.sample import Sample
from pcarank.robustness.sensitivity import Indices, sensitivity
from pcarank.support.arrays import Ints


@dataclass(frozen=True)
class Runs:
    sample: Sample
    n_draws: int
    seed: int
    vary: Mapping[str, Any] | None

    @cached_property
    def draws(self) -> Draws:
        return bootstrap(self.sample, self.n_draws, self.seed)

    @cached_property
    def alternatives(self) -> dict[str, Ints]:
        return alternative_ranks(self.sample)

    @cached_property
    def choices(self) -> dict[str, Any]:
        return choices_of(self.sample, self.vary)

    @cached_property
    def joint(self) -> JointDraws:
        return JointDraws(self.sample, self.choices)

    @cached_property
    def overall(self) -> Overall:
        return self.joint.overall(self.n_draws, self.seed)

    @cached_property
    def indices(self) -> Indices:
        return sensitivity(self.joint, self.seed)
