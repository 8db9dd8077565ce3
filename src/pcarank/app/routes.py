"""The server's addresses: the page in each language, and a tab's uploads and figures."""

import asyncio
import json
from importlib import import_module
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from nicegui import app, ui

from pcarank.app.arrivals import MOST_MEGABYTES
from pcarank.app.views.page import show_page
from pcarank.app.views.tab import Tab
from pcarank.app.workbench import Workbench
from pcarank.load import Upload
from pcarank.messages import LANGUAGES, Lang, say

_ASSETS = Path(__file__).parent / "assets"
_PATIENCE = 30
"""Seconds, for a tab that is busy or in the background."""
_NOT_CACHED = {"Cache-Control": "no-store"}


def make_app(first_lang: Lang) -> FastAPI:
    # Both by secrets: one that the browser keeps for this address, and one for each tab.
    benches: dict[str, Workbench] = {}
    tabs: dict[str, Tab] = {}
    server = FastAPI(openapi_url=None)

    def tab_of(key: str) -> Tab:
        if key not in tabs:
            raise HTTPException(404)
        return tabs[key]

    def halt_all() -> None:
        for bench in benches.values():
            bench.halt()

    @server.get("/")
    async def first_page() -> Response:
        return RedirectResponse(f"/{first_lang}", headers=_NOT_CACHED)

    @server.get("/alive")
    async def alive() -> Response:
        return Response(status_code=204, headers=_NOT_CACHED)

    @server.post("/tabs/{key}/files/{purpose}")
    async def upload(key: str, purpose: str, request: Request) -> Response:
        tab = tab_of(key)
        await tab.receive(await _uploads(request), purpose)
        return Response(status_code=204)

    @server.get("/tabs/{key}/figures/{number}")
    async def figure(key: str, number: int) -> Response:
        if (draw := tab_of(key).figures.get(number)) is None:
            # It has left the page since the browser asked.
            return Response(status_code=204, headers=_NOT_CACHED)
        svg = await asyncio.to_thread(draw)
        return Response(svg, media_type="image/svg+xml", headers=_NOT_CACHED)

    for lang in LANGUAGES:
        _add_page(lang, benches, tabs)
    app.on_shutdown(halt_all)
    ui.run_with(
        server,
        favicon=_ASSETS / "icon.svg",
        binding_refresh_interval=None,
        reconnect_timeout=_PATIENCE,
        gzip_middleware_factory=None,
        tailwind=False,
        show_welcome_message=False,
    )
    return server


def _add_page(lang: Lang, benches: dict[str, Workbench], tabs: dict[str, Tab]) -> None:
    style, script = ((_ASSETS / name).read_text("utf-8") for name in ("page.css", "page.js"))

    @ui.page(
        f"/{lang}", title=say("app.title", lang), language="zh-CN" if lang == "zh" else "en-US"
    )
    async def page() -> None:
        ui.add_head_html(f"<style>{style}</style><script>{script}</script>")
        ui.colors(primary="#1f5f9e", negative="#a8261e")
        client = ui.context.client
        await client.connected()
        # Not a cookie, which the browser would send to every other port of this computer too.
        recalled = await client.run_javascript("pcarank.recall()", timeout=_PATIENCE)
        if recalled is None:
            return
        secret, saved = recalled
        if secret not in benches:
            benches[secret] = Workbench(saved)
        tab = Tab(benches[secret], lang)
        tabs[tab.key] = tab
        client.on_delete(lambda: tabs.pop(tab.key))
        show_page(tab)
        # While the user looks for a file.
        await asyncio.to_thread(import_module, "pcarank.plots")


async def _uploads(request: Request) -> list[Upload]:
    """A line of names and sizes, then the files. A form's parser would spool them to disk."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > (MOST_MEGABYTES + 1) << 20:
            raise HTTPException(413)
    uploads = []
    try:
        start = body.index(b"\n") + 1
        for name, size in json.loads(body[:start]):
            uploads.append(Upload(str(name), bytes(memoryview(body)[start : start + size])))
            start += size
    except (ValueError, TypeError):
        raise HTTPException(400) from None
    return uploads
