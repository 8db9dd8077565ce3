"""`pcarank app` as a process, and its page as a user works it."""

import os
import socket
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

import pcarank
from pcarank.app.paging import PAGE_ROWS
from pcarank.messages import say

PATIENCE = 60
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Server:
    """The command, for a user whose own settings would send its storage elsewhere."""

    def __init__(self, home):
        self.home, self.log = home, home / "watched.log"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [sys.executable, Path(__file__).parent / "app/watched_command.py", self.log]
        redis = f"redis://127.0.0.1:{self.port}"
        self.process = subprocess.Popen(
            [*command, "app", "--port", str(self.port), "--no-browser", "--lang", "zh"],
            cwd=self.home,
            env=os.environ | {"PYTHONIOENCODING": "utf-8", "NICEGUI_REDIS_URL": redis},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        while self.url not in (line := self.process.stdout.readline()):
            assert line, "The command ended before it gave its address."

    def stop(self):
        """Gives all that it said."""
        self.process.terminate()
        return self.process.communicate(timeout=PATIENCE)[0]


class User:
    """Finds controls by the words that the page has for them in `lang`."""

    def __init__(self, page, lang):
        self.page, self.lang = page, lang
        self.question = page.locator(".question:visible")

    def say(self, key, **params):
        return say(key if "." in key else f"app.{key}", self.lang, **params)

    def button(self, key, **params):
        return self.page.get_by_role("button", name=self.say(key, **params), exact=True)

    def pane(self, name):
        self.page.locator(".setup").get_by_text(self.say(f"pane_{name}"), exact=True).first.click()
        expect(self.page.locator(f".pane.{name}")).to_be_visible()

    def section(self, name):
        self.page.get_by_role("tab", name=self.say(f"report.on_{name}"), exact=True).click()

    def unfold(self, key):
        self.page.locator(".folded:visible").get_by_text(self.say(key), exact=True).first.click()

    def field(self, key):
        return self.page.locator(".pane:visible").get_by_label(self.say(key), exact=True)

    def type(self, field, text):
        field.fill(text)
        field.press("Enter")

    def pick(self, key, label):
        name = self.page.get_by_text(self.say(key), exact=True)
        self.page.locator(".q-select:visible").filter(has=name).click()
        self.page.locator(".q-menu").get_by_role("option", name=label, exact=True).click()

    def cell(self, column, key):
        return self.page.locator(f'.editor tr[data-name="{column}"] [data-key="{key}"]')

    def for_all(self, key):
        return self.page.locator(f'.bulk [data-key="{key}"]')

    def select(self, first, last):
        self.page.locator(f'tr[data-name="{first}"] span').click()
        self.page.locator(f'tr[data-name="{last}"] span').click(modifiers=["Shift"])

    def paste(self, control, text):
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        control.focus()
        self.page.keyboard.press("ControlOrMeta+V")

    def choose(self, *paths, button="browse"):
        with self.page.expect_response("**/files/*"):
            with self.page.expect_file_chooser() as chooser:
                self.button(button).click()
            chooser.value.set_files(paths)

    def drop(self, *paths):
        self.page.wait_for_function("pcarank.key")
        files = [[path.name, list(path.read_bytes())] for path in paths]
        with self.page.expect_response("**/files/*"):
            self.page.evaluate(DROP, files)

    def download(self, kind):
        with self.page.expect_download() as download:
            if kind in ("docx", "xlsx"):
                self.button(f"download_{kind}").click()
            else:
                self.button("more_downloads").click()
                self.page.get_by_role("menuitem", name=self.say(f"download_{kind}")).click()
        expect(self.page.get_by_role("menuitem")).to_have_count(0)
        return download.value

    def save(self, kind, folder):
        download = self.download(kind)
        download.save_as(path := folder / download.suggested_filename)
        return path

    def shown(self, column=1):
        """A column of the first table among the results."""
        table = self.page.locator(".document:visible table").first
        return table.locator(f"tbody td:nth-child({column})")

    def sees_ranking_of(self, data, **options):
        """On the screen, and then in the file."""
        expected = pcarank.evaluate(data, **options)
        scores = expected.ranking["score"]
        if expected.time is not None:
            periods = scores.index.get_level_values(1)
            scores = scores.iloc[(-periods).argsort(kind="stable")]
        scores = scores.iloc[:PAGE_ROWS]
        column = expected.ranking.index.nlevels + 2
        texts = ["" if score != score else f"{score:z.4f}".replace("-", "−") for score in scores]
        expect(self.shown(column)).to_have_text(texts)
        assert self.download("csv").path().read_bytes() == expected.to_bytes("csv")
