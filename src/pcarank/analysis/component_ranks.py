"""The rows' scores and ranks on each kept component."""

from typing import Any

import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.model.ranking import blank_at_zero, ranking_order, ranks_by_row


def component_ranks(fitted: Fitted, vectors: pd.DataFrame, ranking: pd.DataFrame) -> pd.DataFrame:
    """The scores are Z times `vectors`."""
    study, order = fitted.study, fitted.order_and_ranks[0]
    columns: dict[str, Any] = {}
    for name, scores in zip(vectors.columns, fitted.project(vectors.to_numpy()).T, strict=True):
        tolerance = float(fitted.z.tie_tolerance(vectors[name].to_numpy())[0])
        own_order, own_ranks = ranking_order(scores, study.rows, study.blank, tolerance)
        ranks = ranks_by_row(own_order, own_ranks, len(scores))
        columns[name], columns[f"{name}_rank"] = scores[order], blank_at_zero(ranks[order])
    columns |= {"score": ranking["score"].array, "rank": ranking["rank"].array}
    return pd.DataFrame(columns, ranking.index)
