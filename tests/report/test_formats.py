"""Each format holds the right numbers, and users' text as text."""

import hashlib
import shutil
import subprocess
import sys
import tomllib
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from reports import FORMATS, numbers, opened, rows_of, text_of
from tables import RIVER_DIRECTIONS, RIVERS, correlated

import pcarank

pytestmark = pytest.mark.usefixtures("blank_figures")
TITLES = {
    "en": [
        "Scores and ranks",
        "Indicator weights",
        "Rotated component matrix",
        "Total variance explained",
    ],
    "zh": ["综合得分及排名", "指标权重", "旋转后的成分矩阵", "总方差解释"],
}
AWKWARD = [
    "<script>alert(1)</script>",
    "=1+1",
    "{{x}} {0} %s",
    "https://example.org/?a=1&b=2",
    "007",
    "$a_b$",
    "<r>&</r>",
    "O'Neil \"]]>",
]


@pytest.mark.parametrize("lang", TITLES)
@pytest.mark.parametrize("file_format", FORMATS)
def test_tables_hold_the_results(rivers, file_format, lang):
    document = opened(rivers, file_format, lang)
    ranking, weights, rotated, variance = (rows_of(document, title) for title in TITLES[lang])

    def check(found, expected, decimals):
        rtol, atol = (1e-15, 0) if file_format == "xlsx" else (0, 0.51 * 10**-decimals)
        np.testing.assert_allclose(np.squeeze(found), expected, rtol=rtol, atol=atol)

    assert [str(row[0]) for row in ranking] == list(map(str, rivers.ranking.index))
    check(numbers(ranking, slice(1, 3)), rivers.ranking[["rank", "score"]], 4)
    check(numbers(weights, slice(1, 2)), rivers.weights, 4)
    check(numbers(rotated, slice(1, None)), rivers.rotated_loadings, 3)
    check(numbers(variance, slice(1, 2)), rivers.variance["eigenvalue"], 3)
    check(numbers(variance[:3], slice(7, 8)), rivers.variance["rotated_variance"][:3], 3)
    assert not any(variance[3][4:])


@pytest.mark.parametrize("file_format", FORMATS)
def test_names_stay_text(file_format):
    frame = correlated(len(AWKWARD) + 3, len(AWKWARD))
    frame.index = [*AWKWARD, "bell\x07\x00\uffff", "长" * 40_000, "two\nlines"]
    frame.columns = AWKWARD
    dimensions = {"[a]/b:'c'?" * 5: AWKWARD[:4], "[a]/b:'c'?" * 6: AWKWARD[4:]}
    result = pcarank.evaluate(frame, dimensions=dimensions)
    document = opened(result, file_format, robustness=result.robustness(draws=10))
    labels = {row[0] for row in rows_of(document, "Scores and ranks")}
    assert labels >= {*AWKWARD, "bell  \ufffd", "two lines"}
    assert max(map(len, labels)) == (32_767 if file_format == "xlsx" else 120)
    assert [row[0] for row in rows_of(document, "Descriptive statistics")] == AWKWARD
    assert all(f"“{name}”" in text_of(document) for name in AWKWARD)
    if file_format == "xlsx":
        assert not any(c.data_type == "f" for sheet in document for row in sheet for c in row)
        assert max(map(len, document.sheetnames)) == 31
    if file_format == "html":
        assert len(document.xpath("//script")) == 1


@pytest.mark.parametrize("file_format", FORMATS)
def test_report_ends_with_what_repeats_the_run(tmp_path, file_format):
    source = shutil.copy(RIVERS, tmp_path)
    result = pcarank.evaluate(source, directions=RIVER_DIRECTIONS)
    text = text_of(opened(result, file_format, robustness=result.robustness(20, 0.8, seed=3)))
    assert hashlib.sha256(RIVERS.read_bytes()).hexdigest() in text
    assert f"pcarank {pcarank.__version__}" in text
    assert "result.robustness(draws=20, level=0.8, seed=3, top=5)" in text
    assert all(line in text for line in result.to_toml().splitlines())
    assert tmp_path.name not in text


def test_settings_in_the_page_give_the_same_ranking(rivers):
    options = tomllib.loads(opened(rivers, "html").xpath("//pre")[-1].text)
    assert (options.pop("format"), options.pop("data")) == (2, "rivers.csv")
    del options["inferred"]
    pd.testing.assert_frame_equal(pcarank.evaluate(RIVERS, **options).ranking, rivers.ranking)


def test_a_long_ranking_shows_its_ends_in_word():
    result = pcarank.evaluate(correlated(3000, 3))
    document = opened(result, "docx")
    names = [row[0] for row in rows_of(document, "Scores and ranks")]
    assert names == [*result.ranking.index[:50], "…", *result.ranking.index[-20:]]
    assert "The whole ranking is in the Excel version of this report." in text_of(document)


@pytest.mark.parametrize("file_format", ["html", "docx"])
def test_the_indicator_system_has_merged_levels_and_units(file_format):
    dimensions = {"A": {"A1": ["x0", "x1"], "A2": ["x2"]}, "B": {"B1": ["x3", "x4", "x5"]}}
    result = pcarank.evaluate(correlated(), dimensions=dimensions, units={"x1": "kg"})
    document = opened(result, file_format)
    if file_format == "html":
        cells = document.find_class("merged")[0].xpath(".//td[@rowspan]")
        spans = {cell.text_content(): int(cell.get("rowspan")) for cell in cells}
    else:
        table = next(t for t in document.tables if t.cell(0, 0).text == "Level 1")
        # python-docx gives each row of a merged cell that cell's text.
        spans = Counter(cell.text for row in table.rows[1:] for cell in row.cells[:2])
        assert len(table._tbl.xpath(".//w:vMerge[not(@w:val)]")) == 7
    assert spans == {"A": 3, "A1": 2, "A2": 1, "B": 3, "B1": 3}
    assert rows_of(document, "Indicator system")[1][-4:] == [
        "x1",
        "kg",
        "benefit",
        f"{result.weights['x1']:.4f}",
    ]


@pytest.mark.parametrize("file_format", ["html", "docx"])
def test_long_names_that_differ_at_the_end_stay_distinct(file_format):
    frame = correlated(8, 3).add_prefix("indicator " * 20).add_prefix("region " * 30, axis=0)
    result = pcarank.evaluate(frame)
    document = opened(result, file_format)
    assert len({row[0] for row in rows_of(document, "Scores and ranks")}) == 8
    assert f"{result.ranking.index[0][-9:]}, with a score of" in text_of(document)
    assert f"{result.weights.idxmax()[-9:]}” ({result.weights.max():.4f})" in text_of(document)


def test_a_workbook_holds_every_row_across_its_pieces(monkeypatch):
    monkeypatch.setattr("pcarank.report.workbook._CELLS_AT_ONCE", 100)
    monkeypatch.setattr("pcarank.report.workbook._CELLS_IN_MEMORY", 100)
    frame = correlated(60, 30)
    frame.iloc[5, 0] = np.nan
    result = pcarank.evaluate(frame)
    book = opened(result, "xlsx")
    rows = rows_of(book, "Scores and ranks")
    np.testing.assert_allclose([row[2] for row in rows[:-1]], result.ranking["score"][:-1], 1e-15)
    assert rows[-1] == ["r5", None, None, None]
    assert book["Correlation matrix"]["AE2"].value == pytest.approx(
        result.correlation.iloc[0, 29], 1e-15
    )


def test_workbook_sheets_are_frozen_formatted_and_linked(rivers):
    book = opened(rivers, "xlsx")
    ranking, variance = book["Scores and ranks"], book["Total variance explained"]
    assert ranking.freeze_panes == "B2"
    assert [cell.number_format for cell in ranking[2][1:]] == ["0", "0.0000", "0.00"]
    assert [cell.number_format for cell in variance[2][1:3]] == ["0.000", "0.00%"]
    assert ranking["A1"].font.bold
    assert ranking.column_dimensions["D"].width > len("Score (0–100)")
    links = [cell.hyperlink.location for cell in book["Report"]["A"] if cell.hyperlink]
    assert links == [f"'{name}'!A1" for name in book.sheetnames[1:]]


def test_a_workbook_does_not_import_matplotlib():
    script = (
        f"import sys, pcarank; pcarank.evaluate({str(RIVERS)!r}).to_bytes('xlsx');"
        "print('matplotlib' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout == "False\n"
