"""The kinds and options of `Result.plot`, as types for editors."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, TypedDict

from pcarank.robustness import Robustness

Kind = Literal[
    "scree",
    "loadings",
    "correlation",
    "weights",
    "scores",
    "biplot",
    "ranking",
    "contributions",
    "trend",
    "profile",
    "groups",
    "dendrogram",
    "intervals",
    "sensitivity",
]


class PlotOptions(TypedDict, total=False):
    rows: Hashable | Iterable[Hashable]
    top: int | None
    bottom: int | None
    period: Hashable
    components: int | str | Sequence[int | str] | None
    dimension: str | None
    rotated: bool
    sort: bool
    labels: int | None
    by: Literal["indicator", "dimension"] | None
    of: Literal["scores", "ranks", "weights", "overall"]
    robustness: Robustness | bool | None
