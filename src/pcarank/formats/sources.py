"""The files behind a path, their bytes, and what format each is in."""

import glob
import hashlib
import io
import itertools
import os
import re
import stat
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from pcarank.messages import Text
from pcarank.messages.errors import DataError, suggestion
from pcarank.support.atomic import expanded
from pcarank.support.writing import written

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".dat"), "text"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".sav", ".zsav"), "spss"),
    ".dta": "stata",
    ".sas7bdat": "sas",
    ".xpt": "xport",
}
_FORMAT_OF_START = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR[1E][\x00-\x08\x15]",
    "spss": rb"\$FL[23]",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd",
    "markup": rb"(?is)(\xef\xbb\xbf)?\s*(<(!doctype|html|table|\?xml|meta)|\[?\s*\{\s*\")",
    "other": rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8|SQLite format|ARROW1|\x93NUMPY|MATLAB \d|\x7fELF",
}
_SUFFIXES_IN_FOLDERS = _FORMAT_OF_SUFFIX.keys() - {".txt", ".tab", ".dat"}
"""A .txt beside tables is more often a note on them, so it is read only where there are none."""


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory, and never written to disk."""

    name: str
    content: bytes = field(repr=False)


File = str | os.PathLike[str] | Upload


@dataclass(frozen=True)
class Source:
    """One file. It can be sent to another machine that sees the same path."""

    name: str
    size: int
    place: Path | bytes = field(repr=False)
    modified: int = 0
    keys: Mapping[str, str | None] = field(default_factory=dict)
    """The columns that its folders' names hold, as in `year=2020/part-0.parquet`."""

    @property
    def stem(self) -> str:
        """With the folders that its name holds."""
        return written(" ".join([*Path(self.name).parent.parts, Path(self.name).stem]))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if isinstance(self.place, bytes):
            yield io.BytesIO(self.place)
            return
        with _reporting_os_errors():
            stream = self.place.open("rb")
        with stream:
            self.check_unchanged()
            yield stream
        self.check_unchanged()

    def read(self, start: int, size: int) -> bytes:
        with self.open() as stream, _reporting_os_errors():
            stream.seek(start)
            return stream.read(min(size, self.size - start))

    def check_unchanged(self) -> None:
        if isinstance(self.place, Path):
            with _reporting_os_errors():
                now = self.place.stat()
            if (now.st_size, now.st_mtime_ns) != (self.size, self.modified):
                raise DataError("reading.changed")

    def format(self) -> str:
        """The format that the first bytes show, which the name must not contradict."""
        if not self.size:
            raise DataError("reading.empty_file")
        start = self.read(0, 512)
        found = next((f for f, sign in _FORMAT_OF_START.items() if re.match(sign, start)), "text")
        if found not in _FORMAT_OF_SUFFIX.values():
            raise DataError(f"reading.is_{found}")
        suffix = Path(self.name).suffix.lower()
        # Many sites export tab-separated text as .xls, since Excel opens it.
        if _FORMAT_OF_SUFFIX.get(suffix, found) != found and (suffix, found) != (".xls", "text"):
            raise DataError(
                "reading.wrong_suffix", suffix=suffix, found=Text(f"reading.format_{found}")
            )
        return found


def input_paths(data: object) -> tuple[Path, ...]:
    """The files that paths, folders or globs stand for; none for data in memory."""
    if isinstance(data, list | tuple):
        return tuple(path for each in data for path in input_paths(each))
    if not isinstance(data, str | os.PathLike):
        return ()
    path = expanded(data)
    with _reporting_os_errors():
        if path.is_dir():
            found = _tables_in(path) or [p for of in _subfolders(path) for p in _tables_in(of)]
            known = [p for p in found if p.suffix.lower() in _SUFFIXES_IN_FOLDERS] or found
            found = [p for p in known if not _is_our_output(p)] or known
        elif path.exists():
            return (path,)
        else:
            found = [Path(match) for match in glob.glob(str(path), recursive=True)]  # noqa: PTH207
        files = [p for p in found if p.is_file() and not p.name.startswith((".", "_", "~$"))]
    return tuple(sorted(files, key=_natural_order))


def sources_of(data: File) -> list[Source]:
    if isinstance(data, Upload):
        return [Source(data.name, len(data.content), data.content)]
    paths = input_paths(data)
    if not paths:
        raise _not_found(Path(data))
    with _reporting_os_errors():
        return [_source_at(path, _keys_of(path, expanded(data))) for path in paths]


def checksum(sources: Sequence[Source]) -> str | None:
    """The SHA-256 of the files' bytes, one after another; `None` if any has changed."""
    digest = hashlib.sha256()
    try:
        for source in sources:
            with source.open() as stream:
                while chunk := stream.read(1 << 20):
                    digest.update(chunk)
    except DataError:
        return None
    return digest.hexdigest()


def named_apart(sources: Sequence[Source]) -> list[Source]:
    """Where files share a name, each is called by its folders too, as `2020/data.csv`."""
    paths = [source.place for source in sources if isinstance(source.place, Path)]
    if len(set(paths)) < len(sources) or len({path.name for path in paths}) == len(paths):
        return list(sources)
    # They may be on different drives, and share no folder.
    levels = zip(*(path.parts for path in paths), strict=False)
    shared = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        replace(source, name=Path(*path.parts[shared:]).as_posix())
        for source, path in zip(sources, paths, strict=True)
    ]


def _tables_in(folder: Path) -> list[Path]:
    """With those in subfolders such as `year=2020`, which hold the parts of one table."""
    own = [path for path in folder.iterdir() if path.suffix.lower() in _FORMAT_OF_SUFFIX]
    return own + [p for of in _subfolders(folder) if "=" in of.name for p in _tables_in(of)]


def _subfolders(folder: Path) -> list[Path]:
    return [p for p in folder.iterdir() if p.is_dir() and not p.name.startswith((".", "__"))]


def _is_our_output(path: Path) -> bool:
    """A ranking or a report that an earlier run left among its inputs."""
    if path.suffix.lower() == ".csv" and path.is_file():
        with path.open("rb") as file:
            return b'"rank","score","score_100"' in file.read(2000)
    if path.suffix.lower() == ".xlsx":
        with suppress(zipfile.BadZipFile, KeyError, OSError), zipfile.ZipFile(path) as book:
            return b"<dc:creator>pcarank<" in book.read("docProps/core.xml")
    return False


def _keys_of(path: Path, asked: Path) -> dict[str, str | None]:
    """Only from the folders below those that the user spelled out."""
    found = path.relative_to(os.path.commonpath([path, asked])).parent.parts
    folders = itertools.takewhile(lambda name: "=" in name, reversed(found))
    pairs = reversed([[unquote(part) for part in written(name).split("=", 1)] for name in folders])
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def _source_at(path: Path, keys: Mapping[str, str | None]) -> Source:
    status = path.stat()
    if stat.S_ISFIFO(status.st_mode):
        content = path.read_bytes()
        return Source(path.name, len(content), content)
    return Source(path.name, status.st_size, path.absolute(), status.st_mtime_ns, keys)


def _not_found(path: Path) -> DataError:
    if path.is_dir():
        return DataError("reading.empty_folder")
    tables = [p.name for p in path.parent.glob("*") if p.suffix.lower() in _FORMAT_OF_SUFFIX]
    hint = suggestion(path.name, sorted(tables)) if tables else Text("reading.check_path")
    return DataError("reading.not_found", hint=hint)


def _natural_order(path: Path) -> list[str]:
    """Puts `part.2` before `part.10`."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]


@contextmanager
def _reporting_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError("reading.unreadable", reason=error.strerror or error) from error
