"""Plain matplotlib scripts for each figure. They leave labels where they fall."""

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure


def save(script, inches, file, file_format, result, **options):
    figure = Figure(figsize=inches)
    script(figure.subplots(), result, **options)
    figure.tight_layout()
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(file, format=file_format, dpi=300)


def scree(ax, result):
    x = np.arange(1, len(result.variance) + 1)
    ax.plot(x, result.variance["eigenvalue"], "o-", label="Eigenvalue")
    ax.plot(x, result.chance_eigenvalues, ":", label="Parallel analysis")
    ax.axhline(1, linestyle="--", label="Kaiser criterion")
    ax.axvline(result.n_components + 0.5, linestyle="-.", label="Cut")
    ax.set(xlabel="Principal component", ylabel="Eigenvalue")
    twin = ax.twinx()
    twin.plot(x, 100 * result.variance["cumulative"], "s-", label="Cumulative variance")
    twin.set_ylabel("Cumulative variance (%)")
    ax.legend(handles=[*ax.lines, *twin.lines])


def loadings(ax, result):
    _heat_map(ax, result.rotated_loadings, "Loading")


def correlation(ax, result):
    matrix = result.correlation
    _heat_map(ax, matrix.where(np.tri(len(matrix), dtype=bool)), "Correlation")


def weights(ax, result):
    _bars(ax, result.weights.sort_values(), "Weight")


def scores(ax, result):
    _points(ax, result.component_scores, labels=20)


def biplot(ax, result):
    pair = result.component_scores.iloc[:, :2]
    _points(ax, pair / pair.std(), labels=10)
    tips = 2 * result.loadings.iloc[:, :2]
    for name in (tips**2).sum(axis=1).nlargest(10).index:
        ax.arrow(0, 0, *tips.loc[name], color="C1", head_width=0.05)
        ax.text(*tips.loc[name], name, color="C1", size=7)


def ranking(ax, result):
    ranked = result.ranking["score"]
    _bars(ax, (ranked if len(ranked) <= 60 else _ends(ranked, 15))[::-1], "Score")


def contributions(ax, result):
    shown = _ends(result.ranking, 5).index
    _heat_map(ax, result.contributions.loc[shown].T, "Contribution to the score")


def intervals(ax, result, robustness):
    ranks = robustness.ranks[::-1]
    ax.hlines(ranks.index, ranks["low"], ranks["high"], linewidth=4, label="90% interval")
    ax.plot(ranks["rank"], ranks.index, "o", label="Rank")
    ax.set_xlabel("Rank")
    ax.grid(axis="y")
    ax.legend()


def trend(ax, result):
    for unit, line in result.scores_by_period.iterrows():
        ax.plot(line.index, line)
        ax.text(line.index[-1], line.iloc[-1], unit, size=7)
    ax.set(xlabel="year", ylabel="Score")


def profile(ax, result):
    latest = result.ranking.xs(2024, level="year")[result.dimension_weights.index]
    for name in latest:
        ax.plot(latest[name], [name] * len(latest), "|", color="grey")
    for unit, row in _ends(latest, 3).iterrows():
        ax.plot(row, row.index, "o-", label=unit)
    ax.axvline(0)
    ax.set_xlabel("Dimension score")
    ax.legend()


def _ends(table, count):
    return pd.concat([table.head(count), table.tail(count)])


def _bars(ax, values, label):
    ax.bar_label(ax.barh(values.index.astype(str), values), fmt="%.3f", size=7)
    ax.axvline(0)
    ax.set_xlabel(label)


def _heat_map(ax, table, label):
    image = ax.imshow(table, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
    ax.set_xticks(range(table.shape[1]), table.columns, rotation=90)
    ax.set_yticks(range(table.shape[0]), table.index)
    for (y, x), value in np.ndenumerate(table):
        if not np.isnan(value):
            ax.text(x, y, f"{value:.2f}", ha="center", va="center", size=6)
    ax.figure.colorbar(image, label=label)


def _points(ax, table, labels):
    x, y = table["PC1"], table["PC2"]
    if len(table) <= 60:
        ax.scatter(x, y)
        named = table.index
    else:
        ax.figure.colorbar(ax.hexbin(x, y, gridsize=90, bins="log"), label="Rows per cell")
        named = (x**2 + y**2).nlargest(labels).index
    for name in named:
        ax.annotate(name, (x[name], y[name]), (3, 3), textcoords="offset points", size=7)
    ax.axhline(0)
    ax.axvline(0)
    ax.set(xlabel="PC1", ylabel="PC2")
