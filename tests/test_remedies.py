"""Every remedy that the product offers works, as keywords and as flags."""

import shlex
from functools import cache

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from reading.samples import rows_of, xlsx
from tables import UNTIDY, orthogonal, panel, regions, with_row

from pcarank import DataError, evaluate, load_spec
from pcarank.cli import main
from pcarank.cli.spelling import FLAGS
from pcarank.messages import LANGUAGES, catalogue
from pcarank.spec import Spec, to_toml

PLAIN = regions(20)
NUMBERS = PLAIN.iloc[:, 1:]
TOTAL = ["Korea, 'all'", *NUMBERS.sum()]
RATINGS = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (30, 3)), columns=list("abc"))
SCALE = ["strongly disagree", "disagree", "neutral", "agree", "strongly agree"]
KINDS = RATINGS[["a", "b"]].map("kind {}, plain".format).assign(name=range(30))
CODES = np.sort(np.random.default_rng(1).choice(800, 20, replace=False)) + 100
GAPPY = panel().assign(x1=lambda f: f["x1"].where(f.index % 3 == 0))
LONG = PLAIN[:4].rename(columns={"region": "a"}).melt("a", var_name="b")
STACKED = (
    panel()
    .melt(["unit", "year"], var_name="Series")
    .pivot(index=["Series", "unit"], columns="year", values="value")
    .reset_index()
)
SIDEWAYS = (
    NUMBERS[:5]
    .set_axis(range(2019, 2024))
    .T.rename("{} (kg)".format)
    .rename_axis("指标")
    .reset_index()
)


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def changed(frame, column, rows, value):
    return frame.assign(**{column: frame[column].mask(frame.index.isin(rows), value)})


# The code of an error or a note, the file that brings it about, and the options that were given.
CASES = [
    ("totals", csv(with_row(PLAIN, TOTAL)), {"drop_rows": ["r1"], "keep_rows": ["r2"]}),
    ("aggregates", (UNTIDY / "aggregates_named.csv").read_bytes(), {}),
    ("stray_rows", (UNTIDY / "stray_cell_below_panel.xlsx").read_bytes(), {"exclude": ["year"]}),
    ("several_questions", (UNTIDY / "aggregates_average.csv").read_bytes(), {}),
    ("word_rows", csv(with_row(PLAIN, ["Average", *NUMBERS.iloc[0]], 5)), {"drop_rows": ["r1"]}),
    ("odd_period", csv(changed(panel().astype({"year": str}), "year", [7], "2o17")), {}),
    ("missing_codes", csv(changed(RATINGS, "a", [1, 2], 99)), {"missing_codes": [-1]}),
    ("possible_missing_codes", csv(changed(RATINGS, "a", [1], 99)), {}),
    ("possible_identifier", csv(PLAIN.assign(x0=CODES)), {"exclude": ["x3"]}),
    ("identifier_columns", csv(PLAIN.assign(code=CODES)), {"directions": {"x1": "-"}}),
    ("rank_columns", csv(PLAIN.assign(rank=PLAIN["x0"].rank())), {}),
    ("score_columns", csv(PLAIN.assign(score=NUMBERS.sum(axis=1))), {}),
    ("worded_scales", csv(PLAIN.join(RATINGS.map(lambda k: SCALE[k - 1]))), {}),
    ("weight_columns", csv(PLAIN.assign(pweight=PLAIN["x0"] / 7 + PLAIN["x1"])), {}),
    ("panel_assumed", csv(panel()), {}),
    ("looks_transposed", csv(NUMBERS.T.rename_axis("Series").reset_index()), {}),
    ("ambiguous_decimal", b"n;a;b\nA;1,250;1\nB;2,500;5\nC;4,125;2\n", {}),
    ("decimal_assumed", b'n,a,b\nA,"1,250",1\nB,3,5\nC,4,2\n', {}),
    ("almost_number", b"n;a;b;c\nA;1,5;1;7\nB;2,5;5;3\nC;4,1;2;2\n", {"decimal": "."}),
    ("ambiguous_encoding", csv(PLAIN).replace(b"region", "学校".encode("gbk")), {}),
    ("wrong_encoding", csv(PLAIN).replace(b"region", "地区".encode("gbk")), {"encoding": "utf-8"}),
    ("encoding_assumed", "地区,人口,面积\n北京,1,2\n天津,2,5\n河北,4,3\n".encode("gbk"), {}),
    ("no_delimiter", b"a|b;c\n1|2;3\n4|5;6\n2|1;1\n", {}),
    ("no_header", csv(PLAIN, header=False), {}),
    ("numbered_header", csv(PLAIN.set_axis(["n", 1, 2, 3, 4], axis=1)), {}),
    ("header_rows", csv(with_row(PLAIN, ["", "kg", "kg", "%", "%"], 0)), {}),
    ("other_sheets", xlsx(a=rows_of(PLAIN[:10]), b=rows_of(PLAIN[10:])), {}),
    ("no_such_sheet", xlsx(data=rows_of(PLAIN)), {"sheet": "date"}),
    ("not_a_number", csv(changed(changed(PLAIN.astype(str), "x0", [1], "x"), "x1", [2], "y")), {}),
    ("which_series", csv(LONG.assign(value=np.arange(len(LONG)) * 7 % 11 + 0.5)), {}),
    ("which_level", csv(pd.concat([panel().assign(kind="A"), panel(seed=1).assign(kind="B")])), {}),
    ("total_taken", csv(pd.concat([PLAIN.assign(sex=s) for s in ("Total", "Men", "Women")])), {}),
    ("shape_periods_across", csv(STACKED), {}),
    ("units_across", csv(panel(4).rename(columns={"unit": "Indicator"})), {}),
    ("transposed", csv(SIDEWAYS), {}),
    (
        "too_many_missing",
        csv(changed(panel(), "x1", panel().query("year < 2018").index, np.nan)),
        {},
    ),
    (
        "too_many_missing",
        csv(changed(panel(), "x1", [0, 1, *panel().query("year > 2016").index], np.nan)),
        {},
    ),
    ("too_many_missing", csv(GAPPY), {"exclude": ["x4"]}),
    ("missing_value", csv(changed(PLAIN, "x0", [1], np.nan)), {"missing": "error"}),
    ("rows_skipped", csv(changed(panel(), "x0", [1], np.nan)), {}),
    ("too_few_rows", csv(changed(PLAIN[:3], "x0", [1], np.nan)), {}),
    ("interpolate_without_time", csv(PLAIN), {"missing": "interpolate"}),
    ("in_no_dimension", csv(PLAIN), {"dimensions": {"A": ["x0", "x1"], "B": ["x2"]}}),
    ("not_an_indicator", csv(PLAIN), {"columns": ["x0", "x1"], "directions": {"x2": "-"}}),
    ("too_many_components", csv(PLAIN), {"components": 9}),
    ("component_name_count", csv(PLAIN), {"component_names": ["size"]}),
    ("undetermined", csv(orthogonal()), {"method": "composite"}),
    ("duplicate_columns", csv(PLAIN.assign(twice=PLAIN["x0"] * 2)), {}),
    (
        "negative_weights",
        csv(PLAIN.assign(x0=-PLAIN["x0"])),
        {"method": "composite", "components": 1},
    ),
    ("outliers", csv(changed(regions(600), "x0", [1], 1e5 + 0.5)), {}),
    ("zero_denominator", csv(changed(PLAIN, "x0", [1], 0)), {"per": {"x1": "x0"}}),
    ("outside_log", csv(changed(PLAIN, "x0", [1], 0)), {"transform": {"x0": "log", "x1": "log"}}),
    ("target_of_logarithm", csv(PLAIN), {"transform": {"x0": "log"}, "directions": {"x0": 150}}),
    ("group_mean_without_group", csv(PLAIN), {"missing": "group-mean"}),
    ("minmax_unscaled", csv(PLAIN), {"scaling": "minmax", "unscaled": ["x0"]}),
    (
        "method_needs_directions",
        csv(PLAIN.assign(kind=list("abcd") * 5)),
        {"categorical": ["kind"]},
    ),
    ("dummy_columns", csv(PLAIN.join(pd.get_dummies(list("abcd") * 5, dtype=int))), {}),
    ("possible_category", csv(PLAIN.assign(type=[3, 1, 7, 4] * 5)), {}),
    ("no_direction", csv(KINDS), {"categorical": ["a", "b"], "method": "factor", "components": 1}),
    ("too_many_levels", csv(PLAIN.assign(n=np.arange(20) / 7)), {"categorical": ["n"]}),
    ("convention_bites", csv(PLAIN), {"convention": "mathmodels", "components": 3}),
]
# These belong to `score`, whose remedies are followed where a model's reading is tested.
OF_SCORING = {"rescale", "same_scale", "time"}
OF_LARGE_TABLES = {"fewer_components", "no_rotation"}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    @cache
    def save(content):
        path = tmp_path_factory.mktemp("case") / ("t.xlsx" if content[:2] == b"PK" else "t.csv")
        path.write_bytes(content)
        return path

    return save


def outcome(path, options):
    """The result, if any, and its notes or else the error, by code."""
    try:
        result = evaluate(path, **options)
    except DataError as error:
        return None, {error.code: error}
    return result, {note.code: note for note in result.notes}


@pytest.mark.parametrize(("code", "content", "options"), CASES, ids=[case[0] for case in CASES])
def test_keywords(saved, code, content, options):
    message = outcome(saved(content), options)[1][code]
    assert message.remedies
    for remedy in message.remedies:
        result, found = outcome(saved(content), {**options, **remedy.options})
        # Either delimiter leaves the other within cells, which is as far as that file can get.
        assert result is not None or code == "no_delimiter", found
        assert code not in found
        assert len({remedy.text(lang) for lang in LANGUAGES}) == len(LANGUAGES)
        assert "--" not in str(message)


@pytest.mark.parametrize(("code", "content", "options"), CASES, ids=[case[0] for case in CASES])
def test_flags(saved, code, content, options, tmp_path):
    (tmp_path / "s.toml").write_text(to_toml(Spec.of(**options)), encoding="utf-8")
    command = ["rank", str(saved(content)), "--spec", str(tmp_path / "s.toml")]
    message = outcome(saved(content), options)[1][code]
    if len(getattr(message, "questions", ())) > 1:
        message = message.questions[0]
    shown = CliRunner().invoke(main, command).stderr.splitlines()
    for remedy in message.remedies:
        line = next(line for line in shown if line.startswith(f"  - {remedy}: "))
        flags = shlex.split(line.removeprefix(f"  - {remedy}: "))
        found = CliRunner().invoke(main, [*command, *flags, "--show", "100"])
        result, messages = outcome(saved(content), {**options, **remedy.options})
        if result is None:
            assert (
                next(iter(messages.values())).questions[0].message.text("en", FLAGS.name)
                in found.stderr
            )
        else:
            assert f"{result.ranking['score'].iloc[0]:.4f}" in found.stdout


def test_no_remedy_is_untried(saved):
    tried = set()
    for code, content, options in CASES:
        message = outcome(saved(content), options)[1][code]
        tried |= {remedy.key.removeprefix("remedies.") for remedy in message.remedies}
    assert tried == set(catalogue("remedies")) - {"line"} - OF_SCORING - OF_LARGE_TABLES


def test_a_rotation_that_would_take_minutes(monkeypatch):
    monkeypatch.setattr("pcarank.core.fit.LARGEST_ROTATION", 4000)
    frame = regions(200, 40)
    with pytest.raises(DataError, match="many minutes") as caught:
        evaluate(frame, components=12)
    assert {remedy.key.split(".")[1] for remedy in caught.value.remedies} == OF_LARGE_TABLES
    results = [evaluate(frame, **{"components": 12, **r.options}) for r in caught.value.remedies]
    assert [result.n_components for result in results] == [2, 12]


def test_no_message_spells_an_option_for_one_interface():
    for area in ("notes", "reading", "questions", "reasons", "remedies"):
        assert [key for key, entry in catalogue(area).items() if "--" in str(entry)] == []
    assert [key for key, entry in catalogue("notes").items() if "<" in str(entry)] == []


def test_a_table_that_was_found_transposed_is_scored_and_repeated_so(saved, tmp_path):
    result = evaluate(path := saved(csv(SIDEWAYS)))
    assert "transposed" in [note.code for note in result.notes]
    np.testing.assert_allclose(
        result.model.score(path)["score"].sort_values(), result.scores.sort_values()
    )
    (tmp_path / "s.toml").write_text(result.to_toml(), encoding="utf-8")
    (other := tmp_path / "other.csv").write_bytes(csv(SIDEWAYS))
    np.testing.assert_allclose(
        evaluate(**load_spec(tmp_path / "s.toml", other)).scores, result.scores
    )
