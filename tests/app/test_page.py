"""The page, run without a browser."""

import html
import io
import sys
from unittest.mock import Mock

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest
from tables import EXAMPLES, RIVER_DIRECTIONS, RIVERS, correlated, panel, regions, with_row

import pcarank
from pcarank.app import session
from pcarank.app.examples import EXAMPLES as EXAMPLE_NAMES
from pcarank.app.outcome import Outcome
from pcarank.messages import LANGUAGES
from pcarank.plots import KINDS
from pcarank.spec import CHOICES, RULES


def script():
    from pcarank.app.page import show_page

    show_page("en")


class Page:
    def __init__(self):
        self.app = AppTest.from_function(script, default_timeout=120)
        self.downloads = {}

    def run(self):
        self.downloads.clear()
        assert not self.app.run().exception
        return self

    def widget(self, name):
        keyed = (found for found in self.app.main if getattr(found, "key", None))
        return next(found for found in keyed if found.key.rsplit("-", 1)[0] == name)

    def set(self, **values):
        for name, value in values.items():
            self.widget(name).set_value(value)
            self.run()
        return self

    def upload(self, content, name="data.csv"):
        return self.set(upload=(name, content, "application/octet-stream"))

    def edit(self, column, **cells):
        """AppTest cannot type into the table, so this makes the call that typing makes."""
        for cell, value in cells.items():
            self.app.session_state["session"].settings.columns.set(column, cell, value)
        return self.run()

    def cells(self, name):
        return self.app.data_editor[0].value.set_index("column")[name].dropna().to_dict()

    def text(self):
        return html.unescape("".join(found.proto.body for found in self.app.html))

    def ranking(self):
        return pd.read_csv(io.BytesIO(self.downloads["download_csv"]()), index_col=0)

    def assert_ranks_as(self, data, **options):
        expected = pcarank.evaluate(data, **options).to_bytes("csv")
        assert self.downloads["download_csv"]() == expected


@pytest.fixture
def page(monkeypatch, png):
    """With one picture for all figures, which are slow to draw."""
    page, button = Page(), st.download_button

    def remembering(label, build, *arguments, key, **options):
        page.downloads[key] = build
        return button(label, build, *arguments, key=key, **options)

    # Streamlit puts its script there, where later tests' child processes would find it.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(st, "download_button", remembering)
    monkeypatch.setattr(Outcome, "figure", lambda *_: png)
    return page.run()


@pytest.fixture(scope="module")
def png():
    from PIL import Image

    Image.new("L", (1, 1)).save(picture := io.BytesIO(), "png")
    return picture.getvalue()


@pytest.fixture
def rivers(page):
    page.upload(RIVERS.read_bytes(), "rivers.csv")
    page.edit("germ", direction="cost").edit("PH", best=7).edit("nutrient", low=10, high=20)
    return page.set(method="squared", components="count", count=3, missing="mean")


def assert_rivers_settings(page):
    options = {"method": "squared", "components": 3, "directions": RIVER_DIRECTIONS}
    page.assert_ranks_as(RIVERS, **options)
    assert [page.widget(name).value for name in ("count", "missing")] == [3, "mean"]
    assert page.cells("best") == {"PH": 7}


def test_a_bad_file_gets_the_command_lines_message_and_loses_no_settings(rivers):
    rivers.upload(b"%PDF-1.7", "paper.pdf")
    assert "paper.pdf: This is not a table" in rivers.text()
    assert not rivers.downloads
    rivers.upload(b"a,b\nx,y\n")
    assert "data.csv: At least" in rivers.text()
    assert_rivers_settings(rivers.upload(RIVERS.read_bytes(), "mended.csv"))


def test_switching_language_loses_no_settings_and_not_the_file(rivers):
    assert "综合得分及排名" in rivers.set(lang="zh").text()
    assert_rivers_settings(rivers)
    assert_rivers_settings(rivers.set(lang="en"))


def test_an_examples_options_stay_with_the_example(rivers):
    assert rivers.set(example="rivers").widget("convention").value == "mathmodels"
    assert_rivers_settings(rivers.upload(RIVERS.read_bytes()))


def test_only_a_reading_option_reads_the_file_again(rivers, monkeypatch):
    monkeypatch.setattr(session, "open_data", reader := Mock(wraps=session.open_data))
    rivers.set(method="factor", lang="zh", robustness=True).edit("O2", role="excluded")
    assert reader.call_count == 0
    rivers.set(header_row=1, method="abs")
    assert reader.call_count == 1


def test_reports_and_intervals_are_built_only_when_asked_for(page, monkeypatch):
    monkeypatch.setattr(pcarank.Result, "to_bytes", build := Mock())
    assert "Rank intervals" not in page.set(example="swiss").text()
    assert "Rank intervals with the choices varied (90%" in page.set(robustness=True).text()
    build.assert_not_called()
    page.downloads["download_docx"]()
    file_format, lang, robustness = build.call_args.args
    assert (file_format, lang, robustness.draws) == ("docx", "en", 1000)


def test_the_toml_repeats_the_run_and_the_model_scores_alike(page, tmp_path):
    data = tmp_path / "指标.csv"
    data.write_bytes(correlated().T.rename_axis("指标").to_csv(sep=";").encode("gbk"))
    page.upload(data.read_bytes(), data.name).set(transpose=True, encoding="gbk")
    for column, dimension in zip(["x0", "x1", "x2", "x3", "x4"], "甲甲乙乙乙", strict=True):
        page.edit(column, dimension=dimension)
    assert "in no dimension: x5" in page.text()
    page.edit("x5", role="excluded").edit("x1", direction="cost")
    page.set(weigh_dimensions=True, grades="cuts", cuts=[30, 70], unscaled=["x0"])
    page.set(**{"weight-甲": 3.0})
    (tmp_path / "study.toml").write_text(page.downloads["download_toml"](), encoding="utf-8")
    options = pcarank.load_spec(tmp_path / "study.toml")
    assert options["dimension_weights"] == {"甲": 3, "乙": 1}
    assert (options["grades"], options["unscaled"]) == ([30, 70], ["x0"])
    page.assert_ranks_as(**options)
    (tmp_path / "model.json").write_text(page.downloads["download_json"](), encoding="utf-8")
    scored = pcarank.load_model(tmp_path / "model.json").score(pcarank.read(data, transpose=True))
    assert scored["score"].tolist() == pytest.approx(page.ranking()["score"].tolist())


@pytest.mark.parametrize("name", EXAMPLE_NAMES)
def test_an_example_opens_with_its_options(page, name):
    page.set(example=name)
    if (toml := EXAMPLES / f"{name}.toml").exists():
        page.assert_ranks_as(**pcarank.load_spec(toml))
    else:
        assert "cost" in page.cells("direction").values()
        assert page.ranking()["rank"].iloc[0] == 1


def test_a_wrong_header_row_can_be_corrected(page):
    page.upload(RIVERS.read_bytes()).set(header_row=500)
    assert "Row 500 is empty" in page.text()
    page.set(header_row=None).assert_ranks_as(RIVERS)


def test_another_sheet_can_be_chosen(page):
    with pd.ExcelWriter(workbook := io.BytesIO()) as writer:
        correlated(m=3).to_excel(writer, sheet_name="first")
        correlated(m=4, seed=1).to_excel(writer, sheet_name="second")
    page.upload(workbook.getvalue(), "book.xlsx").set(sheet="second")
    assert list(page.ranking().index) == list(
        pcarank.evaluate(correlated(m=4, seed=1)).ranking.index
    )


def test_a_chosen_role_displaces_the_guess_and_none_is_guessed_unseen(page):
    frame = panel().assign(code=lambda frame: frame["unit"].str.upper(), w=2.0)
    page.upload(frame.to_csv(index=False).encode())
    assert page.cells("role").items() >= {"unit": "id", "year": "time"}.items()
    page.edit("code", role="id").edit("x0", role="row_weights").edit("w", role="row_weights")
    assert page.cells("role").items() >= {"unit": "excluded", "x0": "indicator"}.items()
    assert page.ranking().index.name == "code"
    for column in ("code", "unit", "year"):
        page.edit(column, role="excluded")
    assert sorted(page.ranking().index) == list(range(1, len(frame) + 1))


def test_a_target_or_interval_without_its_numbers_is_asked_for(rivers):
    assert '"O2" is best at a value' in rivers.edit("O2", direction="target").text()
    assert '"O2" is best within a range' in rivers.edit("O2", low=3).text()
    assert 'The interval of "O2" is reversed' in rivers.edit("O2", high=2).text()
    assert_rivers_settings(rivers.edit("O2", direction="benefit"))


def test_every_figure_has_a_label_and_can_be_saved(page):
    page.set(example="panel", robustness=True, figure="intervals")
    assert len(page.widget("figure").options) == len(set(KINDS) - {"groups", "dendrogram"})
    assert b"<svg" in page.downloads["download_svg"]()
    assert page.set(robustness=False).widget("figure").value in set(KINDS) - {"intervals"}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_choice_is_explained(page, lang):
    page.set(example="panel", lang=lang)
    for name, options in {**CHOICES, "components": RULES, "grades": ["none", "cuts"]}.items():
        for option in options:
            why = page.app.session_state["session"].say(f"{name}_{option}_why")
            assert why in page.set(**{name: option}).app.caption.values


def press(page, start):
    next(button for button in page.app.button if button.label.startswith(start)).click()
    return page.run()


def test_questions_and_notes_are_answered_with_buttons(page):
    frame = regions(20).assign(rank=lambda f: f["x0"].rank(), x3=lambda f: f["x3"].shift(12))
    frame = with_row(frame, ["Average", 20.5, 30.5, 999.5, 1.5, None], 5)
    page.upload(frame.to_csv(index=False).encode())
    assert "named like totals" in page.text()
    assert not page.downloads
    options = {"drop_rows": ["Average"], "exclude": ["x3"]}
    press(press(page, "Leave them out"), "Without these indicators").assert_ranks_as(
        frame, **options
    )
    press(page, "Use as an indicator").assert_ranks_as(frame, directions={"rank": "-"}, **options)
    assert "--" not in page.text().split("</style>")[-1]


def test_a_sideways_file_is_not_ranked_until_a_button_settles_it(page):
    frame = correlated().T.rename_axis("Indicator")
    page.upload(frame.to_csv().encode())
    assert not page.downloads
    assert len(press(page, "Rank the columns").ranking()) == 40
