"""Making small files, and reading them."""

import io
from collections.abc import Sequence

import openpyxl
import pandas as pd
import pytest

import pcarank
from pcarank import DataError
from pcarank.load import Upload, interpret, open_data
from pcarank.spec import Spec
from pcarank.spec.decisions import notes_of, value_of

BODY = "A,1.5,10,7\nB,2.5,30,4\nC,0.5,20,9\nD,4.25,50,1\n"
TIDY = "name,gdp,pop,area\n" + BODY
CLEAN = pd.read_csv(io.StringIO(TIDY))


def loaded(data, client=None, **options):
    spec = Spec.of(**options)
    return interpret(open_data(data, spec, client), spec)


def decided(dataset, subject):
    return value_of(dataset.decisions(), subject)


def opened(content, name="table.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return loaded(Upload(name, content), **options)


def read(content, name="table.csv", **options):
    return pcarank.read(
        Upload(name, content.encode() if isinstance(content, str) else content), **options
    )


def refusal(content, name="table.csv", **options):
    """The English message, once the Chinese one is known to be whole too."""
    with pytest.raises(DataError) as caught:
        read(content, name, **options)
    assert name in caught.value.text("zh")
    return str(caught.value)


def codes(dataset):
    notes = notes_of(dataset.of_reading)
    assert all(note.text("zh") != note.text("en") for note in notes)
    return [note.code for note in notes]


def assert_clean(dataset):
    pd.testing.assert_frame_equal(dataset.to_frame(), CLEAN)


def xlsx(rows: Sequence[Sequence[object]] = (), merges: Sequence[str] = (), **sheets) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, content in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(list(row))
        for merge in merges:
            sheet.merge_cells(merge)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def rows_of(frame):
    return [list(frame.columns), *map(list, frame.itertuples(index=False))]
