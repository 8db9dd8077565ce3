"""Which of a study's analyses a figure shows."""

from pcarank.analysis import Analysis, StageTables
from pcarank.spec.checks import one_of

ACROSS = "*"


def stages_of(analysis: Analysis) -> dict[str, StageTables]:
    """The analyses that the weights of a study with dimensions come from."""
    across = analysis.across_dimensions
    return {**analysis.stages, **({} if across is None else {ACROSS: across})}


def stage_of(analysis: Analysis, dimension: str | None) -> Analysis | StageTables:
    if dimension is None:
        return analysis
    stages = stages_of(analysis)
    return stages[one_of("dimension", dimension, list(stages))]
