"""The page in real browsers: all of it in Chromium, and the main points in Firefox."""

import base64
import re
import shutil
import subprocess
import time
import unicodedata
from functools import cache
from pathlib import Path

import lxml.html
import numpy as np
import pytest
from tables import correlated, panel

import pcarank

RANKING = ".table:has(.caption:text('Scores and ranks'))"
PROBES = Path(__file__).with_name("probes.js").read_text(encoding="utf-8")
PLACES = ["São Tomé", "Côte d’Ivoire", "广东", "Niger", "Nigeria", "Papua New Guinea", "Guinea"]
LONG_NAMES = [
    f"{word}与区域协调可持续发展综合水平"
    for word in ("经济增长", "科技创新", "社会民生", "生态环境")
]


def small():
    frame = correlated(30, 14).rename(index={"r0": "<img src=x onerror=alert(1)>", "r1": "上海"})
    frame.iloc[7, 0] = np.nan
    return pcarank.evaluate(frame)


def places():
    frame = panel(len(PLACES), 10)
    frame["unit"] = np.repeat(PLACES, 10)
    # Whoever matches a query only in part ranks higher.
    frame.loc[frame["unit"].isin(["Nigeria", "Papua New Guinea"]), "x0":] += 9
    return pcarank.evaluate(frame)


def firms(count, **options):
    frame = correlated(count, 8).set_axis([f"Firm {k}" for k in range(count)])
    return pcarank.evaluate(frame.rename(index={"Firm 7": "</div><b>&amp;"}), **options)


def wide():
    frame = correlated(70, 53).add_prefix("全社会固定资产投资增长率")
    dimensions = {name: list(frame.columns[k::4]) for k, name in enumerate(LONG_NAMES)}
    return pcarank.evaluate(frame, dimensions=dimensions, grades=3, clusters=3, scaling="minmax")


STUDIES = {
    "small": small,
    "places": places,
    "3,000": lambda: firms(3000),
    "100,000": lambda: firms(
        100_000, dimensions={f"d{k}": [f"x{k}", f"x{k + 4}"] for k in range(4)}
    ),
    "wide": wide,
}


@cache
def study(name):
    return STUDIES[name]()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    @cache
    def save(name):
        path = tmp_path_factory.mktemp("page") / "report.html"
        study(name).save(path, "zh" if name == "wide" else "en")
        return path

    return save


class Tab:
    """What the two drivers have in common."""

    def load(self, path):
        self.visit(path.as_uri())
        self.run(f"(() => {{{PROBES}}})()")
        deadline = time.monotonic() + 60
        while not self.run("probes.isReady()"):
            assert time.monotonic() < deadline
            time.sleep(0.05)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.visit, self.run = page, page.goto, page.evaluate

    def narrow(self, width):
        self.page.set_viewport_size({"width": width, "height": 800})

    def pdf(self):
        return self.page.pdf(format="A4")


class FirefoxTab(Tab):
    def __init__(self, driver):
        self.driver, self.visit = driver, driver.get

    def run(self, script):
        return self.driver.execute_script(f"return {script}")

    def narrow(self, width):
        size = {"width": width, "height": 800}
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport=size
        )

    def pdf(self):
        from selenium.webdriver.common.print_page_options import PrintOptions

        options = PrintOptions()
        options.set_page_size(PrintOptions.A4)
        return base64.b64decode(self.driver.print_page(options))


@pytest.fixture(scope="module")
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and (driver := shutil.which("geckodriver"))):
        pytest.skip("Firefox and geckodriver are not both on the PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def chromium(page):
    return ChromiumTab(page)


@pytest.fixture(params=["Chromium", "Firefox"])
def tab(request):
    if request.param == "Chromium":
        return request.getfixturevalue("chromium")
    opened = FirefoxTab(request.getfixturevalue("firefox"))
    opened.narrow(1280)
    return opened


def names(page):
    return page.locator(f"{RANKING} tbody tr:visible td:first-child").all_inner_texts()


def printed(tab, folder):
    """Each piece of text on paper, with its size in points and its right edge."""
    if not shutil.which("pdftohtml"):
        pytest.skip("Poppler's pdftohtml is not on the PATH")
    (folder / "p.pdf").write_bytes(tab.pdf())
    command = ["pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", folder / "p.pdf"]
    pages = lxml.html.fromstring(subprocess.run(command, capture_output=True, check=True).stdout)
    sizes = {font.get("id"): int(font.get("size")) / 3 for font in pages.iter("fontspec")}
    return [
        (
            text.text_content(),
            sizes[text.get("font")],
            (int(text.get("left")) + int(text.get("width"))) / 3,
        )
        for text in pages.iter("text")
    ]


def test_page_loads_its_figures_and_nothing_else(page, saved):
    requests, faults, address = [], [], saved("small").as_uri()
    page.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.goto(address)
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert faults == []
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 100)") == [True] * 8
    assert page.locator(".equation mfrac").first.bounding_box()["height"] > 25


def test_headers_sort_up_down_and_back_with_empty_cells_last(page, saved):
    page.goto(saved("small").as_uri())
    *ranked, skipped = study("small").ranking.index
    score = page.locator(RANKING).get_by_role("button", name="Score").first
    score.click()
    assert names(page) == [*ranked[::-1], skipped]
    score.press("Enter")
    assert names(page) == [*ranked, skipped]
    label = page.locator(RANKING).get_by_role("button", name="Row")
    label.click()
    assert [name for name in names(page) if name[0] == "r"] == [f"r{k}" for k in range(2, 30)]
    label.dblclick()
    assert names(page) == [*ranked, skipped]


def test_search_filters_by_name(page, saved):
    page.goto(saved("small").as_uri())
    search = page.locator(RANKING).get_by_role("searchbox")
    search.fill("上海")
    assert names(page) == ["上海"]
    search.fill("R2")
    assert sorted(names(page)) == ["r2", *(f"r{k}" for k in range(20, 30))]
    search.fill("nobody ^|+$")
    assert page.locator(f"{RANKING} .no-match").is_visible()
    search.fill("")
    assert len(names(page)) == 30


def test_search_forgives_accents_and_spacing_and_puts_exact_matches_first(tab, saved):
    tab.load(saved("places"))
    assert tab.run("probes.ranking().querySelector('tbody tr').cells[1].textContent") == "2024"
    for query, expected in {
        "广东2024": ["广东"],
        "Sao Tome 2020": ["São Tomé"],
        "d'Ivoire 2015": ["Côte d’Ivoire"],
        "niger 2024": ["Niger", "Nigeria"],
        "Guinea": ["Guinea"] * 10 + ["Papua New Guinea"] * 10,
    }.items():
        tab.run(f'probes.search("{query}")')
        assert tab.run("probes.names()") == expected


def test_after_back_the_box_and_the_rows_agree(tab, saved):
    tab.load(saved("places"))
    tab.run("probes.search('Nigeria')")
    tab.visit(saved("small").as_uri())
    tab.page.go_back() if isinstance(tab, ChromiumTab) else tab.driver.back()
    tab.run(f"(() => {{{PROBES}}})()")
    time.sleep(0.5)
    query = tab.run("probes.ranking().querySelector('[type=search]').value")
    assert (query, len(tab.run("probes.names()"))) in [("Nigeria", 10), ("", 70)]


def test_every_row_can_be_paged_to_and_sorting_returns_to_the_top(page, saved):
    page.goto(saved("3,000").as_uri())
    table, seen = page.locator(RANKING), names(page)
    while table.get_by_role("button", name="Next").is_enabled():
        table.get_by_role("button", name="Next").click()
        seen += names(page)
    assert seen == study("3,000").ranking.index.tolist()
    assert table.locator(".status").inner_text() == "Rows 2,701–3,000 of 3,000."
    table.locator(".scroll").evaluate("box => box.scrollTop = 500")
    table.get_by_role("button", name="Score").first.click()
    assert table.locator(".scroll").evaluate("box => box.scrollTop") == 0
    assert names(page)[0] == seen[-1]
    table.get_by_role("searchbox").fill("Firm 600")
    assert names(page)[0] == "Firm 600"
    assert sorted(names(page)[1:]) == ["Firm 1600", "Firm 2600"]


def test_100_000_rows_are_under_10_mb_and_all_searched_and_sorted(tab, saved):
    assert saved("100,000").stat().st_size < 10_000_000
    tab.load(saved("100,000"))
    ranking = study("100,000").ranking
    middle = ranking.index[50_000]
    for query in ("f", middle, ""):
        tab.run(f"probes.search('{query}')")
        assert tab.run("probes.names()")[0] == (middle if query == middle else ranking.index[0])
    for _ in ("up", "down"):
        tab.run("probes.sort(0)")
    assert tab.run("probes.names()") == [f"Firm {99_999 - k}" for k in range(300)]
    tab.run("probes.sort(4)")
    shown = ranking.loc[tab.run("probes.names()"), "d0"]
    np.testing.assert_allclose(shown, ranking["d0"].nsmallest(300), atol=1e-3)


@pytest.mark.parametrize("name", ["small", "wide"])
def test_a_phone_shows_whole_equations_and_unshrunk_figures(tab, saved, name):
    tab.narrow(360)
    tab.load(saved(name))
    found = tab.run("probes.phone()")
    assert (found["overflow"], found["clipped"]) == (0, [])
    assert found["scale"] >= 1


def test_paper_has_every_column_at_8_points_or_more(tab, saved, tmp_path):
    tab.load(saved("wide"))
    pieces, result = printed(tab, tmp_path), study("wide")
    assert min(size for text, size, _ in pieces if re.search(r"\w", text)) >= 8
    assert max(right for _, _, right in pieces) < 595 - 45
    numbers = set(re.findall(r"\d\.\d{3}\b", " ".join(text for text, _, _ in pieces)))
    expected = [
        *result.correlation.to_numpy().ravel(),
        *result.ranking[LONG_NAMES].to_numpy().ravel(),
    ]
    assert {f"{abs(value):.3f}" for value in expected} <= numbers
    assert {f"({k})" for k in range(1, 54)} <= {
        word for text, _, _ in pieces for word in text.split()
    }
    assert tab.run("document.querySelectorAll('.paper').length") == 0


def test_paper_says_when_a_search_or_a_page_leaves_rows_out(chromium, saved, tmp_path):
    chromium.load(saved("3,000"))
    chromium.run("probes.search('Firm 600')")
    text = " ".join(text for text, _, _ in printed(chromium, tmp_path))
    assert "The search for “Firm 600” finds 3 of 3,000 rows." in unicodedata.normalize("NFKC", text)
    assert "Rows 1–300 of 3,000." in text
