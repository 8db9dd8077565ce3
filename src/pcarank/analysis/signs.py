"""Asking which way is up, where no indicator says."""

import numpy as np

from pcarank.core.fit import Design, Standardised
from pcarank.core.signs import signs_by_first_entry
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy

_NAMED = 3


def require_directions(z: Standardised, design: Design) -> None:
    """Each analysis of indicators needs one that has a direction."""
    for _, node in design.tree.walk() if not design.sign_guide.all() else ():
        columns = node.columns[z.varying[node.columns]]
        if node.dimensions or not len(columns) or design.sign_guide[columns].any():
            continue
        scatter = z.scatter.columns(columns)
        first = scatter.eigenvectors(scatter.eigen()[1][:, :1])
        order = np.argsort(-(first * signs_by_first_entry(first))[:, 0].round(9), kind="stable")
        names, count = design.names[columns[order]], min(_NAMED, max(len(order) // 2, 1))
        ends = [list(names[:count]), list(names[::-1][:count])]
        shares = z.mean[columns[order]]
        # What marks the better-off is usually the rarer.
        if shares[:count].sum() > shares[-count:].sum():
            ends.reverse()
        remedies = (
            Remedy("remedies.better", {"directions": {e[0]: "+"}}, column=e[0]) for e in ends
        )
        raise DataError("categories.no_direction", *remedies, one=ends[0], other=ends[1])
