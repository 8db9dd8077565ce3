"""`pcarank app` as a process."""

import http.client
import os
import signal
import socket
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner
from pages import PATIENCE

from pcarank.cli import main

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


def status(server, path, headers, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    with closing(connection):
        connection.request(method, path, headers=headers)
        return connection.getresponse().status


def test_other_sites_are_refused(server):
    own, other = {"Origin": server.url}, {"Origin": "http://other.invalid"}
    assert status(server, SOCKET, HANDSHAKE | own) == 101
    assert status(server, "/zh", own) == 200
    name = f"other.invalid:{server.port}"
    for headers in (
        other,
        {"Origin": "http://127.0.0.1"},
        {"Host": name, "Origin": f"http://{name}"},
    ):
        assert status(server, SOCKET, HANDSHAKE | headers) == 403
        assert status(server, "/zh", headers) == 403


def test_files_and_figures_need_the_secret_of_a_tab(server):
    assert status(server, "/tabs/unknown/files/data", {}, "POST") == 404
    assert status(server, "/tabs/unknown/figures/1", {}) == 404


@pytest.mark.skipif(os.name == "nt", reason="Sends a POSIX signal.")
def test_ctrl_c_ends_it(own_server):
    assert status(own_server, "/alive", {}) == 204
    own_server.process.send_signal(signal.SIGINT)
    said = own_server.process.communicate(timeout=PATIENCE)[0]
    assert own_server.process.returncode == 0
    assert said.endswith("页面已关闭。\n")
    assert "Traceback" not in said


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = CliRunner().invoke(main, ["app", "--port", str(port), "--no-browser"])
    assert ran.exit_code == 1
    assert f"Port {port} is in use" in ran.stderr


def test_without_nicegui_the_command_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "nicegui", None)
    ran = CliRunner().invoke(main, ["app"])
    assert ran.exit_code == 1
    assert 'pip install ".[app]"' in ran.stderr
