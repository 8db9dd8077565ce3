"""The draws that vary all choices at once, against a loop over `evaluate`."""

import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from reports import Composed
from tables import EXAMPLES, RIVERS, correlated, panel

import pcarank
from pcarank import DataError, evaluate
from pcarank.cli import main
from pcarank.robustness.sensitivity import sobol_indices

TREE = {"A": {"A1": ["x0", "x1", "x2"], "A2": ["x3", "x4"]}, "B": ["x5", "x6", "x7"]}


def skewed(n=40, m=8):
    frame = np.exp(correlated(n, m, factors=3) / 2 - 5)
    frame.iloc[[1, 7, 9], [0, 6]] = np.nan
    return frame


def without(members, column):
    if isinstance(members, dict):
        return {name: without(of, column) for name, of in members.items()}
    return [name for name in members if name != column]


STUDIES = {
    "flat": (skewed(), {"components": 3, "directions": {"x1": "-", "x2": 1.2}}),
    "tree": (
        skewed(),
        {"dimensions": TREE, "dimension_weights": {"A": 2, "B": 1}, "components": 2},
    ),
    "as is": (skewed(), {"dimensions": TREE, "rescale_dimensions": False, "components": 1}),
    "rule": (skewed(), {"components": "kaiser", "winsorize": "jrc", "method": "sum"}),
    "wide": (skewed(12, 20), {"components": 2}),
}


@pytest.mark.parametrize("name", STUDIES)
def test_each_draw_is_what_evaluate_gives(name):
    frame, options = STUDIES[name]
    result = evaluate(frame, missing="mean", **options)
    vary = [
        "sample",
        "method",
        "scaling",
        "winsorize",
        "missing",
        "indicators",
        "dimension_weights",
    ]
    checks = result.robustness(vary=vary + ["components"] * (name in ("flat", "wide")))
    joint, varied = checks._runs.joint, checks.varied
    picks, compared = joint.pick(np.random.default_rng(1), 40), 0
    for outcome in joint.refit(picks):
        for draw, effects in zip(outcome.draws, outcome.effects, strict=True):
            at = dict(zip(varied, picks.numbers[draw], strict=True))
            steps = {key: varied[key][at[key]] for key in ("winsorize", "missing")}
            own = {**options, **{key: varied[key][at[key]] for key in ("method", "scaling")}}
            data = evaluate(frame, **{**options, **steps}).prepared.assign(w=picks.repeats[draw])
            if at["indicators"]:
                omitted = varied["indicators"][at["indicators"] - 1]
                data = data.drop(columns=omitted)
                own["dimensions"] = without(options.get("dimensions", {}), omitted)
                own["directions"] = {
                    c: d for c, d in own.get("directions", {}).items() if c != omitted
                }
            if "components" in at:
                own["components"] += at["components"] - 1
            if "dimension_weights" in at:
                own["dimension_weights"] = dict(
                    zip("AB", picks.multipliers[draw] * [2, 1], strict=True)
                )
            refitted = evaluate(data, row_weights="w", **{**own, "winsorize": None})
            expected = refitted.scores[result.ranking.index]
            assert np.corrcoef(outcome.deviations @ effects, expected)[0, 1] > 1 - 1e-9
            compared += 1
    assert compared == 40


def test_intervals_and_indices_against_full_enumeration():
    frame = skewed(60).dropna()
    vary = {
        "method": ["abs", "oecd", "composite"],
        "components": [2, 3, 4],
        "scaling": ["zscore", "minmax"],
        "winsorize": [None, 0.1],
    }
    result = evaluate(frame, components=3)
    own = result.ranking["rank"]
    ranks = [
        evaluate(frame, **dict(zip(vary, values, strict=True))).ranking["rank"][own.index]
        for values in itertools.product(*vary.values())
    ]
    checks = result.robustness(4000, level=0.999, vary=vary)
    assert checks.overall["low"].tolist() == np.min(ranks, axis=0).tolist()
    assert checks.overall["high"].tolist() == np.max(ranks, axis=0).tolist()
    np.testing.assert_allclose(
        checks.overall["share_first"], np.mean(np.equal(ranks, 1), 0), atol=0.03
    )
    assert checks.overall["median"].between(*np.quantile(ranks, [0.44, 0.56], axis=0)).all()
    shifts = np.abs(np.array(ranks) - own.to_numpy()).mean(axis=1).reshape(3, 3, 2, 2)
    first = [shifts.mean(axis=tuple({0, 1, 2, 3} - {k})).var() for k in range(4)]
    total = [shifts.var(axis=k).mean() for k in range(4)]
    np.testing.assert_allclose(
        checks.sensitivity, np.transpose([first, total]) / shifts.var(), atol=0.03
    )


def test_the_estimators_on_ishigami_s_function():
    a, b = np.random.default_rng(0).uniform(-np.pi, np.pi, (2, 20_000, 3))
    x = np.array([a, b, *(np.where(mixed, b, a) for mixed in np.eye(3, dtype=bool))]).T
    found = sobol_indices(np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2)
    np.testing.assert_allclose(found.first_order, [0.3139, 0.4424, 0], atol=3 * found.error)
    np.testing.assert_allclose(found.total, [0.5576, 0.4424, 0.2437], atol=3 * found.error)
    assert found.error < 0.01


def test_only_what_applies_is_varied():
    frame = correlated()
    usual = ["sample", "method", "components", "scaling", "winsorize", "indicators"]
    assert list(evaluate(frame).robustness().varied) == usual
    assert "scaling" not in evaluate(frame, unscaled=True).robustness().varied
    homes = evaluate(
        EXAMPLES / "survey.csv",
        categorical=["floor", "fuel"],
        columns=["tv"],
        method="factor",
        components=1,
    )
    checks = homes.robustness(200)
    assert checks.varied["method"] == ("composite", "factor")
    assert checks.varied["indicators"] == ("floor", "fuel")
    assert "winsorize" not in checks.varied
    assert checks.overall["median"].corr(checks.overall["rank"]) > 0.95
    with pytest.raises(DataError, match="cannot be abs"):
        homes.robustness(vary={"method": ["abs", "factor"]})
    with pytest.raises(DataError, match="scaling"):
        homes.robustness(vary={"scalling": True})


def test_the_same_seed_gives_the_same_at_any_thread_count(monkeypatch):
    frame, found = panel(12, 3).assign(w=np.arange(36) % 4), []
    for threads in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        checks = evaluate(frame, row_weights="w").robustness(700, seed=4)
        found.append(pd.concat([checks.overall.stack(), checks.sensitivity.stack()]).tolist())
    assert found[0] == found[1]
    assert checks.overall["high"].max() <= 12


def test_draws_that_the_data_do_not_allow_are_counted():
    checks = evaluate(skewed(), missing="mean").robustness(100, vary={"missing": ["mean", "skip"]})
    (found,) = (note for note in checks.notes if note.code == "joint_impossible")
    assert "50 of the 100" in str(found)
    assert (checks.overall["low"] == checks.overall["high"]).all()


def test_memory_does_not_grow_with_the_draws(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    result, peaks = evaluate(correlated(200, 3)), []
    for draws in (2000, 30_000):
        checks = result.robustness(draws, vary=["sample"])
        tracemalloc.start()
        assert len(checks.overall) == 200
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_the_verdict_reads_the_overall_table():
    frame = correlated(40, 6, factors=1)
    frame.loc["r3"] = frame.max() + 3
    result = evaluate(frame)
    checks = result.robustness(300)
    overall, verdict = checks.overall, checks.verdict()
    assert "First place is stable: r3 came first in" in verdict
    holding = overall[["low", "high"]].sub(overall["rank"], axis=0).abs().max(axis=1) <= 2
    assert f"for {holding.sum()} of the 40" in verdict
    assert "Not varied: the indicators’ directions, and error in the data." in verdict
    report = Composed(result, robustness=checks)
    assert report.text.count("First place is stable") == 2
    np.testing.assert_array_equal(
        report.values("Ranks with the choices varied", "Median rank"), overall["median"]
    )
    assert "First place is not stable" in evaluate(RIVERS).robustness(300).verdict()


def test_the_toml_records_the_settings(tmp_path):
    study, outputs = tmp_path / "s.toml", [tmp_path / "a.json", tmp_path / "b.json"]
    flags = ["--vary", "sample", "--vary", "winsorize=none,5%", "--draws", "50", "--seed", "3"]
    run = CliRunner().invoke
    first = run(
        main, ["rank", str(RIVERS), *flags, "--save-spec", str(study), "-o", str(outputs[0])]
    )
    second = run(main, ["rank", "--spec", str(study), "-o", str(outputs[1])])
    assert "Varied: the sample, the treatment of outliers." in first.stdout
    assert first.stdout == second.stdout
    checks = evaluate(**pcarank.load_spec(study)).robustness()
    assert (checks.draws, checks.seed, checks.varied["winsorize"]) == (50, 3, ("none", 0.05))
    assert "Varied" not in run(main, ["rank", "--spec", str(study), "--no-robustness"]).stdout
