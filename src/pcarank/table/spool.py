"""Keeping parsed blocks in memory up to a budget, and the rest in an unnamed temporary file."""

import contextlib
import tempfile
import threading
import weakref
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import pyarrow as pa

from pcarank.messages.errors import DataError
from pcarank.support.arrays import Floats

MEMORY_BUDGET = 96 << 20


class Spool:
    """The file has no name, so nothing is left behind however the process ends.

    It is read into buffers and not mapped, since mapped pages count as the process's memory.
    """

    def __init__(self) -> None:
        self._room = MEMORY_BUDGET
        self._lock = threading.Lock()
        self._file: IO[bytes] | None = None

    def numbers(self, numbers: Floats) -> "Floats | SpooledNumbers":
        if self._fits(numbers.nbytes):
            return numbers
        return SpooledNumbers(self, self._write(numbers.data), numbers.shape[1])

    def text(self, text: pa.Array) -> "pa.Array | SpooledText":
        if self._fits(text.nbytes):
            return text
        batch = pa.record_batch([text], ["text"])
        packed = batch.serialize()
        return SpooledText(self, self._write(memoryview(packed)), packed.size, batch.schema)

    def read_into(self, buffer: Any, start: int) -> None:
        assert self._file is not None
        with self._lock:
            self._file.seek(start)
            self._file.readinto(buffer)  # type: ignore[attr-defined]

    def _fits(self, size: int) -> bool:
        with self._lock:
            self._room -= size
            return self._room >= 0 or not size

    def _write(self, data: memoryview) -> int:
        with self._lock:
            try:
                if self._file is None:
                    self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives with the table
                    weakref.finalize(self, _close, self._file)
                start = self._file.seek(0, 2)
                self._file.write(data)
                self._file.flush()
            except OSError as error:
                folder = tempfile.tempdir or "TMPDIR"
                raise DataError(
                    "reading.disk_full", folder=folder, reason=error.strerror
                ) from error
        return start


@dataclass(frozen=True)
class SpooledNumbers:
    """Slots × rows, so that a run of columns is one read."""

    spool: Spool
    start: int
    rows: int

    def __getitem__(self, slots: Any) -> Floats:
        numbers = np.empty((slots.stop - slots.start, self.rows))
        self.spool.read_into(numbers, self.start + int(slots.start) * self.rows * numbers.itemsize)
        return numbers


@dataclass(frozen=True)
class SpooledText:
    spool: Spool
    start: int
    size: int
    schema: pa.Schema

    def load(self) -> pa.Array:
        packed = pa.allocate_buffer(self.size)
        self.spool.read_into(packed, self.start)
        return pa.ipc.read_record_batch(packed, self.schema).column(0)


def _close(file: IO[bytes]) -> None:
    # On a full disk, closing tries once more to write what is left in the buffer.
    with contextlib.suppress(OSError):
        file.close()
