"""Figures as files, in a user's own axes, and with bad options."""

import os
import re
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from PIL import Image
from tables import correlated, panel

from pcarank import DataError, evaluate
from pcarank.plots import figure_kinds, render
from pcarank.plots.output import page_figure

UNUSUAL_SETTINGS = {
    "text.usetex": True,
    "font.family": "serif",
    "font.size": 30,
    "svg.fonttype": "none",
    "savefig.bbox": "tight",
    "figure.autolayout": True,
    "axes.facecolor": "black",
}


@pytest.fixture(scope="module")
def result():
    table = correlated(6, 3).set_axis(["人均收入", "绿地", "$a$"], axis=1)
    return evaluate(table, components=2)


@pytest.fixture(autouse=True)
def no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def test_png_is_opaque_and_has_its_resolution(result):
    image = Image.open(BytesIO(render(result, "scree", "png", dpi=100)))
    inches = page_figure(result, "scree", "en", None).get_size_inches()
    np.testing.assert_allclose(image.size, 100 * inches, atol=1)
    assert image.getchannel("A").getextrema() == (255, 255)
    assert image.info["dpi"] == pytest.approx((100, 100), abs=0.02)


def test_svg_needs_no_font_and_pdf_embeds_truetype(result):
    svg, pdf = (render(result, "weights", form, "zh") for form in ("svg", "pdf"))
    assert b"<text" not in svg
    assert b"pcarankSans" in svg
    assert b"/FontFile2" in pdf
    assert not re.search(rb"/Type3|CreationDate|dc:date", svg + pdf)


@pytest.mark.filterwarnings("error:No installed font")
def test_a_pdf_holds_rare_characters_beside_common_ones():
    names = ["北京", "亳州", "儋州", "王喆", "Zürich"]
    frame = pd.DataFrame({"a": [1, 4, 2, 8, 5], "b": [2, 3, 1, 9, 9]}, names)
    pdf = render(evaluate(frame), "ranking", "pdf", "zh")
    streams = re.findall(rb"stream\n(.*?)\nendstream", pdf, re.DOTALL)
    to_unicode = b"".join(s for s in map(zlib.decompress, streams) if b"begincmap" in s).lower()
    assert all(b"<%04x>" % ord(character) in to_unicode for character in "".join(names))


@pytest.mark.parametrize("file_format", ["png", "svg", "pdf"])
def test_files_repeat_whatever_the_users_settings(result, file_format):
    first = render(result, "loadings", file_format, dpi=60)
    with matplotlib.rc_context(UNUSUAL_SETTINGS):
        before = dict(matplotlib.rcParams)
        assert render(result, "loadings", file_format, dpi=60) == first
        assert dict(matplotlib.rcParams) == before
    assert pyplot.get_fignums() == []


def test_threads_get_the_same_files_and_leave_the_settings_alone(result):
    before, kinds = dict(matplotlib.rcParams), ["scree", "weights", "scores"] * 2
    with ThreadPoolExecutor(3) as pool:
        files = list(pool.map(lambda kind: render(result, kind, "svg", "zh"), kinds))
    assert files[:3] == files[3:]
    assert dict(matplotlib.rcParams) == before


def test_save_figures(result, tmp_path):
    folder = tmp_path / "new" / "图"
    paths = result.save_figures(folder)
    names = [f"{kind}.{form}" for kind in figure_kinds(result) for form in ("png", "svg", "pdf")]
    assert [path.name for path in paths] == names
    assert sorted(folder.iterdir()) == sorted(paths)
    assert (folder / "scores.svg").read_bytes() == render(result, "scores", "svg")
    with pytest.raises(DataError, match="could not be created"):
        result.save_figures(paths[0])


def test_a_new_figure_is_pyplots_and_makes_room_for_a_title(result):
    before = dict(matplotlib.rcParams)
    ax = result.plot("loadings")
    assert pyplot.gcf() is ax.figure
    assert dict(matplotlib.rcParams) == before
    ax.set_title("载荷")
    ax.figure.canvas.draw()
    assert ax.figure.bbox.padded(1).count_contains(ax.get_tightbbox().corners()) == 4


def test_a_users_axes_keeps_its_place_and_its_neighbour(result):
    figure = Figure(figsize=(7, 3))
    left, right = figure.subplots(1, 2)
    place = left.get_position().bounds
    assert result.plot("correlation", ax=left) is left
    assert left.get_position().bounds == place
    assert figure.get_size_inches().tolist() == [7, 3]
    assert not right.has_data()
    assert pyplot.get_fignums() == []


def test_chinese_and_minus_signs_are_saved_later_with_no_system_font(tmp_path):
    script = """
import io, warnings
import matplotlib.pyplot as plt, pandas as pd, pcarank
from matplotlib.font_manager import fontManager
fontManager.ttflist = [font for font in fontManager.ttflist if "mpl-data" in font.fname]
table = pd.DataFrame({"收入": [3, 9, 4, 7], "雾霾": [8, 2, 9, 5]}, index=list("亳濮漯衢"))
result = pcarank.evaluate(table, components=2, directions={"雾霾": "-"})
warnings.simplefilter("error", UserWarning)
for kind, ax in [("biplot", None), ("correlation", plt.subplots()[1]), ("ranking", None)]:
    result.plot(kind, ax=ax, lang="zh").figure.savefig(svg := io.StringIO(), format="svg")
    print(svg.getvalue())
"""
    hidden = {"MPL_IGNORE_SYSTEM_FONTS": "1", "MPLCONFIGDIR": str(tmp_path), "MPLBACKEND": "agg"}
    command, env = [sys.executable, "-X", "utf8", "-c", script], os.environ | hidden
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "findfont" not in done.stderr
    assert set(re.findall(r'href="#([A-Za-z]+)-', done.stdout)) == {"pcarankSans"}
    assert "亳" in done.stdout
    assert "−" in done.stdout


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("screee", {}, 'Did you mean "scree"'),
        ("ranking", {"tpo": 3}, 'no option "tpo". Did you mean "top"'),
        ("ranking", {"top": -1}, "whole number"),
        ("ranking", {"top": 101}, "at most 100"),
        ("ranking", {"rows": "r1", "top": 2}, "not both"),
        ("ranking", {"rows": []}, "rows is empty"),
        ("ranking", {"period": 2020}, "not a panel"),
        ("contributions", {"rows": "R3"}, 'Did you mean "r3"'),
        ("contributions", {"by": "dimension"}, "no dimensions"),
        ("scores", {"components": (1, 3)}, "Component 3 is not among those kept: PC1, PC2"),
        ("loadings", {"rotated": "no"}, "true or false"),
        ("intervals", {"of": "weight"}, 'Did you mean "weights"'),
        ("intervals", {"robustness": False}, "needs robustness"),
        ("trend", {}, "not a panel"),
        ("profile", {}, "no dimensions"),
        ("scree", {"ax": [1]}, "one matplotlib Axes"),
    ],
)
def test_bad_options_say_what_to_do_and_leave_no_window(result, kind, options, message):
    with pytest.raises(DataError, match=message):
        result.plot(kind, **options)
    assert pyplot.get_fignums() == []


def test_an_unknown_period_or_format():
    result = evaluate(panel(), time="year")
    with pytest.raises(DataError, match='period "2031"'):
        render(result, "ranking", "png", period=2031)
    with pytest.raises(DataError, match='Did you mean "png"'):
        render(result, "ranking", "PNG")


@pytest.mark.parametrize("name", ["서울", "กรุงเทพ", "दिल्ली", "አዲስ", "🚀"])
def test_any_script_is_drawn_that_the_machine_has_a_font_for(name, recwarn):
    query = f":charset={' '.join(f'{ord(c):x}' for c in name)}:color=false:scalable=true"
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", query]):
        pytest.skip("fontconfig knows no font for this script")
    svg = render(evaluate(correlated(5, 3).rename(index={"r0": name})), "ranking", "svg")
    assert not re.search(rb"LastResort|<text", svg)
    assert len(set(re.findall(rb'<path id="([A-Za-z]+)', svg))) > 1
    assert [str(warning.message) for warning in recwarn] == []


def test_characters_that_no_font_has_make_one_warning(tmp_path, recwarn):
    evaluate(correlated(5, 3).rename(index={"r0": "\U0003fff0", "r1": "\U0003fff1"})).save_figures(
        tmp_path
    )
    assert ["No installed font" in str(warning.message) for warning in recwarn] == [True]
