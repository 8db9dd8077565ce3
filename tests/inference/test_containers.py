"""One table gives the same decisions and the same ranking, whatever holds it."""

import random

import numpy as np
import pandas as pd
import pytest
from tables import assert_same_fit, decided, regions, with_dask, with_row

from pcarank import DataError, evaluate
from pcarank.formats import parquet, text
from pcarank.infer import sample
from pcarank.table import frames

OF_THE_CONTAINER = ["encoding", "delimiter", "decimal", "header_row", "sheet"]


@pytest.fixture(autouse=True)
def on_one_thread():
    with pytest.importorskip("dask").config.set(scheduler="synchronous"):
        yield


@pytest.fixture
def containers(tmp_path, monkeypatch):
    def each(frame, partitions=4):
        yield frame
        yield with_dask().from_pandas(frame, npartitions=partitions)
        frame.to_csv(tmp_path / "t.csv", index=False)
        frame.to_excel(tmp_path / "t.xlsx", index=False)
        frame.to_parquet(tmp_path / "t.parquet", row_group_size=7)
        frame.to_stata(tmp_path / "t.dta", write_index=False, version=118)
        yield from (tmp_path / f"t.{suffix}" for suffix in ("csv", "xlsx", "parquet", "dta"))
        with monkeypatch.context() as small:
            small.setattr(text, "PARTITION_BYTES", 200)
            small.setattr(parquet, "BATCH_CELLS", 1)
            small.setattr(frames, "BLOCK_CELLS", 1)
            yield from (tmp_path / "t.csv", tmp_path / "t.parquet", frame)

    return each


def untidy(seed):
    """A table with some of the things that people leave in one, and the same without them."""
    chance = random.Random(seed)
    units, years = chance.randint(12, 30), chance.choice([1, 1, 3])
    clean = regions(units * years, chance.randint(3, 5), seed)
    numeric = list(clean.columns[1:])
    clean["region"] = np.tile(clean["region"][:units], years)
    if years > 1:
        clean.insert(1, "year", np.repeat(2019 + np.arange(years), units))
    frame = clean.copy()
    if chance.random() < 0.4:
        clean["q"] = frame["q"] = [float(chance.randint(1, 5)) for _ in frame.index]
        frame.loc[[2, 5], "q"], clean.loc[[2, 5], "q"] = 99, np.nan
    if chance.random() < 0.4:
        frame["kind"] = [chance.choice(["Total", "Average", "Basic"]) for _ in frame.index]
    if chance.random() < 0.4:
        frame.insert(0, "kod", np.tile(7100 + 3 * np.arange(units), years))
    if chance.random() < 0.4:
        frame["earlier"] = np.tile(chance.sample(range(1, units + 1), units), years)
    label, where = chance.choice(["China", "Total", "合计", None]), chance.choice([0, 5, units])
    for start in reversed(range(0, len(clean), units)) if label else ():
        cells = frame[numeric][start : start + units].sum().round(2).to_dict()
        cells |= {"region": label, "year": 2019 + start // units}
        frame = with_row(frame, [cells.get(name) for name in frame], start + where)
    if years > 1 and chance.random() < 0.5:
        frame["year"] = frame["year"].mask(frame["year"].duplicated())
        frame.insert(0, "year", frame.pop("year"))
    return frame.infer_objects().apply(as_numbers), clean


def as_numbers(column):
    return column.astype("str") if column.name in ("region", "kind") else pd.to_numeric(column)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_untidy_tables(containers, monkeypatch, seed, is_large):
    if is_large:
        monkeypatch.setattr(sample, "FIRST_ROWS", 14)
        monkeypatch.setattr(sample, "LAST_ROWS", 6)
    frame, clean = untidy(seed)
    expected, records = evaluate(clean), []
    for data in containers(frame):
        result = evaluate(data)
        assert result.ranking.index.tolist() == expected.ranking.index.tolist()
        np.testing.assert_allclose(result.weights, expected.weights, atol=1e-12)
        decisions = result.decisions
        records.append(decisions[~decisions["subject"].isin(OF_THE_CONTAINER)].to_numpy().tolist())
    assert records == records[:1] * len(records)


def test_a_sideways_table_is_asked_about(containers):
    frame = regions(8).set_index("region").T.rename_axis("Indicator").reset_index()
    for data in containers(frame):
        with pytest.raises(DataError) as asked:
            evaluate(data)
        assert asked.value.code == "looks_transposed"


@pytest.mark.parametrize("at", [0, 3000, 6000])
def test_a_row_of_sums_anywhere_in_a_large_table(at):
    frame = regions(6000)
    result = evaluate(with_row(frame, ["China", *frame.iloc[:, 1:].sum()], at))
    assert_same_fit(result, evaluate(frame))
    assert decided(result, "drop_rows") == [["China"]]


def test_a_word_that_fills_part_of_a_sorted_column_is_a_category(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "PARTITION_BYTES", 10_000)
    frame = regions(3000).assign(cover=["Total"] * 1700 + ["Partial"] * 1300)
    for table in (frame, frame.drop(columns="region")):
        table.to_csv(tmp_path / "t.csv", index=False)
        for data in (tmp_path / "t.csv", with_dask().from_pandas(table, npartitions=9)):
            assert evaluate(data).n_rows == 3000


def test_the_first_rows_do_not_decide_a_columns_role():
    hours = np.r_[np.resize([1960, 2000, 2040], 2500), np.arange(1200, 1700)]
    assert "hours" in evaluate(regions(3000).assign(hours=hours).iloc[:, [0, 5, 1, 2]]).weights
    assert "rating" in evaluate(regions(4).assign(rating=[1, 2, 3, 4]).iloc[:, [5, 1, 2]]).weights


def test_partitions_are_matched_by_name(tmp_path):
    frame = regions(40)
    frame[:20].to_csv(tmp_path / "a.csv", index=False)
    frame[20:].iloc[:, [0, 4, 3, 2, 1]].to_csv(tmp_path / "b.csv", index=False)
    assert_same_fit(evaluate(with_dask().read_csv(tmp_path / "*.csv")), evaluate(frame))


def test_the_levels_of_an_index_make_the_same_panel_in_parquet(tmp_path):
    frame = regions(12).iloc[:, 1:]
    frame.index = pd.MultiIndex.from_product([[7, 3, 9, 4], [1, 2, 3]], names=["firm", "t"])
    frame.to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(evaluate(tmp_path / "t.parquet").ranking, evaluate(frame).ranking)
    assert evaluate(frame).n_periods == 3
