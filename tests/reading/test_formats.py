import datetime
import hashlib

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from reading.samples import (
    CLEAN,
    TIDY,
    assert_clean,
    codes,
    decided,
    loaded,
    opened,
    read,
    refusal,
    rows_of,
    xlsx,
)

from pcarank import DataError
from pcarank.load import Kind, input_paths


def test_the_first_sheet_with_a_table_is_read():
    book = xlsx(
        Cover=[["Yearbook"], ["Year", 2024]], Empty=[], Data=rows_of(CLEAN), More=[["a"], [1]]
    )
    dataset = opened(book, "t.xlsx")
    assert_clean(dataset)
    assert (decided(dataset, "sheet"), codes(dataset)) == ("Data", ["other_sheets"])
    assert [decided(opened(book, "t.xlsx", sheet=s), "sheet") for s in ("more", 4, "4")] == [
        "More"
    ] * 3
    assert 'Did you mean "Data"' in refusal(book, "t.xlsx", sheet="Date")


def test_a_bad_cell_has_its_row_in_the_sheet():
    rows = [[], [], *([None, *row] for row in rows_of(CLEAN))]
    rows[5][3] = "oops"
    assert 'row 6, column "pop"' in refusal(xlsx(rows), "t.xlsx")


def test_merged_cells():
    rows = [
        ["Title"],
        ["zone", "name", "People", None],
        [None, None, "men", "women"],
        ["East", "A", 1, 2],
        [None, "B", 3, 4],
        ["West", "C", 5, 7],
    ]
    frame = read(xlsx(rows, ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"]), "t.xlsx")
    assert list(frame.columns) == ["zone", "name", "men", "women"]
    assert frame["zone"].tolist() == ["East", "East", "West"]


def test_typed_cells_beside_numbers_stored_as_text():
    day = datetime.datetime(2024, 1, 5)
    rows = [
        ["id", "day", "a", "b"],
        [1, day, 1.234, True],
        [2, day, "2,5", False],
        [3, day, 4, True],
    ]
    dataset = opened(xlsx(rows), "t.xlsx")
    assert dataset.table.kinds[1] == Kind.DATE
    assert dataset.table.numbers(np.array([2, 3])).tolist() == [[1.234, 1], [2.5, 0], [4, 1]]
    assert dataset.table.labels(0).dtype == np.int64


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(list("wxyz"), name="key"),
        pd.Index([7, 3, 9, 4]),
        pd.RangeIndex(1, 5, name="n"),
    ],
)
def test_parquet_keeps_a_pandas_index(index):
    dataset = opened(CLEAN.set_axis(index).to_parquet(), "t.parquet")
    assert list(dataset.table.columns) == list(CLEAN.columns)
    assert dataset.table.labels(None).tolist() == index.tolist()
    assert dataset.table.labels(None).names == index.names


def test_parquet_types():
    frame = CLEAN.assign(
        gdp=CLEAN["gdp"].astype("float32"),
        name=CLEAN["name"].astype("category"),
        day=pd.date_range("2024", periods=4),
        text=["1,5", "2,5", None, "3"],
        nested=[[1], [2], [], [3]],
        endless=[1, np.inf, 2, 3],
    )
    dataset = opened(frame.to_parquet(), "t.parquet")
    assert dataset.table.kinds[4:].tolist() == [Kind.DATE, Kind.NUMBER, Kind.TEXT, Kind.NUMBER]
    assert set(np.flatnonzero(dataset.table.tally.is_single)) == {1}
    assert dataset.table.numbers(np.array([5]))[1, 0] == 2.5
    assert 'row 2, column "endless" holds "inf"' in str(dataset.table.faults[7])


@pytest.mark.parametrize(
    ("suffix", "write"), [("sav", pyreadstat.write_sav), ("dta", pyreadstat.write_dta)]
)
def test_labelled_codes_are_names_but_scales_are_numbers(tmp_path, suffix, write):
    path = tmp_path / f"t.{suffix}"
    labels = {"unit": dict(enumerate("ABCD", 1)), "agree": {1: "no", 2: "partly", 3: "fully"}}
    write(
        pd.DataFrame({"unit": [1, 2, 3, 4], "agree": [1, 3, 3, 2]}),
        path,
        variable_value_labels=labels,
    )
    frame = loaded(path).to_frame()
    assert frame.to_dict("list") == {"unit": list("ABCD"), "agree": [1, 3, 3, 2]}


@pytest.mark.parametrize("version", [114, 117])
def test_an_old_stata_file_is_read_in_its_code_page(tmp_path, version):
    names = ["北京", "天津", "河北", "山西", "合计"]
    stored = [name.encode("gbk").decode("latin1") for name in names]
    frame = pd.DataFrame({"name": stored, "a": [1.5, 2, 3, 4, 10.5], "b": [3, 1, 2, 9, 15]})
    frame.to_stata(tmp_path / "t.dta", version=version, write_index=False)
    dataset = loaded(tmp_path / "t.dta")
    assert dataset.to_frame()["name"].tolist() == names[:4]
    assert codes(dataset) == ["encoding_assumed", "totals"]


@pytest.mark.parametrize("version", [114, 118])
def test_stata_types_and_gaps(tmp_path, version):
    days, years = (
        pd.date_range("2020-01-01", periods=3),
        pd.date_range("2020", periods=3, freq="YS"),
    )
    frame = pd.DataFrame({"count": pd.array([1, None, 3], "Int16"), "name": ["A", "", "C"]})
    frame = frame.assign(single=np.float32([0.5, np.nan, 2]), day=days, year=years)
    dates = {"day": "td", "year": "ty"}
    details = {"convert_dates": dates, "data_label": "Données des régions"}
    frame.to_stata(tmp_path / "t.dta", version=version, write_index=False, **details)
    dataset = loaded(tmp_path / "t.dta")
    found = dataset.to_frame()
    assert found.iloc[2].tolist() == [3, "C", 2, days[2], 2022]
    assert found.iloc[1].isna().tolist() == [True, True, True, False, False]
    assert set(np.flatnonzero(dataset.table.tally.is_single)) == {2}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_folder_or_glob_is_matched_by_name(tmp_path, suffix):
    parts = {2: CLEAN[:3], 3: CLEAN[:0], 10: CLEAN[3:].iloc[:, ::-1]}
    for number, part in parts.items():
        getattr(part, f"to_{suffix}")(tmp_path / f"part.{number}.{suffix}", index=False)
    (tmp_path / "_SUCCESS").touch()
    assert_clean(loaded(tmp_path))
    dataset = loaded(str(tmp_path / "part.*"))
    assert_clean(dataset)
    assert str(dataset.table.locate(3)).endswith(f"of part.10.{suffix}")
    assert dataset.origin.paths == input_paths(tmp_path)


def test_files_with_other_columns_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text(TIDY)
    (tmp_path / "b.csv").write_text(TIDY.replace("pop", "people").replace("\n", "\nother ", 4))
    with pytest.raises(DataError, match=r"b\.csv: .*people, pop"):
        loaded(tmp_path)


def test_a_mistyped_path_gets_a_suggestion(tmp_path):
    (tmp_path / "rivers.csv").write_text(TIDY)
    with pytest.raises(DataError, match=r'Did you mean "rivers\.csv"'):
        loaded(tmp_path / "river.csv")


def test_the_checksum_is_of_the_bytes_that_were_read(tmp_path):
    path = tmp_path / "t[1].csv"
    path.write_bytes(TIDY.encode())
    checksum = loaded(path).origin.checksum
    assert checksum() == hashlib.sha256(TIDY.encode()).hexdigest()
    path.write_text(TIDY + "E,1,2,3\n")
    assert checksum() is None
