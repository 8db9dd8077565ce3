import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
from reading.samples import CLEAN, TIDY, refusal, rows_of, xlsx

BOOK = xlsx(rows_of(CLEAN))
PARQUET = CLEAN.to_parquet()
OLE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def edited_book(old, new):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as book:
        return zipped(**{name: book.read(name).replace(old, new) for name in book.namelist()})


def stata():
    stream = io.BytesIO()
    CLEAN.to_stata(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "is empty"),
        ("t.xlsx", BOOK[:-200], "damaged or cut short"),
        ("t.xlsx", edited_book(b"</sheetData>", b"<"), "damaged or cut short"),
        ("t.xlsx", xlsx([]), "no rows"),
        ("t.xls", OLE, "damaged or cut short"),
        ("t.parquet", PARQUET[:-20], "damaged or cut short"),
        ("t.dta", stata()[:-40], "damaged or cut short"),
        ("t.sav", b"$FL2" + bytes(50), "damaged or cut short"),
        ("t.xlsx", OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("t.xlsx", TIDY.encode(), "looks like plain text"),
        ("t.csv", BOOK, "looks like an Excel workbook"),
        ("t.csv", PARQUET, "looks like a Parquet file"),
        ("t.xls", b"<html><table><tr><td>1", "web page"),
        ("t.csv.gz", gzip.compress(TIDY.encode()), "Unpack"),
        ("t.zip", zipped(table=TIDY), "Unpack"),
        ("t.csv", b"%PDF-1.7", "not a table"),
        ("t.csv", bytes(range(256)) * 9, "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, content, message):
    assert message in refusal(content, name)


CAPPED = """
import json, pathlib, resource, sys
from pcarank import DataError, read

resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
keys = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read(path)
    except DataError as error:
        keys[path.name] = error.code
print(json.dumps(keys))
"""
REPEATED_CELL = (
    '<table:table><table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell table:number-columns-repeated="16000" office:value-type="float"/>'
)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    # The directory of a zip file says how large each member is when unpacked.
    swollen = bytearray(BOOK)
    size = swollen.index(b"PK\x01\x02") + 24
    swollen[size : size + 4] = (3 << 30).to_bytes(4, "little")
    files = {
        "far.xlsx": (edited_book(b'r="D5"', b'r="XFD1048576"'), "too_many_cells"),
        "repeated.ods": (zipped(**{"content.xml": REPEATED_CELL}), "too_many_cells"),
        "swollen.xlsx": (swollen, "too_large_unpacked"),
        "wide.csv": ((b"1," * 200_000 + b"\n") * 3, "too_many_columns"),
        "cell.csv": (TIDY.replace("B", "B" * 200_000).encode(), "cell_too_long"),
        "line.csv": (b"1," * 10_000_000, "line_too_long"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, check=True)
    assert json.loads(run.stdout) == {name: key for name, (_, key) in files.items()}
