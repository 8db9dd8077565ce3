import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from click.testing import CliRunner
from tables import EXAMPLES, RIVER_DIRECTIONS, RIVER_FLAGS, RIVERS, correlated

from pcarank import evaluate
from pcarank.cli import main


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, [str(item) for item in arguments], catch_exceptions=False)


def assert_writes(expected, *arguments):
    outcome = run(*arguments, "-o", "out.csv")
    assert outcome.exit_code == 0, outcome.stderr
    written = pd.read_csv("out.csv", index_col=0)
    pd.testing.assert_frame_equal(written, expected.ranking, check_index_type=False)
    return outcome


def test_results_go_to_stdout_and_notes_to_stderr():
    outcome = assert_writes(
        evaluate(RIVERS, directions=RIVER_DIRECTIONS), "rank", RIVERS, *RIVER_FLAGS
    )
    assert "0.2362" in outcome.stdout
    assert "Bartlett's test does not" in outcome.stderr
    assert "Note" not in outcome.stdout


def test_flags_override_a_spec():
    expected = evaluate(RIVERS, directions={"germ": "+", "PH": 7, "nutrient": "-"}, components=3)
    flags = ["--convention", "standard", "--benefit", "GERM", "--cost", "nutrient"]
    assert_writes(expected, "rank", "--spec", EXAMPLES / "rivers.toml", *flags)


def test_commas_part_names_unless_a_column_has_them():
    frame = (
        correlated().rename(columns={"x0": "Population, total", "x1": "a=b"}).rename_axis("name")
    )
    frame.to_csv("data.csv")
    directions = {"Population, total": "-", "x2": "-", "x3": "-", "a=b": (-1, 10)}
    flags = ["--cost", "Population, total", "--cost", "x2，x3", "--interval", "a=b=-1:10"]
    expected = evaluate(
        frame, directions=directions, exclude=["x4", "x5"], unscaled=True, grades=[40, 60]
    )
    assert_writes(
        expected,
        "rank",
        "data.csv",
        *flags,
        "--exclude",
        "x4,x5",
        "--covariance",
        "--grades",
        "40,60",
    )


def test_a_saved_spec_and_a_saved_model_repeat_the_run(tmp_path):
    (tmp_path / "kept").mkdir()
    expected = evaluate(RIVERS, directions=RIVER_DIRECTIONS)
    run("rank", RIVERS, *RIVER_FLAGS, "--save-spec", "kept/s.toml", "--save-model", "m.json")
    assert_writes(expected, "rank", "--spec", "kept/s.toml")
    assert_writes(expected, "score", "m.json", RIVERS)


def test_inspect_prints_roles_and_a_toml_that_runs(tmp_path):
    frame = (
        correlated().rename_axis("地区").assign(序号=range(1, 41), x0=lambda f: f["x0"].shift(2))
    )
    (tmp_path / "数据.csv").write_bytes(f"各地区主要指标\n{frame.to_csv(sep=';')}".encode("gbk"))
    shown = run("inspect", "数据.csv").stdout
    lines = [line.split() for line in shown.splitlines()]
    assert ["header", "row:", "2", "(inferred)"] in lines
    assert ["delimiter:", "';'", "(inferred)"] in lines
    assert ["x0", "indicator", "2"] in [line[:3] for line in lines]
    assert "serial number" in shown
    (tmp_path / "study.toml").write_text(shown[shown.index("# A starter") :], encoding="utf-8")
    assert run("rank", "--spec", "study.toml").stdout == run("rank", "数据.csv").stdout != ""


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["absent.csv"], 1, "absent.csv"),
        ([RIVERS, "--cost", "gern"], 1, 'Did you mean "germ"'),
        ([RIVERS, "--cost", "gern", "--lang", "zh"], 1, "是否想写“germ”"),
        ([RIVERS, "--interval", "PH=8:6"], 1, "reversed"),
        ([RIVERS, "-o", "out.txt"], 1, ".docx"),
        ([RIVERS, "-o", "no/out.csv"], 1, "folder does not exist"),
        ([RIVERS, "-o", "a.json", "--save-model", "a.json"], 1, "two outputs"),
        ([RIVERS, "--target", "PH"], 2, "C=7"),
        ([RIVERS, "--cost", "PH", "--target", "ph=7"], 2, "two directions"),
        ([RIVERS, "--target", "PH=7", "--target", "PH=8"], 2, "two directions"),
        ([RIVERS, "--method", "best"], 2, "composite"),
        ([], 2, "FILE"),
    ],
)
def test_failures_have_a_status_a_message_and_no_output(arguments, status, message, tmp_path):
    outcome = run("rank", *arguments)
    assert (outcome.exit_code, outcome.stdout) == (status, "")
    assert message in outcome.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [(["--help"], ["numpy"]), (["rank", RIVERS, "-o", "out.csv"], ["matplotlib", "scipy", "docx"])],
)
def test_heavy_libraries_are_imported_only_when_needed(arguments, unneeded):
    command = [sys.executable, "-X", "importtime", "-m", "pcarank", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "click" in imported
    assert not imported.intersection(unneeded)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_and_ctrl_c_ends_it_cleanly(tmp_path):
    import pty
    import select
    import termios

    correlated(500, 60).to_csv("data.csv")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [
        sys.executable,
        "-m",
        "pcarank",
        "rank",
        "data.csv",
        "--draws",
        "50000",
        "-o",
        "o.csv",
    ]
    # A test runner started in the background hands SIGINT on as ignored.
    listening = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=terminal, preexec_fn=listening) as process:
        shown, deadline = b"", time.monotonic() + 120
        while b"Resampling" not in shown and time.monotonic() < deadline:
            shown += os.read(screen, 4096) if select.select([screen], [], [], 1)[0] else b""
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
    shown += os.read(screen, 65536)
    assert b"Resampling" in shown
    assert b"Traceback" not in shown
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
