"""Mutated tables give a result or a `DataError`, and nothing else.

PCARANK_FUZZ_SEEDS=0:20000 runs more seeds than the usual few hundred.
"""

import datetime
import os
import random

import pytest
from reading.samples import xlsx

import pcarank
from pcarank import DataError
from pcarank.load import Upload

SEEDS = range(*map(int, os.environ.get("PCARANK_FUZZ_SEEDS", "0:300").split(":")))
# fmt: off
CELLS = [
    "", "", " ", "NA", "..", "-", "0", "-0", "1", "99", "2020", "2021", "1e308", "1e-320", "inf",
    "9" * 25, "9" * 400, "1,250", "1.250,5", "1 250", "12%", "3‰", "(4)", "$5", "<0.5", "12kg",
    "50.9 p", "１２", "²", "٣", "yes", "否", "Total", "合计", "Average", "全国",
    "Source: NBS", "注：",
    "name", "year", "rank", "id", "V1", "score", "2019Q1", "2019/20", "FY99", "1/2/20", "第十期",
    "2020-02-30", "2020-01-01", "Jan", "#N/A", '"', '""', '="01"', "a\nb", "a;b", "\ufeff", "é",
]
# fmt: on
TYPED = [None, True, 0, 2020, 0.5, 1e300, datetime.date(2020, 1, 1), datetime.time(9)]
BYTES = [b"", b'"', b"\0", b"\r", b"\n", b",", b";", b"\t", b" ", b"\x1a", b"\xff", b"\x0c"]
OPTIONS = [
    *({"header_row": row} for row in (0, 1, 2, 9, (1, 2))),
    *({"delimiter": mark} for mark in (",", ";", "space")),
    *({"transpose": True}, {"decimal": ","}, {"keep_totals": True}, {"encoding": "utf-8"}),
]
STUDIES = [{}, {}, {"missing": "mean"}, {"id": "name", "time": "year", "missing": "interpolate"}]


def mutated_rows(draw, cells):
    periods = draw.choice([[2020], [2019, 2020, 2021], ["2019Q4", "2020Q1"], ["1/2/20", "1/3/20"]])
    rows = [["name", "year", "gdp", "人口", "area"]] + [
        [name, period, round(draw.uniform(0, 9), 2), draw.randrange(999), draw.randrange(9)]
        for name in ["Ash", "Elm", "北京", "New York", "Oak"][: draw.randint(1, 5)]
        for period in periods
    ]
    for _ in range(draw.randint(1, 5)):
        at = draw.randrange(len(rows))
        row, cell, column = rows[at], draw.choice(cells), draw.randrange(5)
        match draw.randrange(11):
            case 0:
                rows.insert(at, [draw.choice(cells) for _ in range(draw.randrange(7))])
            case 1:
                rows.insert(draw.choice([0, len(rows)]), list(row))
            case 2:
                rows = rows[at:] if draw.random() < 0.5 else rows[: at + 1]
            case 3:
                del row[column:]
            case 4:
                rows = [[*other[:column], cell, *other[column:]] for other in rows]
            case 5:
                rows = [other[:column] + other[column + 1 :] for other in rows]
            case 6:
                rows = [list(column) for column in zip(*rows, strict=False)] or rows
            case 7:
                for other in rows[at :: draw.randint(1, 2)]:
                    other[column : column + 1] = [cell]
            case _:
                row[column : column + 1] = [cell]
    return rows


def mutated_text(draw):
    delimiter, end = draw.choice(",,;\t| "), draw.choice(["\n", "\n", "\r\n", "\r"])
    quote = draw.choice(["{}", "{}", '"{}"']).format
    text = "".join(delimiter.join(map(quote, row)) + end for row in mutated_rows(draw, CELLS))
    encoding = draw.choice(["utf-8", "utf-8", "utf-8-sig", "gb18030", "utf-16"])
    content = bytearray(text.encode(encoding))
    for _ in range(draw.choice([0, 0, 1, 3])):
        at = draw.randrange(len(content) + 1)
        content[at : at + draw.randrange(3)] = draw.choice(BYTES)
    return Upload("table.csv", bytes(content))


def mutated_sheet(draw):
    merges = draw.choice([(), (), ("A1:C1",), ("A2:A4",), ("A1:A2", "C1:E1"), ("B9:H30",)])
    return Upload("table.xlsx", xlsx(mutated_rows(draw, CELLS + 3 * TYPED), merges))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_result_or_a_data_error(seed):
    draw = random.Random(seed)
    upload = mutated_text(draw) if seed % 3 else mutated_sheet(draw)
    options = draw.choice(OPTIONS) if draw.random() < 0.3 else {}
    try:
        assert pcarank.read(upload, **options).columns.is_unique
    except DataError as error:
        assert error.text("zh") != error.text("en")
    try:
        result = pcarank.evaluate(upload, **options, **draw.choice(STUDIES))
        assert result.weights.notna().all()
        assert result.ranking["rank"].min() == 1
        assert all(note.text("zh") != note.text("en") for note in result.notes)
    except DataError as error:
        assert error.text("zh") != error.text("en")
