import re
from contextlib import ExitStack

import pytest
from pages import PATIENCE, Server, User
from playwright.sync_api import expect


def _serving(home):
    """Fails if the server looks outside, writes a file or meets an error of its own."""
    server = Server(home)
    server.start()
    yield server
    said = server.stop() if server.process.returncode is None else ""
    assert "Traceback" not in said, said
    assert server.log.read_text() == ""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield from _serving(tmp_path_factory.mktemp("home"))


@pytest.fixture
def own_server(tmp_path_factory):
    yield from _serving(tmp_path_factory.mktemp("home"))


@pytest.fixture
def visit(browser):
    """Opens the page in a new browser, or in a new tab `beside` a user's.

    Fails if the page asks for anything but its own server, or a script of it fails.
    """
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(server, lang="zh", beside=None):
        if beside is None:
            context = contexts.enter_context(
                browser.new_context(
                    viewport={"width": 1366, "height": 768},
                    permissions=["clipboard-read", "clipboard-write"],
                )
            )
            context.set_default_timeout(PATIENCE * 1000)
            context.route(re.compile(rf"^(?!{re.escape(server.url)}/)"), refuse)
        page = (context if beside is None else beside.page.context).new_page()
        # The page's security policy would stop a request before it is routed, and say so here.
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("pageerror", faults.append)
        page.goto(server.url if lang == "zh" else f"{server.url}/{lang}")
        return User(page, lang)

    expect.set_options(timeout=PATIENCE * 1000)
    with ExitStack() as contexts:
        yield open_page
    assert faults == []


@pytest.fixture
def user(visit, server):
    return visit(server)
