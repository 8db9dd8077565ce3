import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reading.samples import CLEAN, assert_clean, codes, loaded

from pcarank import DataError
from pcarank.load import Kind, open_data
from pcarank.spec import Spec
from pcarank.table import frames


@pytest.mark.parametrize("order", ["C", "F"])
def test_blocks_of_one_float_array_are_views(order):
    array = np.asarray(np.random.default_rng(0).random((300_000, 4)), order=order)
    for data in (array, pd.DataFrame(array, copy=False)):
        blocks = list(loaded(data).table.map(np.arange(1, 4), lambda block, _: block))
        assert len(blocks) > 1
        assert all(np.shares_memory(block, array) for block in blocks)
        np.testing.assert_array_equal(np.concatenate(blocks), array[:, 1:])


def test_every_numeric_type_in_any_order(monkeypatch):
    monkeypatch.setattr(frames, "BLOCK_CELLS", 1)
    values = np.arange(100) % 2
    types = [
        "float32",
        "int8",
        "bool",
        "Int64",
        "boolean",
        "float64[pyarrow]",
        "category",
        object,
        str,
    ]
    frame = pd.DataFrame({str(n): pd.Series(values).astype(t) for n, t in enumerate(types)})
    frame["exact"] = [decimal.Decimal(int(value)) for value in values]
    dataset = loaded(frame)
    assert set(np.flatnonzero(dataset.table.tally.is_single)) == {0}
    assert not dataset.table.kinds.any()
    for block, start in dataset.table.map(np.arange(10)[::-1], lambda block, start: (block, start)):
        assert block.dtype == np.float64
        assert (block == values[start : start + len(block), None]).all()


def test_kinds_and_faults():
    frame = CLEAN.assign(
        none=np.nan,
        blank=pd.array([None] * 4, "Int64"),
        day=pd.date_range("2024", periods=4),
        month=pd.period_range("2024-01", periods=4, freq="M"),
        code=["01", "02", "03", "10"],
        band=pd.cut([1, 2, 3, 4], 2),
        mixed=[1.234, "2,5", None, "oops"],
    ).set_axis(list("wxyz"))
    dataset = loaded(frame)
    assert [Kind(kind).name for kind in dataset.table.kinds[4:]] == [
        "EMPTY", "EMPTY", "DATE", "DATE", "TEXT", "TEXT", "NUMBER"
    ]  # fmt: skip
    assert dataset.table.head(np.array([10]), 2).tolist() == [[1.234], [2.5]]
    assert 'index z, column "mixed" holds "oops"' in str(dataset.table.faults[10])


def test_totals_are_left_out_of_columns_and_of_the_index():
    frame = pd.concat(
        [CLEAN[:2], CLEAN[:1].assign(name="合 计", gdp=8.75, pop=110, area=21), CLEAN[2:]],
        ignore_index=True,
    )
    for data in (frame, frame.set_index("name")):
        before = data.copy()
        dataset = loaded(data)
        assert_clean(dataset)
        assert codes(dataset) == ["totals"]
        assert data.equals(before)
    assert loaded(frame).table.labels(None).tolist() == [0, 1, 3, 4]
    assert loaded(frame, keep_totals=True).table.n_rows == 5


def test_later_edits_do_not_show():
    frame, array = CLEAN.copy(), np.ones((3, 2))
    of_frame, of_array = loaded(frame), loaded(array)
    frame.loc[0, "gdp"] = array[0, 0] = 99
    assert_clean(of_frame)
    assert of_array.table.numbers(np.arange(2)).max() == 1


def test_repeated_names():
    dataset = loaded(CLEAN.set_axis(["a", "b", "b", "b_2"], axis=1))
    assert (list(dataset.table.columns), codes(dataset)) == (
        ["a", "b", "b_3", "b_2"],
        ["repeated_names"],
    )


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda f: open_data(f, Spec())])
def test_other_tables(convert):
    assert_clean(loaded(convert(CLEAN)))


def test_transposing():
    sideways = CLEAN.set_index("name").T.rename_axis("name")
    assert_clean(loaded(sideways, transpose=True))
    assert loaded([[1, 2, 3], [4, 5, 6]], transpose=True).to_frame().shape == (3, 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "NoneType"),
        ({"a": [1]}, "dict"),
        (pd.Series([1]), "Series"),
        (pl.Series([1]), "Series"),
        ([1, 2], "2-D"),
        ([[1, 2], [3]], "differ in length"),
    ],
)
def test_what_is_no_table_is_refused(data, message):
    with pytest.raises(DataError, match=message):
        loaded(data)
