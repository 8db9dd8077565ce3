"""Serve the page to this computer alone."""

import gc
import os
import re
import signal
import socket
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from threading import Thread
from typing import Any

import click

from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError

_HOST = "127.0.0.1"
_DEFAULT_PORTS = range(8501, 8521)
_UPLOAD_LIMIT_MB = 200
_OWN_ORIGIN = re.compile(rb"http://(127\.0\.0\.1|localhost)(:\d+)?")
_STREAMLIT_OPTIONS = {
    "BROWSER_GATHER_USAGE_STATS": False,
    "BROWSER_SERVER_ADDRESS": _HOST,
    "CLIENT_ALLOWED_ORIGINS": f"http://{_HOST}",
    "CLIENT_SHOW_ERROR_LINKS": "false",
    "CLIENT_TOOLBAR_MODE": "minimal",
    "GLOBAL_DEVELOPMENT_MODE": False,
    "LOGGER_ENABLE_RICH": False,
    "LOGGER_HIDE_WELCOME_MESSAGE": True,
    "LOGGER_LEVEL": "warning",
    "SERVER_ALLOWED_HOSTS": f"{_HOST} localhost",
    # Browsers disconnect a tab that is left in the background; its settings should outlast that.
    "SERVER_DISCONNECTED_SESSION_TTL": 4 * 3600,
    "SERVER_FILE_WATCHER_TYPE": "none",
    "SERVER_HEADLESS": True,
    "SERVER_MAX_UPLOAD_SIZE": _UPLOAD_LIMIT_MB,
    "THEME_BASE": "light",
    "THEME_PRIMARY_COLOR": "#1f5f9e",
}


def launch(port: int | None, open_browser: bool, lang: Lang) -> None:
    """Serve until Ctrl-C, on `port` or else the first free one from 8501."""
    if find_spec("streamlit") is None:
        raise DataError("errors.missing_extra", extra="app")
    # A server must collect its garbage at the usual rate, unlike a short command.
    gc.set_threshold(2000)
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        _serve(listener, open_browser, lang)
    # Python waits for a computation under way; a second Ctrl-C ends that with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    click.echo(say("app.stopped", lang))


def _listen(port: int | None) -> socket.socket:
    for candidate in _DEFAULT_PORTS if port is None else [port]:
        with suppress(OSError):
            return socket.create_server((_HOST, candidate))
    raise DataError("app.port_in_use", port=port or _DEFAULT_PORTS[0])


def _serve(listener: socket.socket, open_browser: bool, lang: Lang) -> None:
    port = listener.getsockname()[1]
    _confine_streamlit(port)
    import streamlit as st
    import uvicorn
    from starlette.middleware import Middleware

    from pcarank.app.page import show_page

    def page() -> None:
        show_page(lang)

    # The browser then refuses whatever the page might ask of another site.
    policy = (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: "
        f"ws://{_HOST}:{port} ws://localhost:{port}; frame-ancestors 'self'"
    )
    config = uvicorn.Config(
        st.App(page, middleware=[Middleware(_refusing_other_sites)]),
        headers=[("Content-Security-Policy", policy)],
        log_level="warning",
        timeout_graceful_shutdown=3,
        ws_ping_interval=None,
    )
    url = f"http://{_HOST}:{port}"
    click.echo(say("app.serving", lang, url=url))
    if open_browser:
        # The socket already listens, so an early request only waits. A thread, since the call
        # blocks for as long as some browsers run.
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    uvicorn.Server(config).run([listener])


def _refusing_other_sites(app: Any) -> Any:
    """Streamlit would refuse them too, but only after asking the internet for our address."""

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        origins = (value for name, value in scope.get("headers", ()) if name == b"origin")
        if scope["type"] == "websocket" and not all(map(_OWN_ORIGIN.fullmatch, origins)):
            await send({"type": "websocket.close"})
        else:
            await app(scope, receive, send)

    return guarded


def _confine_streamlit(port: int) -> None:
    """Make our options the only ones, and keep uploads in memory."""
    # The user's own are ignored whole, since even a theme or a font can name another site.
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    for name, value in {**_STREAMLIT_OPTIONS, "SERVER_PORT": port}.items():
        os.environ[f"STREAMLIT_{name}"] = str(value)
    from starlette.formparsers import MultiPartParser
    from streamlit import config

    # No option stops the reading of config.toml, or a large upload's passing through a file.
    config.get_config_files = lambda file_name: []
    MultiPartParser.spool_max_size = _UPLOAD_LIMIT_MB << 20
