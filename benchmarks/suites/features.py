"""Every option through `evaluate(...).ranking`, beside pandas, scikit-learn and `Rotator`."""

from functools import partial

from case import Case
from peers.features import FEATURES
from tables import for_feature

from suites.fitting import ranking


def cases(folder):
    for n, m in ((60, 11), (240_000, 21)):
        for name, feature in FEATURES.items():
            frame = for_feature(feature, n, m, seed=4)
            ours, peer = ranking(frame, **feature.options_for(frame)), partial(feature.rank, frame)
            yield Case(f"{name}, {n:,} × {m}", "script", ours, peer)
