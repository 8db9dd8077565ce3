import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading.samples import codes, opened, read, refusal

from pcarank.load import Kind
from pcarank.table.cells import parse_text


def column(*cells, delimiter=","):
    lines = [f'r{row}{delimiter}"{cell}"{delimiter}{row}' for row, cell in enumerate(cells)]
    return "\n".join([delimiter.join(["name", "x", "y"]), *lines]) + "\n"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1,234.5", 1234.5), ("1 234.5", 1234.5), ("1\u00a0234\u202f567", 1234567),
        ("1'234.5", 1234.5), ("12,34,567", 1234567), ("$1,200", 1200), ("-$3", -3), ("3 €", 3),
        ("￥８．５", 8.5), ("１２３", 123), ("−2.5", -2.5), ("(2.5)", -2.5), ("($1,000)", -1000),
        ("2.5-", -2.5), ("+4", 4), (" 4 ", 4), ("1E-3", 0.001), (".5", 0.5), ("'12", 12),
    ],
)  # fmt: skip
def test_numbers_as_people_write_them(typed, value):
    assert read(column(typed, 1.25, 3))["x"].tolist() == [value, 1.25, 3]


@pytest.mark.parametrize("gap", ["", " ", "NA", "n/a", "..", "…", "—", "-", "#N/A", "NaN", "缺失"])
def test_gaps(gap):
    np.testing.assert_array_equal(read(column(gap, 1.5, 3))["x"], [np.nan, 1.5, 3])


@pytest.mark.parametrize(
    "bad", ["abc", "12kg", "<0.5", "inf", "1e999", "1,5", "1.2.3", "12①", "10²", "3-5", "no", "1 2"]
)
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_bad_cell_is_named_with_its_line_and_column(bad, row):
    cells = [1.5, 2.5, 3.5, 4.5]
    cells.insert(row, bad)
    assert opened(column(*cells)).table.kinds[1] == Kind.NUMBER
    assert f'line {row + 2}, column "x" holds "{bad}"' in refusal(column(*cells))


def test_a_column_stays_numeric_when_three_of_five_cells_are_bad():
    assert '"low"' in refusal(column(1, "low", "high", 2, "tbd"))


@pytest.mark.parametrize("unit", ["kg", " km", "万元", "人"])
def test_units_in_every_cell_are_a_fault(unit):
    assert "Remove any unit" in refusal(column(*(f"{n}{unit}" for n in (12, 7, 30))))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "1.234", "2"], [1.5, 1234, 2]),
        (["1.5", "1,234", "2"], [1.5, 1234, 2]),
        (["1.234,5", "-0,25", "(1,5)"], [1234.5, -0.25, -1.5]),
        (["1.234.567", "1.234", "2"], [1234567, 1234, 2]),
        (["0,125", "1,234", "2"], [0.125, 1.234, 2]),
    ],
)
def test_the_decimal_mark_is_decided_for_the_table(cells, values):
    assert read(column(*cells, delimiter=";"))["x"].tolist() == values


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_an_ambiguous_mark_is_asked_about(cell, point, comma):
    text = column(cell, 5, 7, delimiter=";")
    assert "decimal=" in refusal(text)
    assert [read(text, decimal=mark)["x"][0] for mark in ".,"] == [point, comma]


def test_one_mistyped_comma_does_not_turn_points_into_thousands():
    assert "decimal=" in refusal(column("1.234", "2.345", "1,5", "3.456", "4.567"))


def test_thousands_in_a_comma_separated_file_are_read_with_a_note():
    assert read(column("1,234", 5, 7))["x"][0] == 1234
    assert codes(opened(column("1,234", 5, 7))) == ["decimal_assumed"]


def test_percentages_are_read_at_face_value_unless_mixed():
    assert read(column("12%", "0", "7.5 %"))["x"].tolist() == [12, 0, 7.5]
    assert codes(opened(column("12%", "3%"))) == ["percents"]
    assert "no percent sign" in refusal(column("12%", 0.3, 0.4))


@pytest.mark.parametrize(("yes", "no"), [("yes", "No"), ("TRUE", "FALSE"), ("是", "否")])
def test_yes_and_no(yes, no):
    assert read(column(yes, no, yes))["x"].tolist() == [1, 0, 1]
    assert '"maybe"' in refusal(column(yes, no, yes, no, "maybe"))


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["007", "012", "120"], Kind.TEXT),
        (["110101199003071234", "11010119900307123X", "110101199003075678"], Kind.TEXT),
        (["2022年", "2023年", "2024年"], Kind.TEXT),
        (["1号井", "2号井", "3号井"], Kind.TEXT),
        (["NO", "NA", "SE", "DK"], Kind.TEXT),
        (["2024-01-05", "2024/2/5", "05.03.2024"], Kind.DATE),
        (["", "NA", ".."], Kind.EMPTY),
        (["05", "7", "120"], Kind.NUMBER),
    ],
)
def test_kinds(cells, kind):
    assert opened(column(*cells)).table.kinds[1] == kind


@pytest.mark.parametrize(
    "labels", [["007", "NA", "x"], ["1.10", "1.1", "1e3"], ["1", "02", "3"], [1, -2, 10**17 + 1]]
)
def test_labels_stay_as_typed(labels):
    assert opened(column(*labels)).table.labels(1).tolist() == labels


def test_labels_lose_their_padding():
    labels = opened(column("北  京", "黑\u3000龙\u3000江", " New York ", "")).table.labels(1)
    assert labels[:3].tolist() == ["北京", "黑龙江", "New York"]
    assert labels.isna().tolist() == [False, False, False, True]


@given(st.lists(st.sampled_from([*"ab c.r$€(-1２%∞约…NA", "us", "inf", "about", "是"]), max_size=5))
@settings(max_examples=400, derandomize=True, deadline=None)
def test_a_cell_is_read_the_same_among_words_and_among_gaps(parts):
    alone, beside_a_gap = (
        parse_text(pa.array(["".join(parts), other]), ".") for other in ("word", "..")
    )
    assert alone.marks[0] == beside_a_gap.marks[0]
