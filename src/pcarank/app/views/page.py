"""The page as a whole: a header, then the first screen, or the settings beside the results."""

import json

from nicegui import ui

from pcarank.app.arrivals import MOST_MEGABYTES
from pcarank.app.views.header import Header
from pcarank.app.views.output import Output
from pcarank.app.views.parts import box
from pcarank.app.views.setup import Setup
from pcarank.app.views.tab import Tab
from pcarank.app.views.welcome import Welcome


def show_page(tab: Tab) -> None:
    client, bench = ui.context.client, tab.bench
    header = Header(tab)
    with box("welcome", "main") as first_screen:
        welcome = Welcome(tab)
    with box("workbench", "main") as workbench:
        setup, output = Setup(tab), Output(tab)
    remembered = ""

    def redraw() -> None:
        nonlocal remembered
        is_open = bool(bench.study.files or bench.study.model)
        first_screen.set_visibility(not is_open)
        workbench.set_visibility(is_open)
        workbench.props["aria-busy"] = json.dumps(not bench.is_shown)
        for view in (header, setup, output) if is_open else (header, welcome):
            view.redraw()
        if (saved := bench.saved()) != remembered:
            remembered = saved
            client.run_javascript(f"pcarank.remember({json.dumps(saved)})")

    tab.redraw = redraw
    client.on_delete(lambda: bench.watchers.pop(redraw))
    bench.watch(redraw, tab.lang)
    words = {key: tab.say(key, limit=MOST_MEGABYTES) for key in ("gone", "too_large", "not_sent")}
    given = {"key": tab.key, "limit": MOST_MEGABYTES << 20, "words": words}
    client.run_javascript(f"pcarank.start({json.dumps(given)})")
