"""The same options give the same result however the rows arrive."""

import os
import signal
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from tables import assert_same_fit, panel

from pcarank import DataError, evaluate
from pcarank.cli import main

dask = pytest.importorskip("dask")
dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")

CUTS = [0, 0, 1, 130, 130, 700, 1200, 1200]
STUDY = {
    "directions": {"x0": "-", "x1": 10, "x2": (9, 10)},
    "dimensions": {"A": ["x0", "x1", "x2"], "B": ["x3", "x4"]},
    "time": "year",
    "row_weights": "w",
    "grades": 4,
}


@pytest.fixture(scope="module")
def frame():
    frame = panel(units=240).assign(
        w=lambda f: (f.index % 4).astype(float), x3=lambda f: f["x3"] + 1e4
    )
    frame.loc[::17, "x1"] = frame.loc[:129, "x4"] = np.nan
    return frame


@pytest.fixture(scope="module")
def client():
    address = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, **address)
    with cluster, distributed.Client(cluster) as client:
        yield client


def pieces(frame):
    return [frame.iloc[start:stop] for start, stop in pairwise(CUTS)]


def partitioned(frame):
    return dd.from_delayed([dask.delayed(piece) for piece in pieces(frame)], meta=frame.iloc[:0])


def assert_same_ranking(found, expected):
    assert found.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(found.astype(float), expected.astype(float), atol=1e-9, rtol=0)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("missing", ["skip", "mean", "median", "interpolate"])
def test_a_folder_or_glob_equals_the_frame(frame, suffix, missing, tmp_path):
    for number, piece in enumerate(piece for piece in pieces(frame) if len(piece)):
        getattr(piece, f"to_{suffix}")(tmp_path / f"{number}.{suffix}", index=False)
    expected = evaluate(frame, missing=missing, **STUDY)
    for data in (tmp_path, f"{tmp_path}/*.{suffix}"):
        result = evaluate(data, missing=missing, **STUDY)
        assert_same_fit(result, expected, atol=1e-10)
        assert_same_ranking(result.ranking, expected.ranking)


@pytest.mark.parametrize(
    "options", [{}, {"missing": "mean", **STUDY}, {"method": "factor", **STUDY}]
)
def test_uneven_and_empty_partitions_equal_the_frame(client, frame, options):
    result, expected = evaluate(partitioned(frame), **options), evaluate(frame, **options)
    assert_same_fit(result, expected, atol=1e-10)
    assert_same_ranking(result.ranking, expected.ranking)
    pd.testing.assert_frame_equal(
        result.descriptives, expected.descriptives, check_index_type=False
    )
    assert [note.code for note in result.notes] == [note.code for note in expected.notes]


def test_a_worker_killed_mid_run_changes_nothing(client, frame, tmp_path):
    def load(piece):
        if len(piece) > 500 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return piece

    lazy = dd.from_delayed(
        [dask.delayed(load)(piece) for piece in pieces(frame)], meta=frame.iloc[:0]
    )
    assert_same_fit(evaluate(lazy, **STUDY), evaluate(frame, **STUDY), atol=1e-10)
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("has_room", [True, False])
def test_a_dask_frame_that_fits_is_computed_twice(client, frame, tmp_path, monkeypatch, has_room):
    def load(piece, number):
        with (tmp_path / str(number)).open("a") as log:
            log.write("x")
        return piece

    if not has_room:
        monkeypatch.setattr("pcarank.table.cluster._SHARE_OF_WORKERS", 0)
    loads = [dask.delayed(load)(piece, number) for number, piece in enumerate(pieces(frame))]
    lazy = dd.from_delayed(loads, meta=frame.iloc[:0])
    ranking = evaluate(lazy, decimal=".", **STUDY).ranking
    assert_same_ranking(ranking, evaluate(frame, **STUDY).ranking)
    assert (max(log.stat().st_size for log in tmp_path.iterdir()) == 2) == has_room


def test_scoring_a_dask_frame_is_lazy_and_writes_parquet(client, frame, tmp_path):
    def load(piece):
        (tmp_path / "touched").touch()
        return piece

    result = evaluate(frame, **STUDY)
    lazy = dd.from_delayed(
        [dask.delayed(load)(piece) for piece in pieces(frame)], meta=frame.iloc[:0]
    )
    scores, components = result.model.score(lazy), result.model.transform(lazy)
    assert not (tmp_path / "touched").exists()
    scores.to_parquet(tmp_path / "scores")
    written = pd.read_parquet(tmp_path / "scores").set_index("year", append=True)
    assert_same_ranking(written, result.ranking.loc[result.scores.index].drop(columns="rank"))
    assert_same_ranking(
        components.compute().set_index("year", append=True), result.component_scores
    )


@pytest.mark.parametrize("missing", ["median", "interpolate"])
def test_what_cannot_be_exact_on_a_cluster_is_refused_by_name(client, frame, missing):
    with pytest.raises(DataError, match=f"missing={missing} cannot"):
        evaluate(partitioned(frame), missing=missing)
    with pytest.raises(DataError, match="robustness cannot"):
        evaluate(partitioned(frame)).robustness()


def test_a_bad_cell_on_a_worker_is_named(client, frame):
    frame = frame.copy()
    frame.loc[900, "x2"] = np.inf
    with pytest.raises(DataError, match='"x2" is inf in the row with index 900'):
        evaluate(partitioned(frame))


def test_the_command_runs_on_a_scheduler(client, frame, tmp_path):
    text = frame.to_csv(index=False, sep=";", decimal=",")
    (tmp_path / "data.csv").write_text(f"Households by year\n\n{text}\nSource: made up\n")
    arguments = [
        "rank",
        str(tmp_path / "data.csv"),
        "--cost",
        "x0",
        "-o",
        str(tmp_path / "out.parquet"),
    ]
    with distributed.get_task_stream(client) as tasks:
        outcome = CliRunner().invoke(main, [*arguments, "--scheduler", client.scheduler.address])
    assert outcome.exit_code == 0, outcome.stderr
    assert tasks.data
    written = pd.read_parquet(tmp_path / "out.parquet").set_index(["unit", "year"])
    assert_same_ranking(written, evaluate(frame, directions={"x0": "-"}).ranking)
