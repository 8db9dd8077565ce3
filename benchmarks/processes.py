"""Command lines, to be timed as whole processes."""

import compileall
import subprocess
import sys
from functools import partial
from pathlib import Path

import pcarank

HERE = Path(__file__).parent
# A child's peak starts at its parent's size, so a small process in between does the measuring.
_MEASURE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)

# As pip does on installing; a checkout may otherwise be compiled anew in every process.
for folder in (Path(pcarank.__file__).parent, HERE / "peers"):
    compileall.compile_dir(folder, quiet=1)


def module(name, *arguments):
    """A call that runs `python -m name`."""
    line = [sys.executable, "-m", name, *map(str, arguments)]
    return partial(subprocess.run, line, check=True, capture_output=True, cwd=HERE)


def rank(path, *flags, output="ours.csv"):
    return module("pcarank", "rank", path, *flags, "-o", path.with_name(output))


def peak_megabytes(call):
    measuring = [sys.executable, "-c", _MEASURE, *call.args[0]]
    return int(subprocess.run(measuring, **call.keywords).stdout) * 1024 / 1e6
