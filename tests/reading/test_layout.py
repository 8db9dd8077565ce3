import re

import pytest
from reading.samples import BODY, CLEAN, TIDY, assert_clean, codes, opened, read, refusal, xlsx

import pcarank
from pcarank import DataError
from pcarank.messages.notes import LeftOut
from pcarank.spec.decisions import notes_of

HEADER = "name,gdp,pop,area\n"


@pytest.mark.parametrize(
    "above",
    [
        "Table 1\n",
        "Table 1,,,\n,,,\n",
        "Regions, by size\nUnit: thousands\n\n",
        "2024\n",
        ",,,单位：万元\n",
        "Year,2024\nRows,4\n",
        "Exported:,2024-01-05,by:,Li\n",
        "Year,2024,5\n\n",
        "# made in 2024, version 2, run 7\n",
        ",Economy,,Land\n",
        ",Economy,Economy,Land\n",
        "sep=,\n",
        "\n\n",
    ],
)
def test_what_stands_above_the_header_is_skipped(above):
    assert_clean(opened(above + TIDY))


@pytest.mark.parametrize(
    "units", [",万元,万人,km2\n", "unit,(USD),(1000),%\n", ",%,%,%\n", ",,,%\n", "甲,1,2,3\n", "\n"]
)
def test_a_row_of_units_is_skipped(units):
    assert_clean(opened(HEADER + units + BODY))


@pytest.mark.parametrize(
    "below",
    [
        "Source: NBS\n",
        "Source: NBS, 2024\n",
        "注：数据为初步核算数,,,\n     2.不含港澳台,,,\n",
        "\nCompiled by Li,2024,,\n",
        "Provisional figures, subject to change, see a, b, c\n",
        ",,,\n,,,\n",
        "end\n",
    ],
)
def test_footnotes_are_skipped(below):
    assert_clean(opened(TIDY + below))


@pytest.mark.parametrize(
    "second",
    [
        "\ncode,a,b,c\nx,1,2,3\ny,4,5,6\n",
        "\nTable 2\ncode,a\nx,1\ny,4\n",
        "Table 2,,,\ncode,a,b,c,d,e\nx,1,2,3,4,5\n",
        "\nname,2019,2020,2021\nA,1,5,3\nB,7,2,3\n",
        "\n" + TIDY,
        '\ncode,meaning,source,note\ngdp,"output,\nin total",NBS,none given\n',
    ],
)
def test_only_the_first_table_is_read(second):
    dataset = opened(TIDY + second)
    assert_clean(dataset)
    assert [note.code for note in notes_of(dataset.of_reading) if isinstance(note, LeftOut)] == [
        "second_table"
    ]


@pytest.mark.parametrize(
    "between", [HEADER, "\n", " \n", "East\n", "\n续表\n" + HEADER, "注：a,,,\n"]
)
def test_what_stands_among_the_rows_is_skipped(between):
    assert_clean(opened(TIDY.replace("C,", between + "C,")))


@pytest.mark.parametrize("row", ["E,,,\n", "E,..,..,..\n", "E,,3,\n"])
def test_a_first_or_last_row_of_gaps_is_data(row):
    assert read(TIDY + row + "Source: NBS\n")["name"].tolist() == list("ABCDE")
    assert read(HEADER + row + BODY)["name"].tolist() == list("EABCD")


@pytest.mark.parametrize("row", ["E,secret,secret,secret\n", "E,low,high,3\n"])
def test_a_row_of_bad_cells_is_neither_a_header_nor_a_footnote(row):
    assert "line 2," in refusal(HEADER + row + BODY)
    assert "line 4," in refusal(TIDY.replace("C,", row + "C,"))
    assert "line 6," in refusal(TIDY + row)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("地区,2019,2020,2021\n", ["地区", "2019", "2020", "2021"]),
        ("Title\nname,2019,2020,growth\n", ["name", "2019", "2020", "growth"]),
        (",0,1,2\n", ["V1", "0", "1", "2"]),
        ("name,<5,>65,10kg\n", ["name", "<5", ">65", "10kg"]),
        ("name,N,Na,Y\n", ["name", "N", "Na", "Y"]),
        ("source,a: x,b: y,c: z\n", ["source", "a: x", "b: y", "c: z"]),
        ("name,1,2,other\n", ["name", "1", "2", "other"]),
        ("name,a,a,b\n", ["name", "a", "a_2", "b"]),
        ('地  区,"人均GDP\n(元)", pop ,area\n', ["地区", "人均GDP(元)", "pop", "area"]),
        ("name,GDP,,Pop\n,2019,2020,2020\n", ["name", "GDP 2019", "GDP 2020", "Pop 2020"]),
        ("name,People,,area\n,men,women,\n", ["name", "People men", "People women", "area"]),
        ("name,Economy,,Land\n,gdp,pop,area\n", ["name", "gdp", "pop", "area"]),
        ("", ["V1", "V2", "V3", "V4"]),
        ("Title\n", ["V1", "V2", "V3", "V4"]),
    ],
)
def test_names(header, names):
    frame = read(header + BODY)
    assert list(frame.columns) == names
    assert frame.to_numpy().tolist() == CLEAN.to_numpy().tolist()


def test_a_first_row_that_looks_like_years_is_data_below_a_header():
    assert read("name,a,b\nA,2019,2020\nB,5,7\nC,8,1\n")["a"].tolist() == [2019, 5, 8]


def test_a_header_of_years_above_sparse_rows():
    above = '"Data Source","WDI",\n\n"Last Updated Date","2024-06-28",\n\n'
    frame = read(above + "Name,Code,1960,1961,\nAruba,ABW,,,\nChad,TCD,,5,\nMali,MLI,1,5,\n")
    assert (list(frame.columns), len(frame)) == (["Name", "Code", "1960", "1961"], 3)


def test_a_bad_cell_below_a_blank_line_does_not_end_the_table():
    assert "line 5," in refusal(TIDY.replace("C,", "\nE,oops,,\nC,"))


def test_the_header_row_can_be_named():
    assert list(read("x,7,3,9\n" + BODY, header_row=1).columns) == ["x", "7", "3", "9"]
    assert len(read("x,2019,2020,2021\n" + BODY, header_row=0)) == 5
    assert_clean(opened("a,b,c,d\n\n" + TIDY, header_row=3))
    assert "header_row" in refusal(TIDY, header_row=40)


def test_nameless_empty_columns_are_dropped():
    assert_clean(opened("".join(f",{line},,\n" for line in TIDY.splitlines())))


@pytest.mark.parametrize(
    "label",
    ["Total", "TOTAL ", "合  计", "总计", "全国", "平均值", "Grand total", "东部小计", "Average:"],
)
def test_totals_are_left_out_unless_kept(label):
    text = TIDY + f"{label},9,110,21\n"
    assert_clean(opened(text))
    assert codes(opened(text)) == ["totals"]
    assert len(read(text, keep_totals=True)) == 5


@pytest.mark.parametrize(
    "label", ["Total SA", "TotalEnergies", "Summerville", "全州县", "Marshall"]
)
def test_real_names_are_not_totals(label):
    assert len(read(TIDY + f"{label},3,11,2\n")) == 5


def test_a_total_in_the_column_of_serial_numbers():
    frame = read("序号,地区,a,b\n1,甲,1,2\n2,乙,3,4\n3,丙,5,7\n合计,,9,13\n")
    assert frame["序号"].tolist() == [1, 2, 3]


def test_categories_are_not_totals():
    text = "name,sex,rating,a,b\nA,Total,good,1,2\nB,Total,average,3,4\nC,Total,good,5,7\n"
    assert len(read(text)) == 3


def test_subtotals_of_a_panel():
    rows = [
        f"{y},{place},{n},{n * n}\n"
        for y in (2020, 2021)
        for n, place in enumerate(["全国", *"甲乙丙"])
    ]
    assert read("年份,地区,a,b\n" + "".join(rows))["地区"].tolist() == list("甲乙丙甲乙丙")


def test_a_row_of_sums_under_another_name_is_left_out():
    assert_clean(opened(TIDY + "China,8.75,110,21\n"))
    assert codes(opened(TIDY + "China,8.75,110,21\n")) == ["totals"]
    assert len(read("name,a,b\np,1,0\nq,1,1\nr,0,1\ns,0,0\nt,2,2\n")) == 5
    assert_clean(opened(TIDY + ",8.75,110,21\n"))


def test_labels_left_blank_in_a_panel_are_filled():
    text = "name,year,a,b\nA,2020,1,2\n,2021,3,4\nB,2020,5,7\n,2021,8,9\n"
    assert read(text)["name"].tolist() == list("AABB")
    assert codes(opened(text)) == ["filled_labels"]
    text = "year,name,a,b\n2020,A,1,2\n,B,3,4\n2021,A,5,7\n,B,8,9\n"
    assert read(text)["year"].tolist() == [2020, 2020, 2021, 2021]


SIDEWAYS = "Title\n指标,A,B,C,D,E\ngdp,1.5,2.5,0.5,4.25,\npop,10,30,20,50,\narea,7,4,9,1,\n注：a\n"


def test_transposing():
    frame = read(SIDEWAYS, transpose=True)
    assert frame.rename(columns={"指标": "name"}).equals(CLEAN)
    assert 'row "B", column "pop"' in refusal(SIDEWAYS.replace("30", "x"), transpose=True)


def test_transposing_is_suggested_only_where_the_file_looks_so():
    assert "looks_transposed" in codes(opened(SIDEWAYS))
    assert "looks_transposed" not in codes(opened(SIDEWAYS, transpose=False))
    assert codes(opened(TIDY)) == []


@pytest.mark.parametrize(
    ("ending", "is_unit"),
    [
        *((unit, True) for unit in ("(万吨)", "（元/人）", " (% of GDP)", " (kg)", "(上年=100)")),
        *((remark, False) for remark in (" (Upper Rhine)", "（个人独资）", " (5 kg)", " (M)")),
    ],
)
def test_only_units_in_the_labels_make_a_file_look_transposed(ending, is_unit):
    text = re.sub("(?m)^([A-D]),", rf"\1{ending},", TIDY)
    assert ("looks_transposed" in codes(opened(text))) == is_unit


def test_names_are_filled_down_beside_a_sheets_fractional_periods():
    quarters = (2020, 2020.25, 2020.5, 2020.75)
    rows = [[None if at else n, q, q / 7, at + 0.5] for n in "ABC" for at, q in enumerate(quarters)]
    frame = read(xlsx([["name", "year", "a", "b"], *rows]), "t.xlsx")
    assert frame["name"].tolist() == sorted("ABC" * 4)


@pytest.mark.parametrize(
    "row", ["Year,2020,2019,2020", ",1000,1000,100", "A,(1),(2),(3)", "方向,1,-1,1"]
)
def test_a_row_of_numbers_that_describes_the_columns_is_not_data(row):
    header, body = TIDY.split("\n", 1)
    assert_clean(opened(f"{header}\n{row}\n{body}"))


def test_a_row_of_sums_is_found_among_columns_of_rates():
    rows = [f"r{i},{i + 1},{i * i + 2},{5 + i % 2},{7 + i % 3},{3 + i / 10}\n" for i in range(5)]
    assert len(read("name,a,b,c,d,e\n" + "".join(rows) + "All regions,15,40,5.4,7.9,3.2\n")) == 5


def test_an_ambiguous_number_far_down_is_not_guessed():
    rows = (f"r{i};{i % 9};{i % 7 if i < 40_000 else '1,250'}\n" for i in range(40_100))
    text = "name;a;b\n" + "".join(rows)
    with pytest.raises(DataError, match=r"40002.*1,250.*\n.*decimal=','"):
        read(text)
    assert read(text, decimal=",")["b"].iloc[-1] == 1.25


def test_gbk_characters_that_end_in_a_separator(monkeypatch, tmp_path):
    monkeypatch.setattr("pcarank.formats.text.PARTITION_BYTES", 1 << 14)
    # The second bytes of these characters are a backslash, a bar and digits.
    names = [f"昞億𠀀{i}" if i % 7 else f"甲;乙{i}" for i in range(5000)]
    rows = (
        f'"{name}";{i % 9},5;{i % 7};{i % 5},25;{i % 3};{i % 11},5\n'
        for i, name in enumerate(names)
    )
    (tmp_path / "gbk.csv").write_text("名称;a;b;c;d;e\n" + "".join(rows), encoding="gb18030")
    frame = pcarank.read(tmp_path / "gbk.csv", encoding="gb18030")
    assert frame["名称"].tolist() == names
    assert frame["e"].tolist() == [i % 11 + 0.5 for i in range(5000)]


def test_a_first_row_of_data_may_hold_the_word_year():
    text = "name,every,a,b\nA,Year,1.5,7\nB,Year,2.5,4\nC,Year,0.5,9\n"
    assert read(text)["a"].tolist() == [1.5, 2.5, 0.5]
