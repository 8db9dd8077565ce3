"""Serve the page to this computer alone."""

import gc
import os
import signal
import socket
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from threading import Thread

import click

from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError

_HOST = "127.0.0.1"
_DEFAULT_PORTS = range(8501, 8521)
_UPLOAD_LIMIT_MB = 200
_STREAMLIT_OPTIONS = {
    "browser.gatherUsageStats": False,
    "browser.serverAddress": _HOST,
    "client.allowedOrigins": [],
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.enableRich": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "server.allowedHosts": [_HOST, "localhost"],
    # Browsers disconnect a tab that is left in the background; its settings should outlast that.
    "server.disconnectedSessionTTL": 4 * 3600,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": _UPLOAD_LIMIT_MB,
    "theme.base": "light",
    "theme.primaryColor": "#1f5f9e",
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

    from pcarank.app.page import show_page

    def page() -> None:
        show_page(lang)

    # The browser then refuses whatever the page might ask of another site.
    policy = (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: "
        f"ws://{_HOST}:{port} ws://localhost:{port}; frame-ancestors 'self'"
    )
    config = uvicorn.Config(
        st.App(page),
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


def _confine_streamlit(port: int) -> None:
    """Make our options the only ones, and close the ways out that no option closes."""
    # The user's own are ignored whole, since even a theme or a font can name another site.
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    from starlette.formparsers import MultiPartParser
    from streamlit import config, net_util

    config.get_config_files = lambda file_name: []
    options = {**_STREAMLIT_OPTIONS, "server.port": port}
    config.get_config_options(force_reparse=True, options_from_flags=options)
    # Before it refuses a page of another origin, Streamlit asks the internet for our address.
    vars(net_util).update(get_internal_ip=lambda: None, get_external_ip=lambda: None)
    # A larger upload would pass through a temporary file.
    MultiPartParser.spool_max_size = _UPLOAD_LIMIT_MB << 20
