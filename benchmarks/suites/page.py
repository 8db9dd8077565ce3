"""The browser page, in headless Chromium on the same cores as its server.

A change is timed from the choice in a list until the ranking on the page has other scores.
"""

import shutil
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from tables import named

import pcarank

_STARTS, _CHANGES = 5, 11
_TIMED_CHANGE = """async (list) => {
    const scores = () => document.querySelector(".document tbody").textContent;
    const [before, start] = [scores(), performance.now()];
    list.value = list.value === "cost" ? "benefit" : "cost";
    list.dispatchEvent(new Event("change"));
    while (scores() === before) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""
_SLOWEST_SEARCH_AND_SORT = """(table) => {
    const box = table.querySelector("[type=search]");
    const timed = (act) => {
        const start = performance.now();
        act();
        table.getBoundingClientRect();
        return performance.now() - start;
    };
    const search = (text) => { box.value = text; box.dispatchEvent(new Event("input")); };
    const sort = (column) => table.querySelector(`th[data-column="${column}"]`).click();
    return [
        Math.max(...["5", "5432", ""].map((text) => timed(() => search(text)))),
        Math.max(...[0, 0, 2, 2].map((column) => timed(() => sort(column)))),
    ];
}"""


def cases(folder):
    return ()


@contextmanager
def _opened(browser):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "pcarank", "app", "--no-browser", "--port", str(port)]
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, start = context.new_page(), time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                server.stdout.readline()
                page.goto(f"http://127.0.0.1:{port}", wait_until="commit")
                page.wait_for_function("document.querySelector('.drop button')")
                yield page, time.perf_counter() - start
            finally:
                server.terminate()


def extras(folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        starts = []
        for _ in range(_STARTS):
            with _opened(browser) as (_, seconds):
                starts.append(seconds)
        yield "from the command to the first screen", f"{statistics.median(starts):.2f} s"
        for n, m in ((31, 20), (100_000, 20)):
            table = named(n, m, seed=5)
            table.to_csv(path := folder / "data.csv", index=False)
            with _opened(browser) as (page, _):
                with page.expect_file_chooser() as chooser:
                    page.locator(".drop button").click()
                start = time.perf_counter()
                chooser.value.set_files(path)
                page.wait_for_function("document.querySelector('.document tbody')")
                yield (
                    f"from a CSV to its ranking, {n:,} × {m}",
                    f"{time.perf_counter() - start:.2f} s",
                )
                direction = page.locator('tbody [data-key="direction"]').first
                times = [direction.evaluate(_TIMED_CHANGE) for _ in range(_CHANGES)]
                yield f"a changed direction, {n:,} × {m}", f"{statistics.median(times):.2f} s"
        pcarank.evaluate(table).save(path := folder / "report.html")
        yield f"an HTML report of {n:,} rows", f"{path.stat().st_size / 1e6:.1f} MB"
        page = browser.new_page()
        page.goto(path.as_uri())
        ranking = page.locator(".table:has(.caption:text('Scores and ranks'))").first
        ranking.locator("[type=search]").wait_for()
        search, sort = ranking.evaluate(_SLOWEST_SEARCH_AND_SORT)
        yield "its slowest search, and sort, with the layout", f"{search:.0f} ms, {sort:.0f} ms"
