"""From a table in memory to each output, beside a plain script for the same tables and figures.

The floors are the fit with XlsxWriter writing just the tables' numbers, and with orjson writing
their records.
"""

from functools import partial

import orjson
import xlsxwriter
from case import Case, size_of
from peers.analysis import analysed
from peers.reports import WRITERS, all_tables, json_tables
from tables import table

import pcarank


def cases(folder):
    # These cases are long enough to be run just once, so imports and fonts are loaded first.
    for write in (save, partial(_by_script, WRITERS[".docx"][1])):
        write(table(12, 6, 2, 0.5).rename(index=str), folder / "first.docx")
    for n in (31, 60_000):
        frame = table(n, 20, 4, 0.5).rename(index="region {}".format)
        for suffix, (name, write) in WRITERS.items():
            ours = partial(save, frame, folder / f"ours{suffix}")
            peer = partial(_by_script, write, frame, folder / f"theirs{suffix}")
            floor = _FLOORS[suffix](frame, folder / f"bare{suffix}") if suffix in _FLOORS else None
            work = f"{suffix[1:] or 'figure files'}, {size_of(frame)}"
            yield Case(work, name, ours, peer, 3 if suffix in (".docx", ".html") else 2, floor)


def save(frame, path):
    result = pcarank.evaluate(frame)
    return result.save(path) if path.suffix else result.save_figures(path)


def _by_script(write, frame, path):
    write(analysed(frame), path)


def _bare_workbook(frame, path):
    sheets = [part.to_numpy(float) for part in all_tables(analysed(frame)).values()]

    def write():
        _ = pcarank.evaluate(frame).ranking
        with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
            for rows in sheets:
                sheet = book.add_worksheet()
                for row, numbers in enumerate(rows.tolist()):
                    for column, number in enumerate(numbers):
                        sheet.write_number(row, column, number)

    return write


def _bare_json(frame, path):
    parts = json_tables(analysed(frame)).values()
    tables = [(list(map(str, part.columns)), part.to_numpy(float)) for part in parts]

    def write():
        _ = pcarank.evaluate(frame).ranking
        records = [
            [dict(zip(keys, row, strict=True)) for row in rows.tolist()] for keys, rows in tables
        ]
        path.write_bytes(orjson.dumps(records))

    return write


_FLOORS = {".xlsx": _bare_workbook, ".json": _bare_json}
