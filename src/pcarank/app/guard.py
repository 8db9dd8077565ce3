"""Only the page itself may speak to its server, and it may speak to no other."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def own_hosts(port: int) -> list[str]:
    # Browsers leave out the default port.
    return [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]


def security_headers(port: int) -> list[tuple[str, str]]:
    sockets = " ".join(f"ws://{host}" for host in own_hosts(port))
    policy = (
        f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {sockets}; "
        "frame-ancestors 'none'; form-action 'none'"
    )
    return [("Content-Security-Policy", policy), ("X-Content-Type-Options", "nosniff")]


def refusing_other_sites(app: ASGIApp, port: int) -> ASGIApp:
    """Another site shows in `Origin` or, if its name was made to lead here, in `Host`."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        chosen = app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host')}"
            if headers.get("host") not in own_hosts(port) or headers.get("origin", own) != own:
                is_socket = scope["type"] == "websocket"
                chosen = WebSocketClose() if is_socket else PlainTextResponse("Forbidden", 403)
        await chosen(scope, receive, send)

    return guarded
