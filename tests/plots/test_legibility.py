"""No text overlaps other text or leaves the page, as measured by matplotlib."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from tables import correlated, panel

from pcarank import evaluate
from pcarank.messages import catalogue
from pcarank.plots import figure_kinds
from pcarank.plots.lettering import all_fitted, covers, number, width_of
from pcarank.plots.output import page_figure
from pcarank.plots.style import styled

AWKWARD = ["$a$", "_x", r"a\b", "<b>", r"$\frac{$"]


def awkward():
    table = correlated(6, 5).set_axis(AWKWARD, axis=1).set_axis([*AWKWARD[:4], "_x", "gap"])
    table.iloc[4], table.iloc[5, 0], table["constant"] = table.iloc[1], np.nan, 1
    return evaluate(table, method="composite", components=2, grades=2)


def long_names():
    table = correlated(70, 14)
    table.columns = [
        f"Foreign direct investment, net inflows (% of GDP) [BX.KLT.{j}]" for j in table
    ]
    table.index = [
        f"The United Kingdom of Great Britain and Northern Ireland {i}" for i in table.index
    ]
    table["zone"] = [f"A region of the north and west, number {k % 45}" for k in range(70)]
    return evaluate(table, group="zone", clusters=10)


def provinces():
    table = panel(31, 20, 9)
    table["unit"] = "黑龙江" + table["unit"]
    dimensions = {f"经济发展{k}": [f"x{j}" for j in range(k, 9, 3)] for k in range(3)}
    table["区域"] = np.repeat([f"地带{k % 4}" for k in range(31)], 20)
    return evaluate(table, time="year", dimensions=dimensions, grades=5, group="区域", clusters=4)


STUDIES = {
    "awkward": (awkward, "en"),
    "long names": (long_names, "en"),
    "provinces": (provinces, "zh"),
    "one component": (lambda: evaluate(correlated(5, 2) * 1e6, components=1, unscaled=True), "zh"),
    "100 indicators": (lambda: evaluate(correlated(4000, 100), components=3, clusters=3), "en"),
}


@cache
def study(name):
    return STUDIES[name][0]()


@pytest.fixture
def drawn_texts(monkeypatch):
    """A function that draws a figure and gives each text that it shows, with its box."""
    found = {}

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            found[text] = text.get_window_extent(renderer)

    def measure(figure):
        found.clear()
        figure.set_dpi(144)
        FigureCanvasAgg(figure).draw()
        return dict(found)

    monkeypatch.setattr(Text, "draw", record)
    return measure


def overlapping(boxes):
    # A box is a little taller than its ink.
    inked = {text: box.padded(-0.6) for text, box in boxes.items()}
    pairs = combinations(inked, 2)
    return [(a.get_text(), b.get_text()) for a, b in pairs if inked[a].overlaps(inked[b])]


@pytest.mark.parametrize("tallest", [612, 290])
@pytest.mark.parametrize("name", STUDIES)
def test_every_figure_is_legible_and_fits_a_page(name, tallest, drawn_texts):
    result = study(name)
    checks = result.robustness(draws=10) if result.n_rows < 1000 else None
    for kind in figure_kinds(result, checks is not None):
        figure = page_figure(result, kind, STUDIES[name][1], checks, tallest)
        with styled():
            boxes, page = drawn_texts(figure), figure.bbox.padded(0.5)
        assert (figure.get_size_inches() <= [6.301, tallest / 72 + 0.001]).all(), kind
        assert overlapping(boxes) == [], kind
        cut = [t for t, box in boxes.items() if page.count_contains(box.corners()) < 4]
        assert cut == [], kind
        assert min(text.get_size() for text in boxes) >= 5, kind


def test_labels_move_apart_again_when_the_figure_shrinks(drawn_texts):
    figure = Figure(figsize=(8, 6))
    ax = evaluate(correlated(50, 5), components=2).plot("scores", ax=figure.subplots())
    assert set(ax.texts) <= set(drawn_texts(figure))
    figure.set_size_inches(3.5, 2.8)
    labels = {text: box for text, box in drawn_texts(figure).items() if text in ax.texts}
    assert len(labels) > 40
    assert overlapping(labels) == []


@pytest.mark.parametrize("kind", ["weights", "ranking", "correlation", "contributions", "trend"])
def test_a_small_axes_shows_what_it_has_room_for(kind, drawn_texts):
    figure = Figure(figsize=(4, 2.6))
    study("provinces").plot(kind, ax=figure.subplots(), lang="zh")
    assert overlapping(drawn_texts(figure)) == []


def test_rows_squeezed_by_long_column_names_stay_apart(drawn_texts):
    result = evaluate(
        correlated(12, 50).rename(index="{} of a very long name".format), components=2
    )
    assert overlapping(drawn_texts(page_figure(result, "contributions", "en", None))) == []


def test_names_stay_text(drawn_texts):
    for kind in ("weights", "biplot", "contributions", "correlation"):
        boxes = drawn_texts(page_figure(study("awkward"), kind, "en", None))
        names = {text.get_text(): text for text in boxes}
        assert set(AWKWARD) <= set(names), kind
        assert not any(names[name].get_parse_math() for name in AWKWARD)


def test_twenty_thousand_indicators_need_no_correlation_matrix():
    result = evaluate(correlated(8, 20_000), components=2)
    assert "correlation" not in figure_kinds(result)
    for kind in ("loadings", "weights"):
        assert "heaviest of 20,000" in page_figure(result, kind, "en", None).axes[0].get_xlabel()
    assert len(page_figure(result, "biplot", "en", None).axes[0].texts) == 10 + 8


def test_cut_names_fit_and_stay_distinct():
    names = [
        "Population aged 65 and above, male",
        "Population aged 65 and above, female",
        "地区" * 20,
    ]
    short = all_fitted(names, 80)
    assert len(set(short)) == 3
    assert max(map(width_of, short)) <= 80
    assert all_fitted(["two\nlines\x1b", 7], 80) == ["two lines", "7"]


def test_numbers_have_a_true_minus_and_zero_has_none():
    assert [number(value, 2) for value in (-1234.5, -0.001)] == ["−1,234.50", "0.00"]


def test_the_font_covers_gbk_accents_and_every_word_of_the_figures():
    hanzi = "".join(map(chr, range(0x4E00, 0x9FA6)))
    words = "".join(text for entry in catalogue("figures").values() for text in entry.values())
    assert covers(hanzi + words + "éñüßçøåαβλ−±×≤‰℃€²㎡")
    assert not covers("한")
