"""Checking a workbook's size before it is loaded.

The loader allocates a sheet's whole used range, so one far-off cell could exhaust memory.
"""

import contextlib
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from pcarank.formats.limits import MOST_UNPACKED_BYTES, check_grid
from pcarank.messages.errors import DataError

_FILLED_CELL = rb""" r=["']([A-Z]{1,3})(\d+)["'][^>/]*>"""
_FAR_CELL = rb""" r=["'](?:[G-Z][A-Z]|[A-Z]{3}|[A-Z]+\d{6})"""
"""Short of column GA and of row 100,000, no range passes the limit."""
_ODS_SHEET_OR_ROW = rb"<(?=table:table(?:-row)?[ >])"
_CHUNK_BYTES = 4 << 20


class Package:
    def __init__(self, content: bytes) -> None:
        self.format = "xls"
        if not content.startswith(b"PK"):
            if "EncryptedPackage".encode("utf-16-le") in content:
                raise DataError("reading.encrypted")
            return
        with _reporting_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(content))
            size = sum(member.file_size for member in self._zip.infolist())
            if size > MOST_UNPACKED_BYTES:
                limit = MOST_UNPACKED_BYTES >> 20
                raise DataError("reading.too_large_unpacked", size=size >> 20, limit=limit)
            # Programs differ in the case and the slashes of members' names.
            members = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}
            books = [name for name in members if re.fullmatch(r"(.*/)?workbook\d*\.xml", name)]
            self._members, self._book = members, min(books, key=len, default="")
            if books:
                self.format = "xlsx"
            elif "content.xml" in members:
                self.format = "ods"
                self._check_ods()
            else:
                office = "[content_types].xml" in members
                raise DataError("reading.is_other" if office else "reading.is_archive")

    def check_sheet(self, name: str) -> None:
        """The range that a sheet declares may be wrong, so its cells are looked at."""
        if self.format != "xlsx":
            return
        rows: set[int] = set()
        columns: set[int] = set()
        with _reporting_damage():
            member = self._member_of(name)
            if not any(re.search(_FAR_CELL, chunk) for chunk in self._chunks(member)):
                return
            for chunk in self._chunks(member):
                if cells := re.findall(_FILLED_CELL, chunk):
                    letters, numbers = map(set, zip(*cells, strict=True))
                    columns.update(map(_column_number, letters))
                    rows.update(extreme(map(int, numbers)) for extreme in (min, max))
        if rows:
            check_grid(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)

    def _member_of(self, name: str) -> str:
        folder, book = posixpath.split(self._book)
        sheets = self._xml(self._book).findall(".//{*}sheet")
        links = self._xml(posixpath.join(folder, "_rels", f"{book}.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        sheet = {sheet.get("name"): sheet for sheet in sheets}[name]
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        member = posixpath.join("/", folder, targets[link].replace("\\", "/"))
        return self._members[posixpath.normpath(member).lstrip("/").lower()]

    def _xml(self, member: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._zip.read(self._members[member]))

    def _check_ods(self) -> None:
        """All sheets are loaded together, and a few bytes can repeat a cell a million times."""
        if "META-INF/manifest.xml" in self._zip.namelist() and b"encryption-data" in self._zip.read(
            "META-INF/manifest.xml"
        ):
            raise DataError("reading.encrypted")
        row = column = widest = 0
        for chunk in self._chunks("content.xml"):
            for part in re.split(_ODS_SHEET_OR_ROW, chunk):
                if part.startswith((b"table:table ", b"table:table>")):
                    row = widest = 0
                elif part.startswith(b"table:table-row"):
                    repeated = re.match(rb'[^>]*-repeated="(\d+)', part)
                    row, column = row + (int(repeated[1]) if repeated else 1), 0
                filled = part.rfind(b"value-type")
                end = part.find(b">", filled) if filled >= 0 else 0
                if end:
                    column += _ods_cells_in(part[:end])
                    widest = max(widest, column)
                    check_grid(row, widest)
                column += _ods_cells_in(part[end:])

    def _chunks(self, member: str) -> Iterator[bytes]:
        """A member's XML, cut between tags."""
        rest = b""
        with self._zip.open(member) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                whole, end, rest = (rest[-_CHUNK_BYTES:] + chunk).rpartition(b">")
                yield whole + end


def _ods_cells_in(xml: bytes) -> int:
    cells = xml.count(b"<table:table-cell") + xml.count(b"<table:covered-table-cell")
    return cells + sum(int(count) - 1 for count in re.findall(rb'columns-repeated="(\d+)', xml))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except RuntimeError as error:
        key = "reading.encrypted" if "password" in str(error) else "reading.damaged"
        raise DataError(key, reason=error) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, ValueError) as error:
        raise DataError("reading.damaged", reason=error) from error
