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


def launch(port: int | None, open_browser: bool, lang: Lang) -> None:
    """Serve until Ctrl-C, on `port` or else the first free one from 8501."""
    if find_spec("nicegui") is None:
        raise DataError("errors.missing_extra", extra="app")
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
    url = f"http://{_HOST}:{port}"
    click.echo(say("app.serving", lang, url=url))
    if open_browser:
        # The socket already listens, so an early request only waits. A thread, since the call
        # blocks for as long as some browsers run.
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    # The user's settings for these libraries can name other machines, for storage or telemetry.
    for name in [name for name in os.environ if name.startswith(("NICEGUI_", "FASTAPI_"))]:
        del os.environ[name]
    import uvicorn

    from pcarank.app.guard import refusing_other_sites, security_headers
    from pcarank.app.routes import make_app

    config = uvicorn.Config(
        refusing_other_sites(make_app(lang), port),
        headers=security_headers(port),
        log_level="warning",
        timeout_graceful_shutdown=3,
        ws_ping_interval=None,
        ws_per_message_deflate=False,
    )
    # A server must collect its garbage at the usual rate, but need not search its modules.
    gc.freeze()
    gc.set_threshold(2000)
    uvicorn.Server(config).run([listener])
