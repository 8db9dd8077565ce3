"""A saved study, and a saved model, read a file as the fit read it."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from reading.samples import rows_of, xlsx
from tables import assert_same_fit, decided, panel, regions, with_row

from pcarank import DataError, evaluate, load_model, load_spec
from pcarank.cli import main

PLAIN = regions(12).rename(columns={"region": "地区", "x0": "人口"})


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome.stdout


def reloaded(result):
    result.model.save("model.json")
    return load_model("model.json")


def assert_scores(found, result):
    pd.testing.assert_frame_equal(found, result.ranking, atol=1e-9, check_names=False)


def yearbook():
    lines = (
        with_row(PLAIN, ["合计", *PLAIN.iloc[:, 1:].sum()])
        .to_csv(index=False, sep=";")
        .splitlines()
    )
    lines[1:1] = [";万人;元;元;元"]
    Path("年鉴.csv").write_bytes("\n".join(["各地区主要指标", *lines]).encode("gbk"))
    return "年鉴.csv"


def test_the_record_has_each_decision_with_its_source():
    decisions = evaluate(yearbook(), decimal=".").decisions.set_index("subject")
    assert decisions["value"].to_dict() == {
        "encoding": "gb18030",
        "delimiter": ";",
        "decimal": ".",
        "header_row": [2, 3],
        "shape": "table",
        "transpose": False,
        "drop_rows": ["合计"],
        "id": "地区",
        "columns": list(PLAIN.columns[1:]),
    }
    assert decisions.query("source == 'given'").index.tolist() == ["decimal"]
    assert decisions["reason"].str.endswith(".").all()


def test_a_saved_study_leaves_nothing_to_infer():
    shown = run("rank", yearbook(), "--save-spec", "s.toml")
    saved = tomllib.loads(Path("s.toml").read_text(encoding="utf-8"))
    assert (saved["encoding"], saved["header_row"], saved["drop_rows"]) == (
        "gb18030",
        [2, 3],
        ["合计"],
    )
    assert set(evaluate(**load_spec("s.toml")).decisions["source"]) == {"given"}
    assert run("rank", "--spec", "s.toml") == run("rank", "年鉴.csv", "--spec", "s.toml") == shown


def test_a_saved_study_applies_to_a_file_that_is_saved_otherwise():
    run("rank", yearbook(), "--cost", "x1", "--save-spec", "s.toml")
    PLAIN.to_csv("next.csv", index=False)
    assert run("rank", "next.csv", "--spec", "s.toml") == run("rank", "next.csv", "--cost", "x1")
    assert_same_fit(evaluate(**load_spec("s.toml", PLAIN)), evaluate(PLAIN, directions={"x1": "-"}))


@pytest.mark.parametrize("data", ["parts/**/*.csv", "parts/*/*.csv", "parts/a"])
def test_a_saved_study_names_the_same_files(data):
    for number, folder in enumerate(["parts", "parts/a", "parts/b", "kept"]):
        Path(folder).mkdir()
        PLAIN[4 * number : 4 * number + 4].to_csv(f"{folder}/t.csv", index=False)
    assert run("rank", data, "--save-spec", "kept/s.toml") == run("rank", "--spec", "kept/s.toml")


def two_sheets():
    Path("t.xlsx").write_bytes(xlsx(old=rows_of(PLAIN.assign(x1=PLAIN["x2"])), new=rows_of(PLAIN)))
    return "t.xlsx"


def sideways():
    PLAIN.set_index("地区").T.to_csv("t.csv")
    return "t.csv"


def thousands():
    PLAIN.set_index("地区").div(100).add(1).to_csv("t.csv", decimal=",", float_format="%.3f")
    return "t.csv"


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (two_sheets, {"sheet": 2}),
        (sideways, {"transpose": True}),
        (thousands, {"decimal": ","}),
        (yearbook, {"drop_rows": ["r3"], "keep_rows": ["合计"]}),
    ],
)
def test_a_model_reads_the_fits_file_as_the_fit_did(write, options):
    result = evaluate(write(), **options)
    assert_scores(reloaded(result).score(write()), result)


def test_a_model_follows_a_file_that_can_be_read_in_only_one_way():
    PLAIN.to_csv("next.csv", index=False)
    for result in (evaluate(sideways(), transpose=True), evaluate(yearbook(), encoding="gbk")):
        assert_scores(reloaded(result).score("next.csv"), result)
        assert_scores(result.model.score(PLAIN), result)


def test_a_model_asks_which_of_other_sheets_to_read():
    model = evaluate(two_sheets(), sheet="new").model
    Path("next.xlsx").write_bytes(xlsx(a=rows_of(PLAIN), b=rows_of(PLAIN[:5])))
    with pytest.raises(DataError, match="no sheet") as asked:
        model.score("next.xlsx")
    assert [len(model.score("next.xlsx", **r.options)) for r in asked.value.remedies] == [12, 5]


def test_percentages_on_another_scale_are_asked_about():
    shares = PLAIN.assign(x1=np.linspace(0.05, 0.6, 12).round(3))
    typed = shares.assign(x1=shares["x1"].map("{:.1%}".format))
    for fitted, new in ((shares, typed), (typed, shares)):
        result = evaluate(fitted)
        with pytest.raises(DataError, match="factor of 100") as asked:
            reloaded(result).score(new)
        assert_scores(result.model.score(new, **asked.value.remedies[0].options), result)
    assert_scores(result.model.score(shares.assign(x1=shares["x1"] * 100)), result)


def test_a_renamed_period_column_is_asked_about():
    result, renamed = evaluate(panel()), panel().rename(columns={"year": "when"})
    with pytest.raises(DataError, match="no such column") as asked:
        result.model.score(renamed)
    assert_scores(result.model.score(renamed, **asked.value.remedies[0].options), result)
    assert len(result.model.score(renamed.query("when == 2015"))) == 8


def test_a_model_names_only_rows_that_the_user_named():
    result = evaluate(yearbook(), drop_rows=["r3", "#1"])
    assert decided(result, "drop_rows") == [["r3", "#1"], ["合计"]]
    reading = json.loads(result.model.to_json())["reading"]
    assert [entry["value"] for entry in reading if entry["subject"] == "drop_rows"] == [["r3"]]
