"""Time pcarank beside what a user would otherwise run, and print a Markdown page.

    python benchmarks/run.py [SUITE...] [--only TEXT] [--budget SECONDS]

The sides of a case take turns, so a busy moment slows them all; the figures are medians.
"""

import argparse
import importlib
import os
import platform
import statistics
import sys
import tempfile
import time
import warnings
from importlib.metadata import version
from pathlib import Path

USUAL = [
    *("everyday", "page", "downloads", "large_files", "reports", "fitting"),
    *("steps", "surveys", "groups", "robustness", "cluster"),
]
FURTHER = ["containers", "features", "studies", "reading", "figures", "commands", "growth"]
"""Each option, format and figure by itself; these run only when they are named."""
_LIBRARIES = ("numpy", "pandas", "pyarrow", "scikit-learn", "matplotlib")


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(sides, budget):
    first = [seconds(work) for work in sides]
    if sum(first) > 4 * budget:
        return first
    # Quick calls run in bursts, as in a loop; OpenBLAS's idle threads stop spinning in the pauses.
    burst = max(1, int(0.15 / sum(first)))
    # A first call of under a second may be mostly imports and caches filling.
    times = [[duration] if sum(first) > 2 else [] for duration in first]
    rounds = max(3, int(budget / (burst * sum(first) + 0.15 * len(sides))))
    for _ in range(rounds - len(times[0])):
        for side, work in zip(times, sides, strict=True):
            time.sleep(0.15)
            side.extend(seconds(work) for _ in range(burst))
    return [statistics.median(side) for side in times]


def row(case, budget):
    ours, theirs, *floor = side_by_side(
        [*filter(None, (case.ours, case.theirs, case.floor))], budget
    )
    ratio, at_floor = theirs / ours, theirs / floor[0] if floor else None
    target = shown_ratio(case.target)
    if case.target and ratio < case.target:
        target += " *floor*" if at_floor and at_floor < case.target else " **missed**"
    times = [shown_time(ours), shown_time(theirs)]
    return [case.work, case.beside, *times, shown_ratio(ratio), shown_ratio(at_floor), target]


def shown_time(duration):
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def shown_ratio(ratio):
    if ratio is None:
        return ""
    return f"{ratio:.3g}×" if ratio >= 1 else f"1/{1 / ratio:.3g}"


def run(name, only, budget):
    suite = importlib.import_module(f"suites.{name}")
    print(f"\n## {name}\n\n{suite.__doc__.strip()}")
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(c for c in suite.cases(Path(folder)) if only in c.work):
            if not number:
                print("\n| work | beside | ours | theirs | ratio | at the floor | target |")
                print("|---|---|---:|---:|---:|---:|---|")
            print(f"| {' | '.join(row(case, budget))} |", flush=True)
        if hasattr(suite, "extras") and not only:
            print("\n| what | measured |\n|---|---|")
            for what, measured in suite.extras(Path(folder)):
                print(f"| {what} | {measured} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(USUAL + FURTHER))
    parser.add_argument("--only", default="", help="run the cases whose names hold this text")
    parser.add_argument("--budget", type=float, default=1.2, help="seconds to spend on each case")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    machine = f"{os.cpu_count()} cores ({platform.machine()}, {platform.system()})"
    command = " ".join(["python benchmarks/run.py", *sys.argv[1:]])
    print(f"# Timings\n\nPrinted by `{command}`; [Performance](performance.md) explains them.")
    print(f"{machine}, Python {platform.python_version()}, {libraries}.")
    for name in arguments.suites or USUAL:
        run(name, arguments.only, arguments.budget)


if __name__ == "__main__":
    main()
