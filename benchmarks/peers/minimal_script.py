"""The least that ranks a file: read, scale, PCA, score, sort and write.

python -m peers.minimal_script pandas|polars INPUT OUTPUT.csv
"""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

library, source, target = sys.argv[1:]
reader = "read_parquet" if source.endswith(".parquet") else "read_csv"


def scores_of(values):
    pca = PCA(5)
    scores = pca.fit_transform(StandardScaler().fit_transform(values)) @ pca.explained_variance_
    return {"score": scores, "score_100": 100 * (scores - scores.min()) / np.ptp(scores)}


if library == "pandas":
    import pandas as pd

    frame = getattr(pd, reader)(source).set_index("name")
    ranking = pd.DataFrame(scores_of(frame), frame.index).sort_values("score", ascending=False)
    ranking.insert(0, "rank", np.arange(1, len(ranking) + 1))
    ranking.to_csv(target)
else:
    import polars as pl

    frame = getattr(pl, reader)(source)
    ranking = frame.select("name").with_columns(**scores_of(frame.drop("name").to_numpy()))
    ranking.sort("score", descending=True).with_row_index("rank", 1).write_csv(target)
