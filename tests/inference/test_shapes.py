"""A panel scattered into the forms in which it is downloaded always comes back as it was."""

import hashlib
import random
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from reading.samples import rows_of, xlsx
from tables import UNTIDY, codes, correlated, decided, note, with_dask

import pcarank
from pcarank import DataError, evaluate
from pcarank.cli import main

PROVINCES = [
    "北京市",
    "河北省",
    "内蒙古自治区",
    "吉林省",
    "上海市",
    "广西壮族自治区",
    "海南省",
    "四川省",
]
SHORT = ["北 京", "河北", "内蒙古", "吉林", "上海", "广西", "海南", "四川"]
COUNTRIES = ["Austria", "Chile", "Ghana", "Kenya", "Nepal", "Peru", "Samoa", "Togo"]
SERIES = ["output (t)", "forest (%)", "doctors (persons)", "rail (km)"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("parts").mkdir()


def tidy(seed=0, units=COUNTRIES, years=(2019, 2020, 2021), series=SERIES):
    index = pd.MultiIndex.from_product([units, years], names=["place", "year"])
    values = correlated(len(index), len(series), seed).to_numpy() * 30.0 ** np.arange(len(series))
    return pd.DataFrame(values.round(2), index, series)


def as_long(panel):
    return panel.rename_axis(columns="item").stack(future_stack=True).rename("value").reset_index()


def save(frame, stem, chance, titles=()):
    suffix = chance.choice(["csv", "xlsx"] if titles else ["csv", "xlsx", "parquet"])
    path, frame = Path(f"{stem}.{suffix}"), frame.rename(columns=str)
    if suffix == "csv":
        text = "".join(f"{title}\n" for title in titles) + frame.to_csv(index=False)
        path.write_text(text, encoding="utf-8")
    elif suffix == "xlsx":
        cells = frame.astype(object).where(frame.notna(), None)
        path.write_bytes(xlsx([*([title] for title in titles), *rows_of(cells)]))
    else:
        frame.to_parquet(path)
    return path


def respelled(frame, chance):
    """Shuffled, and perhaps with the provinces' short names."""
    short = dict(zip(PROVINCES, SHORT, strict=True)) if chance.random() < 0.5 else {}
    return frame.replace({"place": short}).sample(frac=1, random_state=chance.randrange(99))


def years_across(series, chance):
    style = chance.choice(["{}", "{}年", "{0} [YR{0}]"])
    return series.unstack("year").rename(columns=style.format).reset_index()


def long(panel, chance):
    frame = as_long(panel).rename(columns={"item": chance.choice(["Indicator", "what"])})
    if chance.random() < 0.5:
        frame = pd.concat([frame.assign(sex="Total"), frame.assign(sex="Men", value=1.5)])
    frame = frame[chance.sample(list(frame), frame.shape[1])]
    return save(frame.sample(frac=1, random_state=0), "t", chance), {}


def series_in_rows(panel, chance):
    stacked = as_long(panel).set_index(["item", "place", "year"])["value"]
    return save(years_across(stacked, chance), "t", chance), {}


def units_across(panel, chance):
    blocks = as_long(panel).pivot(index=["item", "year"], columns="place", values="value")
    blocks = blocks.reset_index()
    return save(
        blocks.assign(item=blocks["item"].mask(blocks["item"].duplicated())), "t", chance
    ), {}


def years_in_headers(panel, chance):
    wide, style = panel.unstack("year"), chance.choice(["{0}_{1}", "{0} {1}", "{1}年{0}"])
    wide.columns = [style.format(*pair) for pair in wide.columns]
    return save(wide.reset_index(), "t", chance), {"time": "when"}


def file_per_indicator(panel, chance):
    for number, name in enumerate(panel):
        titles = chance.choice([(), ("数据库：年度数据", f"指标：{name}"), (f"Table 2-1 {name}",)])
        frame = years_across(panel[name], chance)
        frame = respelled(frame, chance) if number else frame
        save(frame, f"parts/{number}" if titles else f"parts/{number} {name}", chance, titles)
    return "parts", {}


def file_per_year(panel, chance):
    paths = []
    for year, rows in panel.reset_index().groupby("year"):
        rows = respelled(rows.drop(columns="year"), chance) if paths else rows.drop(columns="year")
        paths.append(save(rows, f"parts/yearbook_{year}", chance))
    return chance.choice(["parts", "parts/year*", paths]), {}


def sheet_per_year(panel, chance):
    groups = panel.reset_index().groupby("year")
    sheets = {f"{year}年": rows.drop(columns="year") for year, rows in groups}
    cells = {
        n: rows_of(rows.astype(object).where(rows.notna(), None)) for n, rows in sheets.items()
    }
    Path("t.xlsx").write_bytes(xlsx(Cover=[["Yearbook"]], **cells))
    return "t.xlsx", {"sheet": chance.choice(["*", list(sheets), ",".join(sheets)])}


def mixed(panel, chance):
    first, second, *rest = panel
    save(panel[[first]].reset_index(), "parts/1", chance)
    save(respelled(years_across(panel[second], chance), chance), "parts/2", chance, [second])
    if len(rest) > 1:
        save(respelled(as_long(panel[rest]), chance), "parts/3", chance)
    else:
        save(respelled(panel[rest].reset_index(), chance), "parts/3", chance)
    return "parts", {}


def file_per_unit(panel, chance):
    is_titled = chance.random() < 0.5
    for number, (place, rows) in enumerate(panel.groupby("place", sort=False)):
        frame = rows.droplevel("place").T.rename_axis("指标").reset_index()
        titles = ("数据库：分省年度数据", f"地区：{place}") if is_titled else ()
        save(frame, f"parts/{number if is_titled else place}", chance, titles)
    return "parts", {}


def year_in_the_title(panel, chance):
    is_sideways = chance.random() < 0.5
    for number, (year, rows) in enumerate(panel.groupby("year")):
        frame = rows.droplevel("year")
        frame = frame.T.rename_axis("指标") if is_sideways else frame
        save(frame.reset_index(), f"parts/{number}", chance, [f"表{number} 主要指标（{year}年）"])
    return "parts", {}


def folder_per_year(panel, chance):
    for year, rows in panel.groupby("year"):
        Path(f"parts/{year}").mkdir()
        rows.droplevel("year").to_csv(f"parts/{year}/data.csv")
    return chance.choice(["parts", "parts/*/*.csv"]), {}


def with_codebooks(panel, chance):
    for number, name in enumerate(panel):
        Path(f"parts/{number}").mkdir()
        frame = years_across(panel[name], chance)
        save(frame, f"parts/{number}/data", chance, ["Data source: office", f"Indicator: {name}"])
        Path(f"parts/{number}/about.csv").write_text(f"code,name,source\nX,{name},office\n")
    return "parts", {}


FORMS = [
    *(long, series_in_rows, units_across, years_in_headers),
    *(file_per_indicator, file_per_year, sheet_per_year, mixed),
    *(file_per_unit, year_in_the_title, folder_per_year, with_codebooks),
]


def run(*arguments):
    outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome.stdout


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_tidy_result_and_a_study_that_repeats_it(form, seed):
    chance = random.Random(seed)
    years = range(2015, 2015 + chance.randint(2, 5))
    panel = tidy(seed, chance.choice([PROVINCES, COUNTRIES]), years, SERIES[: chance.randint(3, 4)])
    panel.iloc[chance.randrange(len(panel)), 1] = np.nan
    data, options = form(panel, chance)
    result, expected = evaluate(data, **options), evaluate(panel)
    Path("study.toml").write_text(result.to_toml(Path()), encoding="utf-8")
    replayed = evaluate(**pcarank.load_spec("study.toml"))
    for ranking in (result.ranking, replayed.ranking, result.model.score(data)):
        assert ranking.index.tolist() == expected.ranking.index.tolist()
        np.testing.assert_allclose(ranking["score"], expected.ranking["score"], atol=1e-9)
    assert sorted(name.lstrip("0123 ") for name in result.weights.index) == sorted(panel)


@pytest.mark.parametrize(
    ("name", "rows", "indicators"),
    [
        (
            "series_stacked.csv",
            (4, 3),
            ["Forest share (%)", "Rail length (km)", "Doctors per 1,000"],
        ),
        ("indicator_blocks.xlsx", (4, 3), ["研发人员", "销售收入", "专利数"]),
    ],
)
def test_files(name, rows, indicators):
    result = evaluate(UNTIDY / name)
    assert (result.ranking.index.levshape, result.weights.index.tolist()) == (rows, indicators)


def test_indicators_with_a_column_of_units_are_turned_unasked():
    result = evaluate(UNTIDY / "indicators_in_rows.xlsx")
    assert (sorted(result.ranking.index), len(result.weights)) == (
        ["丁区", "丙区", "乙区", "甲区"],
        7,
    )


def test_one_series_with_years_across_is_ranked_as_it_stands():
    wide = tidy()[SERIES[0]].unstack("year").reset_index().assign(Series="output")
    assert evaluate(wide).weights.index.tolist() == [2019, 2020, 2021]
    wide[:4].to_csv("parts/east.csv", index=False)
    wide[4:].to_csv("parts/west.csv", index=False)
    assert evaluate("parts").ranking.index.equals(evaluate(wide).ranking.index)


def test_named_columns_are_not_reshaped():
    assert evaluate(UNTIDY / "series_stacked.csv", columns=["2019", "2020"]).time is None


def test_a_province_and_its_city_stay_apart_and_absent_units_are_named():
    panel = tidy(units=PROVINCES).xs(2019, level="year")
    panel.iloc[:, :2].to_csv("parts/a.csv")
    panel.iloc[:, 2:].rename(index={"吉林省": "吉林市", "北京市": "北京"}).to_csv("parts/b.csv")
    result = evaluate("parts")
    assert (result.n_rows, result.n_fitted) == (9, 7)
    assert "a.csv lacks 吉林市, b.csv lacks 吉林省" in note(result, "absent_units")
    assert decided(result, "same_units") == [[["北京市", "北京"]]]


def test_codes_join_what_names_would_not_but_serial_numbers_do_not():
    panel = tidy().xs(2019, level="year").reset_index().assign(code=np.arange(8) * 7 + 104)
    panel[["code", "place", *SERIES[:2]]].assign(No=range(1, 9)).to_csv("parts/a.csv", index=False)
    other = panel[["code", "place", *SERIES[2:]]][::-1].replace("Togo", "Togolese Republic")
    other.assign(No=range(1, 9)).to_csv("parts/b.csv", index=False)
    assert evaluate("parts").ranking.index.equals(evaluate(panel).ranking.index)


def test_a_part_without_periods_holds_in_every_period():
    panel, area = (
        tidy(),
        pd.Series(np.arange(8) ** 2 + 0.5, pd.Index(COUNTRIES, name="place"), name="area"),
    )
    panel.to_csv("parts/a.csv")
    area.to_csv("parts/b.csv")
    np.testing.assert_allclose(evaluate("parts").weights, evaluate(panel.join(area)).weights)


def test_a_sheet_for_each_unit():
    groups = tidy().reset_index().groupby("place")
    sheets = {place: rows_of(rows.drop(columns="place")) for place, rows in groups}
    Path("t.xlsx").write_bytes(xlsx(**sheets))
    assert evaluate("t.xlsx", sheet="*").ranking.index.equals(evaluate(tidy()).ranking.index)


def test_two_values_for_one_cell_name_both_places_and_a_copy_is_harmless():
    frame = as_long(tidy())
    pd.concat([frame, frame[5:6]]).to_csv("t.csv", index=False)
    assert evaluate("t.csv").n_rows == 24
    pd.concat([frame, frame[5:6].assign(value=7.5)]).to_csv("t.csv", index=False)
    with pytest.raises(DataError, match=r"of Austria 2020 is .* in line 7, but 7.5 in line 98"):
        evaluate("t.csv")
    tidy().to_csv("parts/a.csv")
    tidy().iloc[::-1].assign(**{SERIES[0]: 1.5}).to_csv("parts/b.csv")
    with pytest.raises(DataError, match=r"in line \d+ of a.csv, but 1.5 in line \d+ of b.csv"):
        evaluate("parts")


def test_errors_name_the_file_sheet_and_row():
    sheets = {name[:4]: rows_of(tidy()[name].unstack("year").reset_index()) for name in SERIES}
    sheets["rail"][3][2] = "oops"
    Path("t.xlsx").write_bytes(xlsx(**sheets))
    with pytest.raises(DataError, match=r't.xlsx \[rail\]: In row 4, column "2020" holds "oops"'):
        evaluate("t.xlsx", sheet="*")


def test_periods_with_no_data_are_dropped_and_the_remedies_say_what_is_left():
    panel = tidy(years=range(2015, 2022))
    panel.loc[(slice(None), 2021), :] = panel.loc[(slice(None), slice(2015, 2018)), SERIES[0]] = (
        np.nan
    )
    data = series_in_rows(panel, random.Random(0))[0]
    with pytest.raises(DataError) as refused:
        evaluate(data)
    periods, indicators, *_ = refused.value.remedies
    assert str(periods) == "These periods (2) are complete, with 16 rows"
    assert str(indicators) == "Without these indicators (1), 48 rows are complete"
    result = evaluate(data, **indicators.options)
    assert (result.n_fitted, decided(result, "empty_periods")) == (48, [[2021]])
    assert evaluate(data, **periods.options).n_rows == 16


def test_where_and_carry():
    frame = tidy().reset_index().assign(zone=["north", "south, far"] * 12, size=np.arange(24) / 4)
    chosen = frame.query("year == 2020 and zone == 'north'")
    result = evaluate(frame, where={"year": "2020", "zone": "north"}, carry=["zone", "size"])
    np.testing.assert_allclose(result.scores, evaluate(chosen.drop(columns="size")).scores)
    assert result.ranking["size"].to_dict() == chosen.set_index("place")["size"].to_dict()
    assert list(result.model.score(chosen))[-2:] == ["zone", "size"]
    assert (
        evaluate(frame, where={"zone": "south, far", "year": "2019,2021"}, carry="size").n_rows == 8
    )
    for suffix in ("csv", "parquet", "json", "xlsx", "html", "docx"):
        assert result.to_bytes(suffix, "zh")
    assert b"north" in result.to_bytes("html")
    with pytest.raises(DataError, match='Did you mean "north"'):
        evaluate(frame, where={"zone": "nord"})


def test_where_reaches_the_periods_of_headers_and_carry_the_labels_of_a_long_table():
    data = file_per_indicator(tidy(units=PROVINCES), random.Random(1))[0]
    assert sorted(evaluate(data, where={"year": 2020}).ranking.index) == sorted(PROVINCES)
    frame = as_long(tidy()).assign(zone=lambda f: f["place"].str[0] < "L")
    frame["zone"] = frame["zone"].map({True: "north", False: "south"})
    assert evaluate(frame, carry="zone").ranking.loc[("Togo", 2019), "zone"] == "south"


def test_years_and_months_make_one_period():
    frame = pd.concat(tidy(m).reset_index().assign(month=m) for m in (11, 1, 2))
    assert evaluate(frame).scores_by_period.columns[:4].tolist() == [
        "2019-01",
        "2019-02",
        "2019-11",
        "2020-01",
    ]


def test_the_command_writes_the_table_and_the_study_lists_the_parts():
    file_per_indicator(tidy(), random.Random(0))
    paths = sorted(Path("parts").iterdir())
    run("inspect", "parts", "-o", "panel.xlsx", "-o", "panel.csv")
    pd.testing.assert_frame_equal(
        pd.read_excel("panel.xlsx", engine="openpyxl"), pcarank.read("parts")
    )
    shown = run(
        "rank", "parts", "--save-spec", "s.toml", "-o", "parts/ranking.csv", "-o", "parts/r.xlsx"
    )
    assert (
        run("rank", "parts") == run("rank", *map(str, paths)) == run("rank", "panel.csv") == shown
    )
    study = tomllib.loads(Path("s.toml").read_text(encoding="utf-8"))
    assert (study["data"], study["shape"]) == (
        [path.as_posix() for path in paths],
        "periods-across",
    )
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
    assert digest.encode() in evaluate("parts").to_bytes("html")


def test_a_long_table_of_many_partitions(monkeypatch):
    monkeypatch.setattr("pcarank.formats.text.PARTITION_BYTES", 20_000)
    panel = tidy(units=[f"firm {number}" for number in range(1500)])
    as_long(panel).sort_values("item").to_csv("t.csv", index=False)
    result = evaluate("t.csv", where={"year": [2019, 2021]})
    expected = evaluate(panel.drop(index=2020, level="year"))
    np.testing.assert_allclose(result.scores.sort_index(), expected.scores.sort_index(), atol=1e-9)
    assert "shape_long" in codes(result)


def test_a_dask_frame_is_refused_by_name():
    with pytest.raises(DataError, match="reshaping cannot"):
        evaluate(with_dask().from_pandas(as_long(tidy()), npartitions=3))


def test_the_day_of_a_download_is_no_period():
    for number in range(2):
        table = tidy(number).xs(2019, level="year").to_csv()
        Path(f"parts/{number}.csv").write_text(f"Last updated in {2020 + number}\n{table}")
    with pytest.raises(DataError, match="Keep one of them"):
        evaluate("parts")


def test_a_part_with_one_indicator_and_a_group_is_not_long():
    panel, area = tidy(), np.arange(8) ** 2 + 0.5
    panel.to_csv("parts/a.csv")
    places = pd.DataFrame({"place": COUNTRIES, "zone": list("NSSSNSEE")})
    places.assign(area=area).to_csv("parts/b.csv", index=False)
    assert evaluate("parts").weights.index.tolist() == [*SERIES, "area"]
    places.to_csv("parts/b.csv", index=False)
    assert "b.csv" in note(evaluate("parts"), "parts_without_numbers")
    assert evaluate("parts", carry="zone").ranking.loc[("Togo", 2019), "zone"] == "E"


def test_each_file_of_eurostat_is_an_indicator_whatever_its_unit():
    panel = tidy()
    for name, unit in zip(SERIES, ["T", "PC", "PC", "KM"], strict=True):
        wide = panel[name].unstack("year").rename(f"A,{unit},{{}}".format)
        wide.rename_axis("freq,unit,geo\\time").to_csv(f"parts/{name}.tsv", sep="\t")
    weights = evaluate("parts").weights
    np.testing.assert_allclose(weights[SERIES], evaluate(panel).weights)


def test_two_columns_name_the_indicators_together():
    panel = tidy().set_axis(
        ["beds (number)", "beds (rate)", "staff (number)", "staff (rate)"], axis=1
    )
    frame = as_long(panel)
    frame[["Variable", "Measure"]] = frame.pop("item").str.extract(r"(\w+) \((\w+)\)")
    frame.to_csv("t.csv", index=False)
    result, expected = evaluate("t.csv"), evaluate(panel)
    pd.testing.assert_series_equal(result.weights, expected.weights)
    Path("study.toml").write_text(result.to_toml(Path()), encoding="utf-8")
    assert run("rank", "--spec", "study.toml") == run("rank", "t.csv")
    one, _ = next(n for n in result.notes if n.code == "joined_series").remedies
    assert evaluate("t.csv", **one.options).weights.index.tolist() == ["beds", "staff"]
    frame = frame.rename(columns={"Measure": "kind"})
    with pytest.raises(DataError) as asked:
        evaluate(frame)
    both = evaluate(frame, **asked.value.remedies[-1].options)
    pd.testing.assert_series_equal(both.weights, expected.weights)


def test_a_total_below_a_long_table_is_left_out():
    Path("t.csv").write_text(
        as_long(tidy()).to_csv(index=False, lineterminator="\n") + "Total,,,9999\n"
    )
    result = evaluate("t.csv")
    np.testing.assert_allclose(result.scores, evaluate(tidy()).scores)
    assert note(result, "totals").endswith("Total.")


def test_a_few_years_across_are_no_indicator_once_transposed():
    one = tidy().loc["Togo"]
    one.T.rename_axis("Indicator").to_csv("t.csv")
    np.testing.assert_allclose(evaluate("t.csv").weights, evaluate(one).weights)


@pytest.mark.parametrize("line", ["sep=,", "# Exported: 2022-07-28"])
def test_a_line_about_the_file_names_no_indicator(line):
    for name, above in (("rail (km)", f"{line}\n"), ("forest (%)", "")):
        Path(f"parts/{name}.csv").write_text(above + tidy()[name].unstack("year").to_csv())
    assert evaluate("parts").weights.index.tolist() == ["forest (%)", "rail (km)"]


@pytest.mark.parametrize("other", ["Total", "Men"])
@pytest.mark.parametrize("form", [as_long, pd.DataFrame.reset_index])
def test_a_model_keeps_to_the_level_of_its_fit_but_not_to_its_years(form, other):
    frame = pd.concat([form(tidy(0)).assign(sex=other), form(tidy(1)).assign(sex="Women")])
    result = evaluate(frame, where={"sex": "Women", "year": [2019, 2020]})
    result.model.save("model.json")
    scores = pcarank.load_model("model.json").score(frame)["score"]
    assert len(scores) == 24
    np.testing.assert_allclose(scores[result.scores.index], result.scores)


def test_where_narrows_all_parts_though_only_one_has_its_column():
    panel = tidy()
    frame = as_long(panel[SERIES[:3]])
    frame["zone"] = np.where(frame["place"] < "L", "north", "south")
    frame.to_csv("parts/a.csv", index=False)
    panel[SERIES[3]].unstack("year").to_csv(f"parts/{SERIES[3]}.csv")
    for where, expected in (
        ({"year": 2020}, panel.xs(2020, level="year")),
        ({"zone": "north"}, panel[:12]),
        ({"item": SERIES[:2]}, panel.drop(columns=SERIES[2])),
    ):
        scores = evaluate("parts", where=where).scores
        np.testing.assert_allclose(scores, evaluate(expected).scores, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "rows"), [({}, 8), ({"shape": "table"}, 24), ({"where": {"sex": "Total,Men"}}, 16)]
)
def test_a_total_is_taken_only_where_the_options_are_silent(options, rows):
    levels = enumerate(["Total", "Men", "Women"])
    frame = pd.concat(tidy(n).xs(2019, level="year").assign(sex=sex) for n, sex in levels)
    assert evaluate(frame.reset_index(), **options).n_rows == rows
