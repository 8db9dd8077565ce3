"""Large files, shown on small ones by making the pieces and the memory budget tiny."""

import errno
import io
import tempfile

import numpy as np
import pandas as pd
import pytest
from reading.samples import codes, loaded

from pcarank import DataError
from pcarank.formats import parquet, text
from pcarank.load import Upload, is_dask_frame
from pcarank.table import spool

NUMERIC = np.arange(1, 6)
FRAME = pd.DataFrame(
    np.random.default_rng(0).normal(50, 9, (900, 5)).round(2), columns=list("abcde")
)
FRAME.insert(0, "name", [f"地区{row}" for row in range(len(FRAME))])
FRAME.loc[400, "d"] = np.nan
LINES = FRAME.to_csv(index=False, lineterminator="\n").splitlines(keepends=True)


@pytest.fixture(autouse=True)
def tiny_pieces(monkeypatch):
    monkeypatch.setattr(text, "PARTITION_BYTES", 4000)
    monkeypatch.setattr(parquet, "BATCH_CELLS", 1000)
    monkeypatch.setattr(spool, "MEMORY_BUDGET", 10_000)


@pytest.fixture
def save(tmp_path):
    def save(lines, encoding="utf-8"):
        path = tmp_path / "large.csv"
        path.write_bytes("".join(lines).encode(encoding))
        return path

    return save


def untidy():
    lines = [line.replace(",", ";").replace(".", ",") for line in LINES]
    middle = [
        "\n",
        "小计;" + ";".join(f"{x:.2f}" for x in FRAME.iloc[:299, 1:].sum()).replace(".", ",") + "\n",
        *lines[300:500],
        lines[0],
    ]
    second = ["\n", "代码;甲;乙\n", *["x;1;2;3;4;5;6;7\n"] * 600]
    return ["各地区主要指标\n", *lines[:300], *middle, *lines[500:], "注：初步数\n", *second]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_an_untidy_file_in_pieces(save, encoding):
    dataset = loaded(save(untidy(), encoding))
    pd.testing.assert_frame_equal(dataset.to_frame(), FRAME)
    assert {"totals", "repeated_header", "second_table"} <= set(codes(dataset))
    assert str(dataset.table.locate(899)) == "line 905"


def test_parquet_in_pieces(tmp_path):
    FRAME.to_parquet(tmp_path / "t.parquet", row_group_size=70)
    pd.testing.assert_frame_equal(loaded(tmp_path / "t.parquet").to_frame(), FRAME)


def test_blocks_and_labels(save):
    dataset = loaded(save(LINES))
    starts, blocks = zip(
        *dataset.table.map(np.array([5, 2]), lambda b, start: (start, b)), strict=True
    )
    assert len(blocks) > 5
    assert list(starts[1:]) == np.cumsum([len(block) for block in blocks[:-1]]).tolist()
    np.testing.assert_array_equal(np.concatenate(blocks), FRAME[["e", "b"]])
    np.testing.assert_array_equal(dataset.table.head(NUMERIC, 200), FRAME.iloc[:200, 1:])
    assert dataset.table.labels(0, np.array([800, 3, 800])).tolist() == [
        "地区800",
        "地区3",
        "地区800",
    ]


def test_pieces_are_not_cut_inside_quotes(save):
    frame = FRAME.assign(name=FRAME["name"] + '\n"a"\nb')
    path = save([frame.to_csv(index=False, lineterminator="\n")])
    dataset = loaded(path)
    pd.testing.assert_frame_equal(dataset.to_frame(), frame)
    assert str(dataset.table.locate(899)) == f"line {2 + 3 * 899}"


@pytest.mark.parametrize("bad", ["oops", "inf"])
def test_a_bad_cell_deep_in_a_file_has_its_true_line(save, bad):
    lines = ["Title\n", *LINES[:100], "\n", *LINES[100:600], f"x,1,2,3,{bad},5\n", *LINES[600:]]
    assert f'line 603, column "d" holds "{bad}"' in str(loaded(save(lines)).table.faults[4])


def test_numeric_labels_are_read_again_as_typed_if_the_file_is_unchanged(save):
    path = save([*LINES[:500], "x,1,2,3,4,1.10\n", *LINES[500:]])
    dataset = loaded(path)
    assert dataset.table.labels(5)[499] == "1.10"
    save(LINES)
    with pytest.raises(DataError, match=r"large\.csv: The file changed"):
        dataset.table.labels(4)


class FullDisk(io.BytesIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_is_reported_and_an_upload_needs_none(save, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", FullDisk)
    with pytest.raises(DataError, match=r"No space left.*TMPDIR"):
        loaded(save(LINES))
    assert loaded(Upload("t.csv", "".join(LINES).encode())).table.n_rows == 900


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, distributed.Client(cluster) as client:
        yield client


def test_a_cluster_reads_a_file_as_this_machine_does(save, client):
    path = save(untidy(), "gbk")
    dataset, local = loaded(path, client), loaded(path)
    assert dataset.table.remote
    assert codes(dataset) == codes(local)
    pd.testing.assert_frame_equal(dataset.to_frame(), FRAME)
    starts = dataset.table.reduce(NUMERIC, lambda block, start: [start], lambda a, b: a + b)
    assert starts == list(local.table.map(NUMERIC, lambda block, start: start))


def test_a_dask_frame_with_uneven_and_empty_partitions(client):
    import dask.dataframe as dd

    frame = FRAME.assign(none=np.nan, typed=["1,5"] * 899 + ["oops"], zone=["a", "b", "c"] * 300)
    frame.loc[10, ["name", *"abcde"]] = ["Total", *FRAME.iloc[:10, 1:].sum()]
    parts = [frame[:0], frame[:1], frame[1:700], frame[:0], frame[700:]]
    lazy = dd.from_map(lambda number: parts[number], range(len(parts)), meta=frame[:0])
    assert is_dask_frame(lazy)
    assert not is_dask_frame(frame)
    dataset, local = loaded(lazy), loaded(frame)
    assert (dataset.table.n_rows, dataset.table.kinds.tolist()) == (
        local.table.n_rows,
        local.table.kinds.tolist(),
    )
    assert str(dataset.table.faults[7]) == str(local.table.faults[7])
    np.testing.assert_array_equal(dataset.table.numbers(NUMERIC), local.table.numbers(NUMERIC))
    np.testing.assert_array_equal(
        dataset.table.head(np.array([7, 1]), 5), local.table.head(np.array([7, 1]), 5)
    )
    assert dataset.table.labels(None).equals(local.table.labels(None))
    assert dataset.table.labels(0, np.array([850, 0])).tolist() == ["地区851", "地区0"]
    assert (dataset.table.distinct(0), dataset.table.distinct(8)) == (899, 3)
