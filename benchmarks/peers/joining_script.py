"""The least script that builds a panel from downloads and ranks it.

python -m peers.joining_script INPUT OUTPUT
"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

source, target = Path(sys.argv[1]), Path(sys.argv[2])
if source.is_dir():
    columns = {}
    for path in sorted(source.glob("*.csv")):
        wide = pd.read_csv(path, encoding="gbk", skiprows=3, index_col=0).dropna(how="all")
        columns[path.stem] = wide.rename(columns=lambda year: int(year[:4])).stack()
    panel = pd.concat(columns, axis=1).dropna()
else:
    panel = pd.read_csv(source).pivot(index=["firm", "year"], columns="item", values="value")
pca = PCA(0.85)
scores = pca.fit_transform(StandardScaler().fit_transform(panel)) @ pca.explained_variance_ratio_
ranking = pd.DataFrame({"score": scores}, panel.index)
ranking["rank"] = ranking.groupby(level=1)["score"].rank(ascending=False, method="min")
ranking.sort_values("rank").to_csv(target)
