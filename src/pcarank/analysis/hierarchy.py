"""The tree of a study as tables, in which weights multiply out."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from pcarank.analysis.fitted import Fitted
from pcarank.core.methods import to_weights
from pcarank.core.tree import ROOT, Node
from pcarank.messages.errors import DataError
from pcarank.spec.hierarchy import level_name
from pcarank.support.arrays import Ints

_NO_WEIGHT = 1e-12


def paths_of(tree: Node, labels: Mapping[str, str]) -> pd.DataFrame:
    """By the indicator's number, the dimensions above it: a column per level."""
    paths = {
        j: [labels[n] for n in path] for path, node in tree.walk() for j in node.columns.tolist()
    }
    levels = zip_longest(*(paths[j] for j in range(len(paths))))
    frame = pd.DataFrame(dict(enumerate(levels)), index=range(len(paths)), dtype=object)
    return frame.rename(columns=level_name)


def hierarchy(fitted: Fitted, labels: Mapping[str, str]) -> pd.DataFrame:
    tree, nodes = fitted.study.design.tree, fitted.weighing.nodes
    if not tree.dimensions:
        raise DataError("errors.no_dimensions")
    weights, found = to_weights(fitted.weighing.coefficients), {}
    for path, node in tree.walk():
        applied = to_weights(nodes[node.name].local)[len(node.columns) :]
        for child, stage_weight in zip(node.dimensions, applied, strict=True):
            leaves = child.leaves()
            found[child.name] = {
                "level": len(path) + 1,
                "parent": labels[path[-1]] if path else None,
                "indicators": len(leaves),
                "weight": weights[leaves].sum(),
                "within": _share(fitted, node, leaves),
                "stage_weight": stage_weight,
            }
    names = [path[-1] for path, _ in tree.walk() if path]
    index = pd.Index([labels[name] for name in names], name="dimension")
    return pd.DataFrame([found[name] for name in names], index)


def weights_by_dimension(
    fitted: Fitted, names: "pd.Index[Any]", labels: Mapping[str, str]
) -> pd.DataFrame:
    tree, shares = fitted.study.design.tree, hierarchy(fitted, labels)["within"]
    paths, within = paths_of(tree, labels), np.empty(len(names))
    for _, node in tree.walk():
        within[node.columns] = _share(fitted, node, node.columns[:, None])
    columns = {f"{level}_weight": path.map(shares).to_numpy(float) for level, path in paths.items()}
    columns |= {"within": within, "weight": to_weights(fitted.weighing.coefficients)}
    index = pd.MultiIndex.from_arrays([*(path for _, path in paths.items()), names])
    return pd.DataFrame(columns, index).iloc[tree.leaves()]


def _share(fitted: Fitted, node: Node, leaves: Ints) -> Any:
    """Of the node's weight, or of what that would be if it is 0. `leaves` is summed by rows."""
    own = to_weights(fitted.weighing.nodes[node.name].coefficients)
    total = 1 if node.name is ROOT else own.sum()
    return own[leaves].sum(axis=-1) / (total if abs(total) > _NO_WEIGHT else np.nan)
