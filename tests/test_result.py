"""`Result` as an object, and the data files that it writes."""

import csv
import json
import os
import pickle

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len
from tables import RIVER_DIRECTIONS, RIVERS, correlated, panel

import pcarank
from pcarank import DataError, evaluate
from pcarank.export import rankings

AWKWARD = [
    "=1+1",
    "+cmd",
    "@SUM(A1)",
    "-5",
    "007",
    "NA",
    '<script>"a",b</script>',
    "北京",
    "\x1b[2J",
]


@pytest.fixture
def awkward():
    return evaluate(correlated(len(AWKWARD)).assign(name=AWKWARD))


def test_a_result_cannot_be_changed_and_does_not_follow_its_input():
    frame = correlated()
    untouched, result = frame.copy(), evaluate(frame)
    pd.testing.assert_frame_equal(frame, untouched)
    ranking = result.ranking
    ranking.iloc[0, 1] = frame.iloc[0, 0] = 99.0
    assert result.ranking.iloc[0, 1] < 99
    pd.testing.assert_frame_equal(result.contributions, evaluate(untouched).contributions)
    with pytest.raises(AttributeError):
        result.weights = None


def test_memory_changed_behind_a_result_is_noticed(monkeypatch):
    # A small table is copied.
    monkeypatch.setattr("pcarank.table.frames.BLOCK_CELLS", 100)
    values = correlated().to_numpy(copy=True)
    result = evaluate(pd.DataFrame(values, copy=False))
    values[3] += 1
    with pytest.raises(DataError, match="changed"):
        _ = result.contributions


def test_results_and_errors_can_be_pickled():
    result = evaluate(panel(), dimensions={"A": ["x0", "x1", "x2"], "B": ["x3", "x4"]})
    assert pickle.loads(pickle.dumps(repr(result) and result)).ranking.equals(result.ranking)
    with pytest.raises(DataError) as refusal:
        evaluate(RIVERS, id="nothing")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_the_summary_has_the_formula_and_each_rule():
    text = repr(
        evaluate(RIVERS, directions=RIVER_DIRECTIONS, components=3, convention="mathmodels")
    )
    assert "score = 0.2296 z(O2) + 0.2650 z(PH) + 0.2442 z(germ) + 0.2613 z(nutrient)" in text
    assert "85% 4, kaiser 2, elbow 2, parallel 1, all 4" in text


def test_the_summary_is_aligned_shortened_and_inert(awkward):
    lines = awkward.summary("zh").split("综合得分及排名\n")[1].split("\n\n")[0].split("\n")
    assert len(lines) == 2 + len(AWKWARD)
    assert len(set(map(cell_len, lines))) == 1
    assert "\x1b" not in repr(awkward)
    assert "<script>" not in awkward._repr_html_()
    assert "&lt;script&gt;" in awkward._repr_html_()
    assert "20 of 5,000 shown" in repr(evaluate(correlated(5000)))


def test_csv_opens_in_excel_and_runs_no_formula(awkward, tmp_path):
    awkward.save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["name", "rank", "score", "score_100"]
    assert {row[0] for row in rows} == {"'=1+1", "'+cmd", "'@SUM(A1)", *AWKWARD[3:]}
    assert [float(row[2]) for row in rows] == awkward.ranking["score"].tolist()


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_rankings_are_written_whole_with_id_first(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(rankings, "_ROWS_AT_ONCE", 7)
    frame = panel()
    frame.loc[3, "x0"] = np.nan
    result = evaluate(frame, grades=3)
    result.save(tmp_path / f"out.{suffix}")
    written = getattr(pd, f"read_{suffix}")(tmp_path / f"out.{suffix}").set_index(["unit", "year"])
    pd.testing.assert_frame_equal(written.astype(float), result.ranking.astype(float))


def test_json_holds_every_table_with_the_same_keys_in_both_languages(awkward):
    english, chinese = (json.loads(awkward.to_bytes("json", lang, True)) for lang in ("en", "zh"))
    assert [row["name"] for row in english["ranking"]] == awkward.ranking.index.tolist()
    assert english["weights"] == awkward.weights.to_dict()
    assert english["adequacy"]["kmo"] == awkward.adequacy.kmo
    assert english["robustness"]["ranks"][0]["rank"] == 1
    assert english["contributions"] == chinese["contributions"]
    assert english.keys() == chinese.keys()


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_the_input_is_never_overwritten(tmp_path):
    source = tmp_path / "data.csv"
    source.write_bytes(RIVERS.read_bytes())
    (tmp_path / "link.csv").symlink_to(source)
    os.link(source, tmp_path / "twin.csv")
    result = evaluate(source)
    for name in ("data.csv", "link.csv", "twin.csv"):
        for save in (result.save, result.model.save):
            with pytest.raises(DataError, match="is an input"):
                save(tmp_path / name)
    assert source.read_bytes() == RIVERS.read_bytes()


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, tmp_path, monkeypatch):
    def fail(ranking, file):
        file.write(b"half")
        raise failure

    monkeypatch.setattr(rankings, "write_csv", fail)
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(DataError if isinstance(failure, OSError) else KeyboardInterrupt):
        evaluate(correlated()).save(tmp_path / "out.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old"}


def test_the_toml_of_a_result_repeats_it(tmp_path):
    frame = panel().rename(columns={"x0": '人均 "GDP"'}).assign(note="text", w=2.0)
    frame.to_csv(tmp_path / "数据.csv", index=False)
    options = {"directions": {"x1": (9, 10), "x2": 10}, "grades": [50], "row_weights": "w"}
    result = evaluate(tmp_path / "数据.csv", components="90%", **options)
    (tmp_path / "study.toml").write_text(result.to_toml(), encoding="utf-8-sig")
    assert str(tmp_path) not in result.to_toml()
    assert evaluate(**pcarank.load_spec(tmp_path / "study.toml")).ranking.equals(result.ranking)


@pytest.mark.parametrize(
    ("text", "message"),
    [("methd = 'abs'", 'Did you mean "method"'), ("format = 3", "Upgrade"), ("a = ", "valid TOML")],
)
def test_a_faulty_toml_is_named(text, message, tmp_path):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(DataError, match=f"study.toml.*{message}"):
        pcarank.load_spec(tmp_path / "study.toml")


def test_users_names_are_not_taken_for_our_headings():
    frame = correlated(m=4).rename_axis("change")
    result = evaluate(frame, dimensions={"low": ["x0", "x1"], "share_top": ["x2", "x3"]})
    header, _, first = result.summary("zh").split("综合得分及排名\n")[1].split("\n")[:3]
    assert header.split() == ["change", "名次", "得分", "百分制", "low", "share_top"]
    assert first.endswith(f"{result.ranking['share_top'].iloc[0]:.4f}")


def test_the_toml_of_a_frame_with_tuple_names_repeats_it(tmp_path):
    frame = correlated(m=4).set_axis(pd.MultiIndex.from_product([["a", "b"], [1, 2]]), axis=1)
    result = evaluate(frame, directions={("a", 2): "-"})
    (tmp_path / "study.toml").write_text(result.to_toml())
    assert evaluate(frame, **pcarank.load_spec(tmp_path / "study.toml")).ranking.equals(
        result.ranking
    )


def test_many_names_stay_with_their_scores():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 3)), columns=list("abc"))
    result = evaluate(frame.assign(name=frame.index.map("地区{}".format)))
    expected = evaluate(frame).ranking
    assert result.ranking.index.equals(expected.index.map("地区{}".format))
    assert result.ranking.index.name == "name"


def test_json_holds_integers_of_any_size():
    frame = correlated().set_axis([10**20 + row for row in range(40)])
    result = evaluate(frame, seed=2**70)
    document = json.loads(result.to_bytes("json", robustness=result.robustness(10, seed=2**70)))
    assert document["options"]["seed"] == document["robustness"]["seed"] == 2**70
    assert [row["row"] for row in document["ranking"]] == result.ranking.index.tolist()
