"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pcarank.messages.errors import DataError

PathLike = str | os.PathLike[str]


def expanded(path: PathLike) -> Path:
    """With ~ as the home folder. Unlike `Path.expanduser`, it takes ~name.csv for a file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def check_target(path: PathLike, inputs: Iterable[Path] = ()) -> Path:
    """The file that `path` stands for, once it is known to be safe to write."""
    target = expanded(path)
    try:
        target = Path(os.path.realpath(target))
        mode = target.stat().st_mode
        is_input = any(source.exists() and target.samefile(source) for source in inputs)
    except (FileNotFoundError, NotADirectoryError):
        if not target.parent.is_dir():
            raise DataError("errors.no_such_folder", path=path) from None
        return target
    except (OSError, ValueError) as error:
        raise _cannot_write(path, error) from None
    if is_input:
        raise DataError("errors.over_input", path=path)
    if not stat.S_ISREG(mode):
        raise DataError("errors.not_a_file", path=path)
    # Replacing a file needs no right to write to it, and root has every right.
    if not mode & 0o222 or not os.access(target, os.W_OK):
        raise DataError("errors.read_only", path=path)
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
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _cannot_write(path: PathLike, error: Exception) -> DataError:
    reason = getattr(error, "strerror", None) or str(error)
    return DataError("errors.cannot_write", path=path, reason=reason)
