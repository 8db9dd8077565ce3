"""The commands and code in the manual run as written, and print what it says they print."""

import doctest
import re
import runpy
import shlex
import shutil

import matplotlib
import pytest
from click.testing import CliRunner
from tables import EXAMPLES, ROOT

import pcarank.api
import pcarank.model.scoring
import pcarank.result
from pcarank.cli import main

PAGES = [*ROOT.glob("README*.md"), *sorted((ROOT / "docs").rglob("*.md"))]
# These need a browser, a cluster or a new environment, and have tests of their own.
NOT_RUN = re.compile(r"pcarank app|--scheduler")


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    matplotlib.use("agg")
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def run_commands(block):
    shown = ""
    for line in block.replace("\\\n", " ").splitlines():
        for command in line.split("&&"):
            if command.strip().startswith("pcarank ") and not NOT_RUN.search(command):
                outcome = CliRunner().invoke(main, shlex.split(command, comments=True)[1:])
                assert outcome.exit_code == 0, f"{command}\n{outcome.output}{outcome.exception}"
                shown += outcome.output
    return shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page_runs_and_its_links_lead_somewhere(page, tmp_path):
    text, names, shown = page.read_text(encoding="utf-8"), {}, ""
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            if "import dask" in block:
                pytest.importorskip("dask")
            exec(block, names)
        elif language == "sh":
            shown = run_commands(block)
        elif language == "toml" and (named := re.match(r"# (\S+\.toml)", block)):
            (tmp_path / named[1]).write_text(block, encoding="utf-8")
        elif language == "output":
            assert [line for line in block.splitlines() if line not in shown and line != "⋮"] == []
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w\- ]", "", h).lower().replace(" ", "-") for h in headings
            ]


@pytest.mark.parametrize("module", [pcarank, pcarank.api, pcarank.result, pcarank.model.scoring])
def test_docstrings(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("rivers", ["0.2295767", "0.8400963", "0.625563844", "-1.337577994", "0.7123628135"]),
        ("students", ["1.8817805", "0.96362029", "-0.725", "-0.23813701", "-0.0835870"]),
    ],
)
def test_the_example_scripts_print_the_published_numbers(name, numbers, capsys):
    runpy.run_path(f"examples/{name}.py")
    assert set(numbers) <= set(capsys.readouterr().out.split())
