"""What the page does with files and edits, without a browser."""

import asyncio
import io
import re
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from tables import EXAMPLES, RIVER_DIRECTIONS, RIVERS, ROOT, UNTIDY, correlated, panel, regions

import pcarank
from pcarank.app import reading, typed
from pcarank.app.arrivals import Arrivals, received, sort_files
from pcarank.app.causes import in_words, pane_of, remedies_of
from pcarank.app.cells import Cells
from pcarank.app.downloads import OF_A_STUDY, study_files
from pcarank.app.examples import EXAMPLES as EXAMPLE_NAMES
from pcarank.app.examples import load_example
from pcarank.app.options import remedied
from pcarank.app.outcome import Outcome, work_out
from pcarank.app.paging import Pages, Selection
from pcarank.app.study import Study
from pcarank.app.workbench import Workbench
from pcarank.export.tables import Column, Grid, Style
from pcarank.load import Upload
from pcarank.messages import catalogue
from pcarank.spec import CHOICES, OPTIONS, READING, RULES
from pcarank.support.parallel import in_order, progress_listener


def upload(data, name="data.csv", index=False):
    if isinstance(data, pd.DataFrame):
        return Upload(name, data.to_csv(index=index).encode())
    return Upload(data.name, data.read_bytes())


def workbook(name, **sheets):
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as writer:
        for title, frame in sheets.items():
            frame.to_excel(writer, sheet_name=title)
    return Upload(name, file.getvalue())


class Desk:
    """The workbench's steps, one after another."""

    def __init__(self, *uploads):
        self.outcome, self._reader = Outcome(Study()), reading.Reader()
        self.drop(*uploads)

    @property
    def options(self):
        return self.outcome.study.options

    @property
    def cells(self):
        return Cells(self.options, self.outcome.preview)

    def settle(self, study):
        self.outcome = work_out(study, self._reader, self.outcome, ["en"])
        return self

    def drop(self, *uploads):
        return self.settle(received(self.outcome.study, sort_files(uploads)))

    def set(self, **changes):
        return self.settle(self.outcome.study.with_options(changes))

    def edit(self, column, **texts):
        cells = self.cells
        for cell, text in texts.items():
            cells.set(column, cell, text)
        return self.set(**dict.fromkeys(self.options) | cells.options)

    def press(self, remedy):
        return self.set(**remedied(self.options, remedy))

    def assert_ranks_as(self, data, **options):
        assert self.outcome.error is None
        expected = pcarank.evaluate(data, **options)
        assert self.outcome.result.to_bytes("csv") == expected.to_bytes("csv")


@pytest.fixture
def rivers():
    desk = Desk(upload(RIVERS)).edit("germ", direction="逆向").edit("PH", best="7")
    return desk.edit("nutrient", best="10 ~ 20")


@pytest.mark.parametrize("name", EXAMPLE_NAMES)
def test_an_example_opens_with_its_options_and_its_study_repeats_it(name, tmp_path):
    desk = Desk().settle(load_example(name))
    desk.assert_ranks_as(**pcarank.load_spec(EXAMPLES / f"{name}.toml"))
    for file in (
        *study_files("data", "en", desk.outcome),
        *study_files("study", "en", desk.outcome),
    ):
        (tmp_path / file.name).write_bytes(file.content)
    desk.assert_ranks_as(**pcarank.load_spec(tmp_path / f"{name}-study.toml"))


def test_every_download_is_made_and_the_sheet_is_taken_back(rivers):
    files = {kind: study_files(kind, "zh", rivers.outcome)[0] for kind in OF_A_STUDY}
    assert len({file.name for file in files.values()}) == len(files)
    Desk(files["sheet"]).drop(files["data"]).assert_ranks_as(RIVERS, directions=RIVER_DIRECTIONS)


def test_no_table_of_data_is_taken_for_an_indicator_sheet():
    paths = [*UNTIDY.iterdir(), *EXAMPLES.rglob("*.csv")]
    assert [path.name for path in paths if sort_files([upload(path)]).sheet] == [
        "cities_indicators.csv"
    ]


def test_a_workbook_with_data_and_a_sheet_is_both():
    data = correlated().round(2).rename_axis("id")
    sheet = pd.DataFrame(
        {"属性": ["正向", "负向", "正向"]}, pd.Index(["x0", "x1", "x2"], name="指标")
    )
    desk = Desk(workbook("both.xlsx", data=data, sheet=sheet))
    desk.assert_ranks_as(data, columns=["x0", "x1", "x2"], directions={"x1": "-"})


def test_a_saved_study_asks_for_its_sheet_and_opens_no_file_itself(tmp_path):
    sheet = EXAMPLES / "cities_indicators.csv"
    study = Upload("study.toml", f"indicators = '{sheet}'\nmethod = 'oecd'".encode())
    desk = Desk(study, upload(EXAMPLES / "cities.csv"))
    assert desk.outcome.error.code == "sheet_wanted"
    desk.drop(upload(sheet)).assert_ranks_as(
        EXAMPLES / "cities.csv", indicators=sheet, method="oecd"
    )


def test_a_bad_file_loses_no_settings(rivers):
    rivers.set(header_row=1).drop(Upload("paper.pdf", b"%PDF-1.7"))
    assert str(rivers.outcome.error).startswith("paper.pdf: This is not a table")
    rivers.drop(Upload("mended.csv", RIVERS.read_bytes()))
    rivers.assert_ranks_as(RIVERS, directions=RIVER_DIRECTIONS)
    assert rivers.options["header_row"] == 1


def test_only_a_reading_option_reads_the_file_again(rivers, monkeypatch):
    monkeypatch.setattr(reading, "open_data", opener := Mock(wraps=reading.open_data))
    rivers.set(method="factor").edit("O2", role="excluded")
    assert opener.call_count == 0
    rivers.set(header_row=1).set(method="abs")
    assert opener.call_count == 1


def test_one_component_is_not_all_of_the_variance(rivers):
    assert rivers.set(components=1).outcome.result.n_components == 1
    assert rivers.set(components=1.0).outcome.result.n_components == 4


def test_the_way_to_read_follows_the_content_and_not_the_name():
    first, second = correlated(m=3).add_prefix("a"), correlated(m=4, seed=1).rename_axis("id")
    desk = Desk(workbook("book.xlsx", first=first, second=second)).set(sheet=["second"])
    corrected = second.round(1)
    desk.drop(workbook("book (2).xlsx", first=first, second=corrected)).assert_ranks_as(corrected)

    sideways = corrected.T.rename_axis("Indicator")
    desk = Desk(upload(sideways, index=True)).set(transpose=True)
    desk.drop(upload(corrected, index=True)).assert_ranks_as(corrected)
    assert "Orientation" in str(desk.outcome.study.notices[0])


def test_settings_of_a_renamed_column_are_noticed_and_can_follow_it(rivers):
    frame = pd.read_csv(RIVERS).rename(columns={"germ": "细菌总数"})
    notice = rivers.drop(upload(frame)).outcome.absent
    assert notice.params["columns"] == ["germ"]
    rivers.press(notice.remedies[0])
    assert rivers.outcome.absent is None
    rivers.assert_ranks_as(frame, directions={"细菌总数": "-", "PH": 7, "nutrient": (10, 20)})
    notice = rivers.drop(upload(frame.drop(columns="PH"))).outcome.absent
    assert [remedy.key for remedy in notice.remedies] == ["app.forget_settings"]


def test_roles_are_as_set():
    frame = panel().assign(code=lambda frame: frame["unit"].str.upper(), w=2.0)
    desk = Desk(upload(frame))
    assert [desk.cells.role(name) for name in ("unit", "year")] == ["id", "time"]
    desk.edit("code", role="id").edit("x0", role="row_weights").edit("w", role="样本权数")
    assert [desk.cells.role(name) for name in ("unit", "x0")] == ["excluded", "indicator"]
    assert desk.outcome.result.ranking.index.names == ["code", "year"]
    assert desk.edit("year", role="excluded").outcome.result.time is None
    desk.edit("code", role="excluded").edit("unit", role="id").edit("unit", role="excluded")
    assert sorted(desk.outcome.result.ranking.index) == list(range(1, len(frame) + 1))


def test_a_column_that_is_left_out_for_a_while_keeps_its_settings(rivers):
    rivers.edit("germ", role="excluded")
    rivers.assert_ranks_as(RIVERS, exclude=["germ"], directions={"PH": 7, "nutrient": (10, 20)})
    rivers.edit("germ", role="indicator").assert_ranks_as(RIVERS, directions=RIVER_DIRECTIONS)


@pytest.mark.parametrize(
    ("text", "best"),
    [("1,000", 1000), ("７．５", 7.5), ("50%", 50), ("1e3", 1000), ("-1", -1), ("0", 0)]
    + [(text, [1000, 2000]) for text in ("1,000~2,000", "1000-2000", "1000至2000")],
)
def test_a_best_value_is_read_as_typed(rivers, text, best):
    (cells := rivers.cells).set("PH", "best", text)
    assert cells.options["directions"]["PH"] == best


@pytest.mark.parametrize(
    ("column", "cell", "text"),
    [
        *(("PH", "best", text) for text in ("seven", "9 ~ 7", "12kg")),
        *(("PH", cell, "?!") for cell in ("role", "direction", "per", "missing_codes", "level_1")),
        ("PH", "transform", "root"),
        ("ID", "direction", "cost"),
    ],
)
def test_what_cannot_be_read_is_refused(rivers, column, cell, text):
    with pytest.raises(pcarank.DataError):
        rivers.cells.set(column, cell, text)


def test_fields_read_chinese_punctuation():
    assert typed.CONDITIONS.read("年份＝2022，2023；地区=东部") == {
        "年份": ["2022", "2023"],
        "地区": ["东部"],
    }
    assert [typed.SHARE.read(text) for text in ("85", "８５％", "0.85", "0.5%")] == [0.85] * 3 + [
        0.005
    ]
    assert (typed.NUMBERS.read("60、80 90"), typed.ROWS.read("２－３")) == ([60, 80, 90], [2, 3])


def test_steps_levels_and_merged_cells_of_a_hierarchy():
    frame = regions(40, 5).assign(floor=["earth", "tile"] * 20)
    desk = Desk(upload(frame)).set(method="factor", components=1)
    desk.edit("x0", per="X4", transform="取对数").edit("floor", role="categorical", levels="tile=+")
    options = {"per": {"x0": "x4"}, "transform": {"x0": "log"}, "method": "factor", "components": 1}
    desk.assert_ranks_as(frame, categorical=["floor"], directions={"floor=tile": "+"}, **options)

    cells = desk.edit("floor", role="excluded").cells
    lines = [["x3", "A", "a"], ["x2", "", ""], ["x1", "B", ""], ["x0", "", ""]]
    cells.paste(["x0"], ["level_0", "level_1"], lines)
    dimensions = {"A": {"a": ["x3", "x2"]}, "B": ["x1", "x0"]}
    desk.set(**cells.options).assert_ranks_as(
        frame, exclude=["floor"], dimensions=dimensions, **options
    )


def test_the_table_stays_while_its_options_are_at_fault(rivers):
    error = rivers.edit("O2", level_0="A").edit("PH", level_0="A").outcome.error
    assert (error.code, pane_of(error.message, error.remedies)) == ("in_no_dimension", "indicators")
    assert rivers.cells.row("germ")["direction"] == "cost"
    rivers.press(error.remedies[0])
    assert rivers.outcome.result.weights.index.tolist() == ["O2", "PH"]


def test_an_error_names_the_control_and_its_setting_can_be_cleared(rivers):
    error = rivers.set(drop_rows=["nowhere"]).outcome.error
    assert "略去的行" in in_words(error.message, "zh")
    assert "drop_rows" not in in_words(error.message, "zh")
    rivers.press(*remedies_of(error, rivers.options))
    rivers.assert_ranks_as(RIVERS, directions=RIVER_DIRECTIONS)


def test_every_option_has_a_label_and_every_choice_a_line():
    said = catalogue("app")
    described = {"labels", "units", "definitions"}
    assert [key for key in {*OPTIONS, *READING} - described if f"option_{key}" not in said] == []
    for option, choices in {**CHOICES, "components": RULES}.items():
        assert all({f"{option}_{of}", f"{option}_{of}_why"} <= said.keys() for of in choices)
    code = "".join(path.read_text("utf-8") for path in (ROOT / "src/pcarank/app").rglob("*.py"))
    keys = set(re.findall(r'(?:say\(|file_button\(tab, )"(\w+)"', code))
    assert len(keys) > 50
    assert keys - said.keys() == set()


def test_search_ignores_accents_and_spaces_and_puts_an_exact_match_first():
    names = ["Firm 2600", "Firm 600", "São Tomé", "Côte d’Ivoire", "广东"]
    columns = [Column("id", np.array(names, object), Style.TEXT)]
    columns.append(Column("year", np.array([2023] * 4 + [2024], object), Style.TEXT))
    columns.append(Column("score", np.array([-1, np.nan, 3, 2, 10]), Style.PRECISE))
    pages = Pages(Grid("", columns))
    found = {"firm 600": [1, 0], "Sao Tome": [2], "d'Ivoire": [3], "广东2024": [4]}
    assert {query: pages.rows(Selection(query)).tolist() for query in found} == found
    assert pages.rows(Selection(column=2, descending=True)).tolist() == [4, 2, 3, 0, 1]
    assert pages.copied(Selection("2600"))[0] == "id\tyear\tscore\nFirm 2600\t2023\t-1.0000"


@pytest.mark.parametrize("saved", [None, "", "[]", '{"own": 1}', '{"own": "{}"}'])
def test_what_the_browser_kept_may_be_damaged(saved):
    assert Workbench(saved).study == Study()


def test_a_download_waits_for_the_last_change_and_a_stop_leaves_no_result():
    async def work():
        bench = Workbench()
        bench.watch(lambda: None, "en")
        bench.receive(sort_files([upload(RIVERS)]), "data")
        method = asyncio.ensure_future(bench.build(lambda outcome: outcome.result.method))
        await asyncio.sleep(0)
        bench.change(bench.study.with_options({"method": "oecd"}))
        assert await method == "oecd"
        bench.change(bench.study.with_options({"method": "equal"}))
        bench.stop()
        return await bench.build(lambda outcome: outcome)

    outcome = asyncio.run(work())
    assert (outcome.result, outcome.error.code) == (None, "halted")


def test_a_listener_stops_a_long_loop():
    def listener(activity, share):
        if share > 0.01:
            raise InterruptedError

    done, token = [], progress_listener.set(listener)
    with pytest.raises(InterruptedError):
        list(in_order(done.append, range(1000)))
    progress_listener.reset(token)
    assert 10 < len(done) < 100


def test_nothing_is_replaced_or_reinterpreted_without_a_notice():
    first, second = (Upload("a.csv", correlated(n, 4).to_csv().encode()) for n in (9, 10))
    options = {"directions": {"x1": "-"}, "drop_rows": ["#3", "r5"]}
    study = Study().with_files((first,)).with_options(options)
    assert not study.with_files((first,)).notices
    assert Study.restored(study.saved()).with_files((first,)).options == options

    other = received(study, Arrivals([second]), "more")
    assert [notice.code for notice in other.notices] == ["rows_reset", "files_replaced"]
    assert other.options["drop_rows"] == ["r5"]
    assert other.with_options(other.notices[0].remedies[0].options).options == options

    sheet = Upload("sheet.csv", b"indicator,direction\nx0,+\nx2,-\n")
    other = received(study, sort_files([sheet]))
    assert "directions" not in other.options
    assert other.with_options(other.notices[0].remedies[0].options).options == options

    listed = Study({"columns": ["x0", "x1"]}, columns=("x0", "x1"))
    [notice] = listed.with_table(listed.options, ("x0", "x1", "x2")).notices
    assert notice.params["columns"] == ["x2"]
