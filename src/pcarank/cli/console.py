"""Results go to stdout; notes and errors to stderr, with no traceback."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TextIO

import click

from pcarank.cli.spelling import FLAGS
from pcarank.messages import Lang, printable, say
from pcarank.messages.errors import DataError
from pcarank.messages.notes import DataWarning, Note
from pcarank.support.parallel import progress_language


def write_utf8() -> None:
    """A pipe or file would otherwise get the system's code page, which may lack Chinese."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


@contextmanager
def reporting(lang: Lang) -> Iterator[None]:
    progress_language.set(lang)
    # Being told to stop, or losing the terminal, cleans up as Ctrl-C does; but not under nohup.
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        with warnings.catch_warnings(action="ignore", category=DataWarning), reporting_io(lang):
            yield
    except DataError as error:
        _fail(error, lang)
    except MemoryError:
        _fail(DataError("errors.out_of_memory"), lang)
    except KeyboardInterrupt:
        tell(say("summary.interrupted", lang))
        sys.exit(130)


@contextmanager
def reporting_io(lang: Lang) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # click ends quietly when the reader, such as `head`, has seen enough.
        raise
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            _discard(sys.stdout)
        _fail(DataError("errors.io_failed", reason=error.strerror or str(error)), lang)


def _fail(error: DataError, lang: Lang) -> NoReturn:
    tell(say("summary.error", lang, error=error.text(lang, FLAGS)))
    sys.exit(1)


def _discard(stream: TextIO) -> None:
    """What is left in its buffer would fail again as Python exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell_notes(notes: Iterable[Note], lang: Lang) -> None:
    for note in notes:
        tell(say("summary.note", lang, note=note.advice(lang, FLAGS)))


def tell(message: str) -> None:
    try:
        click.echo("\n".join(map(printable, message.split("\n"))), err=True)
    except OSError:
        _discard(sys.stderr)
