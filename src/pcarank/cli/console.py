"""Results go to stdout; notes and errors to stderr, with no traceback."""

import io
import signal
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from pcarank.cli.spelling import FLAGS
from pcarank.messages import Lang, printable, say
from pcarank.messages.errors import DataError
from pcarank.messages.notes import DataWarning, Note
from pcarank.support.parallel import progress_language


@contextmanager
def reporting(lang: Lang) -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    progress_language.set(lang)
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            yield
    except (DataError, MemoryError) as error:
        cause = error if isinstance(error, DataError) else DataError("errors.out_of_memory")
        tell(say("summary.error", lang, error=cause.text(lang, FLAGS)))
        sys.exit(1)
    except KeyboardInterrupt:
        tell(say("summary.interrupted", lang))
        sys.exit(130)


def tell_notes(notes: Iterable[Note], lang: Lang) -> None:
    for note in notes:
        tell(say("summary.note", lang, note=note.advice(lang, FLAGS)))


def tell(message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)
