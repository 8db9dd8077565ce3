"""Indicator sheets as people type them."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from reading.samples import rows_of, xlsx
from tables import codes, correlated

import pcarank
from pcarank import DataError, evaluate
from pcarank.cli import main

DATA = correlated(30, 6).set_axis(["gdp", "jobs", "smog", "pH", "parks", "pop"], axis=1)
OPTIONS = {
    "dimensions": {"经济": ["gdp", "jobs"], "环境": ["smog", "pH", "parks"]},
    "directions": {"smog": "-", "pH": 9.5, "parks": (10, 20)},
    "per": {"gdp": "pop"},
    "transform": {"jobs": "log"},
}
EXPECTED = evaluate(DATA, **OPTIONS)
SHEETS = {
    "english": """Dimension,Indicator,Direction,Per,Transform
经济,gdp,+,pop,
经济,jobs,1,,log
环境,smog,-1,,
环境,pH,=9.5,,
环境,parks,10:20,,""",
    "thesis": """表3-1 评价指标体系,,,,,,
目标层,准则层（B）,指标层,单位,指标属性,分母,变换
发展水平,经济,GDP（亿元）,亿元,正向,pop,—
,,X2 jobs,万人,＋,—,取对数
,环境,烟尘(smog),吨,－,—,—
,,pH,—,适度（9.5）,—,—
,,parks,个,区间 10～20,—,—
注：“+”为正向指标。,,,,,,""",
    "headings": """一级指标;二级指标;代码;方向;分母;变换
经济;;;;;
;生产总值;gdp;效益型;pop;
;就业;jobs;正;;ln
环境;;;;;
;烟尘;smog;逆向指标;;
;酸碱度;pH;target 9.5;;
;公园;parks;[10, 20];;""",
}


def saved(folder, content, name="sheet.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def assert_expected(result):
    pd.testing.assert_frame_equal(result.ranking, EXPECTED.ranking)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("kind", SHEETS)
def test_text(tmp_path, kind, encoding):
    path = saved(tmp_path, SHEETS[kind].encode(encoding))
    if (kind, encoding) != ("english", "gbk"):
        assert_expected(evaluate(DATA, indicators=path))
        return
    # Two words are too few to tell by.
    with pytest.raises(DataError, match="UTF-8"):
        evaluate(DATA, indicators=path)


def test_frames_and_parquet(tmp_path):
    frame = pd.read_csv(io.StringIO(SHEETS["english"]))
    frame.to_parquet(tmp_path / "s.parquet")
    for sheet in (frame, frame.set_index("Indicator"), tmp_path / "s.parquet"):
        assert_expected(evaluate(DATA, indicators=sheet))


def test_a_workbook_with_merged_cells_and_what_excel_made_of_the_directions(tmp_path):
    rows = [
        ["一级指标", "二级指标", "属性", "分母", "变换", "权重"],
        ["经济", "gdp", 1, "pop", None, 0.2],
        [None, "jobs", None, None, "log", 0.2],
        ["环境", "smog", "负向", None, None, 0.2],
        [None, "pH", 9.5, None, None, 0.2],
        [None, "parks", datetime.time(10, 20), None, None, 0.2],
    ]
    path = saved(tmp_path, xlsx(rows, ["A2:A3", "A4:A6", "C2:C3"]), "s.xlsx")
    result = evaluate(DATA, indicators=path)
    assert_expected(result)
    assert "weights_unused" in codes(result)
    assert "blank_directions" not in codes(result)
    book = xlsx(data=rows_of(DATA.reset_index()), system=rows)
    path = saved(tmp_path, book, "both.xlsx")
    np.testing.assert_allclose(evaluate(path, indicators=path).scores, EXPECTED.scores)


def test_coinr(tmp_path):
    sheet = """Level,iCode,iName,Direction,Weight,Unit,Denominator,Parent,Type
1,gdp,GDP,1,1,USD,pop,Econ,Indicator
1,jobs,Jobs,1,1,NA,NA,Econ,Indicator
1,smog,Smog,-1,1,t,NA,Env,Indicator
2,Econ,Economy,1,3,NA,NA,Index,Aggregate
2,Env,Environment,1,1,NA,NA,Index,Aggregate
3,Index,All,1,1,NA,NA,NA,Aggregate
NA,pop,People,NA,NA,NA,NA,NA,Denominator"""
    options = {"method": "equal", "rescale_dimensions": False}
    result = evaluate(DATA, indicators=saved(tmp_path, sheet), **options)
    assert result.weights.to_dict() == {"gdp": 0.375, "jobs": 0.375, "smog": 0.25}
    assert result.indicators["direction"].tolist() == ["benefit", "benefit", "cost"]
    np.testing.assert_allclose(result.prepared["gdp"], DATA["gdp"] / DATA["pop"])
    assert result.labelled.hierarchy.index.tolist() == ["Economy", "Environment"]
    with pytest.raises(DataError, match="levels"):
        evaluate(DATA, indicators=saved(tmp_path, sheet.replace("NA,NA,Agg", "NA,Env,Agg")))


def test_only_the_indicators_are_needed_and_options_override(tmp_path):
    listed = evaluate(DATA, indicators=saved(tmp_path, "指标\nsmog\ngdp\n"))
    assert listed.weights.index.tolist() == ["smog", "gdp"]
    path = saved(tmp_path, SHEETS["english"])
    result = evaluate(DATA, indicators=path, directions={"SMOG": "+"}, exclude=["jobs"])
    assert result.indicators["direction"].tolist() == ["benefit", "benefit", "target", "interval"]


def test_a_name_under_two_parents_is_two_dimensions():
    sheet = pd.DataFrame(
        {
            "一级指标": list("甲甲乙乙"),
            "二级指标": ["规模", "效率"] * 2,
            "三级指标": DATA.columns[:4],
        }
    )
    names = evaluate(DATA, indicators=sheet).hierarchy.index.tolist()
    assert names == ["甲", "甲·规模", "甲·效率", "乙", "乙·规模", "乙·效率"]
    assert evaluate(DATA, indicators=sheet.iloc[:, ::-1]).hierarchy.index.tolist() == names


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("smog,", "smoog,", r'sheet.csv.*"smoog" at line 4.*"smog"'),
        ("pop,", "popl,", r'"popl" at line 2.*"pop"'),
        ("-1", "negitive", r'"negitive" at line 4.*"negative"'),
        ("-1", "0", r'"0" at line 4'),
        ("=9.5", "适度", "line 5"),
        ("parks", "GDP", "twice: at line 2 and at line 6"),
        ("log", "sqrt", '"sqrt" at line 3'),
        ("Dimension,Indicator", "a,b", "no indicator sheet"),
    ],
)
def test_mistakes_are_named_with_their_row(tmp_path, old, new, said):
    with pytest.raises(DataError, match=said):
        evaluate(DATA, indicators=saved(tmp_path, SHEETS["english"].replace(old, new)))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", ["indicators.xlsx", "指标体系.csv", "panel.xlsx"])
def test_inspect_writes_a_sheet_that_repeats_the_study(tmp_path, lang, name):
    DATA.to_csv(data := tmp_path / "d.csv")
    sheet, written = saved(tmp_path, SHEETS["thesis"]), tmp_path / name
    command = ["inspect", str(data), "--indicators", str(sheet), "--lang", lang, "-o"]
    assert CliRunner().invoke(main, [*command, str(written)]).exit_code == 0
    result = evaluate(data, indicators=written)
    np.testing.assert_allclose(result.scores, EXPECTED.scores)
    assert result.indicators.loc["smog", ["label", "unit"]].tolist() == ["烟尘", "吨"]
    if name.endswith("xlsx"):
        book = openpyxl.load_workbook(written)
        assert ("data" in book) == (name == "panel.xlsx")
        assert len(book.worksheets[-2].data_validations.dataValidation) == 4
    assert CliRunner().invoke(main, [*command, str(sheet)]).exit_code == 1
    assert sheet.read_bytes() == SHEETS["thesis"].encode()


def test_the_saved_study_needs_no_sheet(tmp_path):
    DATA.to_csv(data := tmp_path / "d.csv")
    sheet, study = saved(tmp_path, SHEETS["thesis"]), tmp_path / "s.toml"
    CliRunner().invoke(
        main, ["rank", str(data), "--indicators", str(sheet), "--save-spec", str(study)]
    )
    sheet.unlink()
    again = evaluate(**pcarank.load_spec(study))
    np.testing.assert_allclose(again.scores, EXPECTED.scores)
    assert again.indicators.loc["gdp", "unit"] == "亿元"
