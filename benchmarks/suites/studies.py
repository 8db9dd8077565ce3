"""Study features beside the flat run, and a saved model beside a fitted pipeline."""

from functools import partial

import numpy as np
from case import Case
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tables import table

import pcarank
from pcarank.sklearn import PCAIndex
from suites.fitting import ranking


def cases(folder):
    n, random = 100_000, np.random.default_rng(0)
    numbers = table(n, 50)
    names = list(numbers.columns)
    keys = {
        "unit": np.repeat([f"unit {i}" for i in range(n // 20)], 20),
        "year": 2000 + np.arange(n) % 20,
    }
    frame = numbers.assign(**keys, weight=random.uniform(0.5, 2, n))
    gappy = numbers.mask(random.random(numbers.shape) < 0.01).assign(**keys)
    dimensions = {f"d{k}": names[10 * k : 10 * k + 10] for k in range(5)}
    for label, fixed in (("defaults", {}), ("5 components", {"components": 5})):
        run = partial(ranking, id="unit", columns=names, **fixed)
        flat = run(frame.drop(columns="year"))
        features = {
            "panel": run(frame, time="year"),
            "5 dimensions": run(frame.drop(columns="year"), dimensions=dimensions),
            "survey weights": run(frame.drop(columns="year"), row_weights="weight"),
            "5 grades": run(frame.drop(columns="year"), grades=5),
            "interpolating 1% gaps": run(gappy, time="year", missing="interpolate"),
        }
        for name, ours in features.items():
            target = 1 / 3 if "interpolating" in name else 1 / 1.5
            yield Case(f"100,000 × 50, {label}, {name}", "the flat run", ours, flat, target)

    pcarank.evaluate(numbers, components=5).model.save(folder / "model.json")
    model = pcarank.load_model(folder / "model.json")
    pipeline = make_pipeline(StandardScaler(), PCA(5)).fit(numbers)
    index = PCAIndex(components=5).fit(numbers)
    for rows in (numbers.iloc[:1], table(1_000_000, 50)):
        size, peer = f"{len(rows):,} × 50", partial(pipeline.transform, rows)
        for name, score in (("model.score", model.score), ("PCAIndex.transform", index.transform)):
            yield Case(f"`{name}`, {size}", "pipeline's `transform`", partial(score, rows), peer)
    ours, peer = partial(PCAIndex(components=5).fit, numbers), partial(pipeline.fit, numbers)
    yield Case("`PCAIndex.fit`, 100,000 × 50", "pipeline's `fit`", ours, peer)
