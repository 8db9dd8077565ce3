"""The levels of a study, as the leading columns of a table."""

import numpy as np

from pcarank.analysis import Analysis
from pcarank.report.draft import Draft
from pcarank.report.wording import term
from pcarank.support.arrays import Ints

_NAMED_LEVELS = 5


def depth_of(analysis: Analysis) -> int:
    """The levels of dimensions."""
    return int(analysis.hierarchy["level"].max()) if analysis.spec.dimensions else 0


def level_heading(draft: Draft, level: int) -> str:
    """From 1. The indicators are the level below the last of dimensions."""
    depth = depth_of(draft.analysis)
    if depth <= 1:
        return draft.words(term("column_indicator" if level > depth else "column_dimension"))
    ordinal = draft.words(term("ordinals")).split()[level - 1] if level <= _NAMED_LEVELS else level
    return draft.words(term("last_level" if level > depth else "level", ordinal=ordinal))


def system_order(analysis: Analysis) -> Ints:
    """The indicators' places, dimension by dimension, which is how a report numbers them."""
    names = analysis.weights.index
    if not analysis.spec.dimensions:
        return np.arange(len(names))
    return names.get_indexer(analysis.weights_by_dimension.index.get_level_values(-1))
