"""What goes wrong around a run ends in a message, and leaves no harm behind."""

import errno
import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from reading.samples import CLEAN, TIDY, read, refusal

from pcarank import DataError, evaluate, load_spec
from pcarank.cli import main
from pcarank.spec import OPTIONS

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and signals")


@pytest.fixture(autouse=True)
def beside_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_text(TIDY)


def run(*arguments):
    return CliRunner().invoke(main, ["rank", *arguments], catch_exceptions=False)


def failure(*arguments):
    outcome = run(*arguments)
    assert outcome.exit_code == 1
    return outcome.stderr


def process(*arguments, first="", **streams):
    """The command in a process of its own, after the code `first`."""
    code = f"{first}\nfrom pcarank.__main__ import run\nrun()"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, text=True, env=buffered, **streams)


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_nul_byte_pads_a_name_but_spoils_a_number(delimiter):
    text = TIDY.replace(",", delimiter)
    assert read(text.replace("B", "B\0")).equals(CLEAN)
    assert 'line 3, column "gdp"' in refusal(text.replace("2.5", "2\0.5"))


def test_a_tilde_is_the_home_folder_or_part_of_a_name(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    assert run("table.csv", "--save-spec", "~/study.toml").exit_code == 0
    assert load_spec(home / "study.toml")["data"].samefile("table.csv")
    if os.name == "posix":
        assert run("table.csv", "-o", "~ranking.csv").exit_code == 0
        assert len(pd.read_csv(tmp_path / "~ranking.csv")) == 4


@on_linux
@pytest.mark.parametrize("name", ["loop.csv", "loop.csv/out.csv", "x" * 300 + ".csv", "\0.csv"])
def test_a_path_that_leads_nowhere(name):
    Path("loop.csv").symlink_to("loop.csv")
    assert "could not be written" in failure("table.csv", "-o", name)
    assert Path("loop.csv").is_symlink()


def test_a_read_only_file_system(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    result = evaluate(CLEAN)
    # There, deleting fails too, even what does not exist.
    monkeypatch.setattr(Path, "unlink", refuse)
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", real=Path.open, **options: (
            refuse() if mode == "xb" else real(path, mode, **options)
        ),
    )
    with pytest.raises(DataError, match="could not be written: Read-only file system"):
        result.save("out.csv")


def test_a_read_only_output_is_refused_before_anything_is_written():
    Path("kept.csv").write_text("kept")
    Path("kept.csv").chmod(0o444)
    assert "is read-only" in failure("table.csv", "-o", "new.csv", "-o", "kept.csv")
    assert Path("kept.csv").read_text() == "kept"
    assert files() == ["kept.csv", "table.csv"]


@on_linux
def test_files_written_before_a_failure_are_named():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    ended = process("rank", "table.csv", "-o", "first.csv", "-o", "second.json", first=limit)
    wrote, error = ended.stderr.splitlines()
    assert "first.csv" in wrote
    assert '"second.json" could not be written' in error
    assert files() == ["first.csv", "table.csv"]


@on_linux
@pytest.mark.parametrize("arguments", [["rank", "table.csv"], ["inspect", "table.csv"], ["--help"]])
def test_standard_output_on_a_full_disk(arguments):
    with Path("/dev/full").open("w") as full:
        ended = process(*arguments, stdout=full)
    assert ended.returncode == 1
    assert "Reading or writing failed: No space left" in ended.stderr.splitlines()[-1]
    assert "Traceback" not in ended.stderr


@on_linux
@pytest.mark.parametrize(
    ("handler", "status", "left"), [("SIG_DFL", 130, []), ("SIG_IGN", 0, ["out.csv"])]
)
def test_a_closed_terminal_leaves_no_draft_and_nohup_goes_on(handler, status, left):
    hang_up = (
        f"import signal, pcarank.result; signal.signal(signal.SIGHUP, signal.{handler})\n"
        f"pcarank.result.write_ranking = lambda *_: signal.raise_signal({signal.SIGHUP:d})"
    )
    terminal, line = os.openpty()
    os.close(terminal)
    ended = process("rank", "table.csv", "-o", "out.csv", first=hang_up, stderr=line)
    os.close(line)
    assert (ended.returncode, files()) == (status, [*left, "table.csv"])


@on_linux
def test_a_file_name_that_is_not_utf8():
    name = os.fsdecode("地区".encode("gbk"))
    Path(f"{name}.parquet").write_bytes(CLEAN.to_parquet())
    message = failure(f"{name}.parquet", "-o", "out.json", "--save-spec", "study.toml")
    assert "cannot hold a path that is not UTF-8" in message
    assert files() == ["out.json", "table.csv", f"{name}.parquet"]


@pytest.mark.parametrize("option", ["format", *OPTIONS])
def test_huge_integers_in_a_study(option):
    huge = "9" * 400
    for value in (huge, f"[1, {huge}]", f"{{gdp = {huge}}}", "0x" + "f" * 4000):
        Path("study.toml").write_text(f"{option} = {value}")
        outcome = run("table.csv", "--spec", "study.toml")
        assert outcome.exit_code == 0 or outcome.stderr.startswith("Error: ")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('delimiter = "\\u0000"', "delimiter must be text with no"),
        ('delimiter = "\\n"', "delimiter must be text with no"),
        ("delimiter = '\"'", "delimiter must be text with no"),
        ('encoding = "punycode"', "not a known encoding"),
    ],
)
def test_text_in_a_study_that_cannot_be_used(line, message):
    Path("study.toml").write_text(line)
    assert message in failure("table.csv", "--spec", "study.toml")


def test_a_nul_in_the_path_of_a_studys_data():
    Path("study.toml").write_text('data = "\\u0000"')
    assert "no such file" in failure("--spec", "study.toml")
    assert run("table.csv", "--spec", "study.toml").exit_code == 0


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (pa.array([name.encode() for name in "京津冀晋"]), "京"),
        (pa.array([bytes([255, n]) for n in range(4)]), "ff00"),
        (pa.array([bytes([255, n]) for n in range(4)], pa.binary(2)), "ff00"),
        (pa.array([uuid.UUID(int=n).bytes for n in range(4)], pa.uuid()), str(uuid.UUID(int=0))),
        (pa.array([[name] for name in "ABCD"]), "['A']"),
        (pa.array([{"key": name} for name in "ABCD"]), "{'key': 'A'}"),
    ],
)
def test_a_parquet_id_that_is_not_text(cells, first):
    pq.write_table(pa.table({**CLEAN.to_dict("list"), "name": cells}), "table.parquet")
    assert run("table.parquet", "--id", "name", "-o", "out.csv").exit_code == 0
    ranks = pd.read_csv("out.csv", index_col="name")["rank"]
    assert ranks[first] == evaluate(CLEAN).ranking["rank"]["A"]


def test_arrow_text_that_is_not_utf8():
    names = pa.array([bytes([255, n]) for n in range(4)]).view(pa.string())
    pq.write_table(table := pa.table({**CLEAN.to_dict("list"), "name": names}), "table.parquet")
    for data in (table, "table.parquet"):
        with pytest.raises(DataError, match="UTF8"):
            evaluate(data)


@pytest.mark.parametrize("held_as", ["object", "string[python]", "category", "index", "array"])
def test_a_lone_surrogate_is_shown_as_its_escape(held_as):
    names = pd.Index(["A\udc80", "B", "C", "D"], dtype=object)
    if held_as == "index":
        data = CLEAN.drop(columns="name").set_axis(names)
    elif held_as == "array":
        data = np.column_stack([np.array(names, str), CLEAN.iloc[:, 1:].to_numpy(str)])
    elif held_as == "category":
        data = CLEAN.assign(name=pd.Categorical.from_codes(range(4), names))
    else:
        data = CLEAN.assign(name=pd.Series(names, dtype=held_as))
    assert b"A\\udc80" in evaluate(data).to_bytes("csv")


@pytest.mark.parametrize("step", ["open_study", "fit_study"])
def test_a_scheduler_lost_mid_run(step):
    pytest.importorskip("distributed")
    # The scheduler ends itself, as a crash would, just before this step of the command.
    crash = f"""
import contextlib, os, distributed
from pcarank.cli import commands
commands._CONNECT_SECONDS, step = 2, commands.{step}
def after_a_crash(*arguments):
    with contextlib.suppress(OSError):
        distributed.get_client().run_on_scheduler(os._exit, 1)
    return step(*arguments)
commands.{step} = after_a_crash
"""
    serve = """
import sys, distributed
local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
cluster = distributed.LocalCluster(n_workers=1, processes=False, **local)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", serve], **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        ended = process("rank", "table.csv", "--scheduler", address, first=crash)
    assert ended.returncode == 1
    assert "The Dask cluster stopped" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_a_pattern_and_redirected_output_are_the_same_on_every_system():
    Path("parts").mkdir()
    for number, part in enumerate((CLEAN[:2], CLEAN[2:])):
        part.assign(name="地区" + part["name"]).to_csv(f"parts/{number}.csv", index=False)
    ended = subprocess.run(
        [sys.executable, "-m", "pcarank", "rank", "parts/*.csv", "--save-spec", "s.toml"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        check=True,
    )
    assert {"地区A", "地区D", "─────"} <= set(ended.stdout.decode().split())
    assert 'data = "parts/*.csv"' in Path("s.toml").read_text(encoding="utf-8")


def test_a_study_saved_to_another_drive_names_its_data_in_full(monkeypatch):
    def no_way(*paths):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", no_way)
    assert Path("table.csv").absolute().as_posix() in evaluate("table.csv").to_toml(Path("/other"))
