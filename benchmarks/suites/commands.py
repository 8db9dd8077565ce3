"""Every feature through `pcarank rank`, beside a script of pandas, scikit-learn and `Rotator`."""

from functools import partial

from case import Case
from peers.features import FEATURES
from peers.reports import WRITERS
from processes import module, rank
from tables import LARGE_FILE_ROWS, for_feature, named, saved

from pcarank.spec import Spec, to_toml

SMALL, LARGE, REPORTED, RESAMPLED = (60, 11), (240_000, 21), (40_000, 14), (2_500, 17)


def cases(folder):
    data, spec, theirs = folder / "data.csv", folder / "study.toml", folder / "theirs.csv"
    script = partial(module, "peers.script")
    for n, m in (SMALL, LARGE):
        for name, feature in FEATURES.items():
            saved(frame := for_feature(feature, n, m, seed=5), data)
            spec.write_text(to_toml(Spec.of(**feature.options_for(frame))))
            ours = rank(data, "--spec", spec)
            yield Case(f"{name}, {n:,} × {m}", "script", ours, script(name, data, theirs))
    for suffix, large in LARGE_FILE_ROWS.items():
        for n in (SMALL[0], large):
            path = saved(named(n, 13, seed=5), folder / f"data.{suffix}")
            peer = script("defaults", path, theirs)
            yield Case(f"from {suffix}, {n:,} × 13", "script", rank(path), peer)
    for n, m in (SMALL, REPORTED):
        saved(named(n, m, seed=5).assign(name=[f"region {row}" for row in range(n)]), data)
        for suffix in WRITERS:
            ours = rank(data, output=f"ours{suffix}") if suffix else rank(data, "--figures", folder)
            peer = script("report", data, folder / f"theirs{suffix}")
            yield Case(f"to {suffix[1:] or 'figure files'}, {n:,} × {m}", "script", ours, peer)
    for n, m in (SMALL, RESAMPLED):
        saved(named(n, m, seed=5), data)
        ours, peer = rank(data, "--robustness"), script("robustness", data, theirs)
        yield Case(f"`--robustness`, {n:,} × {m}", "script", ours, peer)
    for n, m in (SMALL, LARGE):
        ours = module("pcarank", "inspect", saved(named(n, m), data))
        yield Case(f"`inspect`, {n:,} × {m}", "`rank`", ours, rank(data), 1)
