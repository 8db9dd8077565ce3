"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pcarank.messages.errors import DataError

PathLike = str | os.PathLike[str]


def check_target(path: PathLike, inputs: Iterable[Path] = ()) -> Path:
    """The file that `path` stands for, once it is known to be safe to write."""
    try:
        target = Path(path).expanduser().resolve()
        if not target.parent.is_dir():
            raise DataError("errors.no_such_folder", path=path)
        if target.exists():
            if any(source.exists() and target.samefile(source) for source in inputs):
                raise DataError("errors.over_input", path=path)
            if not target.is_file():
                raise DataError("errors.not_a_file", path=path)
    except OSError as error:
        raise DataError("errors.cannot_write", path=path, reason=error.strerror) from None
    return target


@contextmanager
def replacing(path: PathLike, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error."""
    target = check_target(path, inputs)
    draft = target.with_name(f".pcarank-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        raise DataError("errors.cannot_write", path=path, reason=error.strerror or error) from None
    finally:
        draft.unlink(missing_ok=True)
