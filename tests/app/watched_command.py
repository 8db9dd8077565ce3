"""Runs `pcarank`, but logs and refuses the network beyond 127.0.0.1, and logs temporary files and
files written in the working folder.

The first argument names the log.
"""

import os
import sys
import tempfile
from pathlib import Path

from pcarank.cli import main

LOG = Path(sys.argv.pop(1)).open("a", buffering=1)  # noqa: SIM115 - lives with the process
ADDRESSED = ("socket.bind", "socket.connect", "socket.sendto")
LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


def watch(event, arguments):
    host = arguments[0] if event in LOOK_UPS else "127.0.0.1"
    if event in ADDRESSED and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    if host not in ("127.0.0.1", "::1"):
        print(event, arguments, file=LOG)
        raise PermissionError(event)
    is_written = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    is_named = is_written and isinstance(arguments[0], str | Path)
    if is_named and Path(arguments[0]).absolute().is_relative_to(Path.cwd()):
        print(event, arguments, file=LOG)


tempfile.tempdir = str(Path.cwd())
sys.addaudithook(watch)
main()
