"""Random tables, saved in random untidy ways, always read as their clean selves."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from reading.samples import loaded, rows_of, xlsx

PLACES = "北京 天津 河北 山西 内蒙古 辽宁 吉林 黑龙江 上海 江苏 浙江 安徽 福建 江西"
COUNTRIES = "Chad|NA|Korea, Rep.|New Zealand|Total SA|Peru|Côte d'Ivoire|Mali|Fiji|NO|Laos|Togo"
CHINESE = {
    "labels": PLACES.split(),
    "names": ["地区", "人口", "人均收入", "绿化率", "教育支出", "病床数", "用电量"],
    "titles": ["各地区主要指标", "单位：万元", "表 2-1 基本情况（2024年）"],
    "notes": ["注：本表为初步核算数。", "数据来源：国家统计局，2024"],
    "total": "合  计",
    "encodings": ["utf-8", "utf-8-sig", "gbk", "utf-16"],
}
ENGLISH = {
    "labels": COUNTRIES.split("|"),
    "names": ["country", "people", "income", "forest", "schools", "beds", "power"],
    "titles": ["Table 3. Main indicators, 2024", "Unit: thousands", "World statistics"],
    "notes": ["Source: UN; World Bank, 2024", "* provisional"],
    "total": "Total",
    "encodings": ["utf-8", "utf-8-sig", "utf-16"],
}
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
STYLES = [
    lambda x: f"{x:.2f}",
    lambda x: f"{x:,.2f}",
    lambda x: f"{x:,.2f}".replace(",", "\u00a0"),
    lambda x: f" {x:.2f} ",
    lambda x: f"{x:.2f}%",
    lambda x: f"${x:,.2f}",
    lambda x: f"{x:.2f}".replace("-", "−"),
    lambda x: f"{x:.2f}".translate(FULL_WIDTH),
    lambda x: f"({-x:,.2f})" if x < 0 else f"{x:,.2f}",
]


def clean_table(chance, language):
    rows, columns = chance.randint(4, 12), chance.randint(2, 6)
    numbers = np.random.default_rng(chance.randrange(2**32))
    values = (
        numbers.normal(1, 1, (rows, columns)) * 10.0 ** numbers.integers(0, 6, columns)
    ).round(2)
    for _ in range(chance.randint(0, 2)):
        values[chance.randrange(rows), chance.randrange(columns)] = np.nan
    frame = pd.DataFrame(values, columns=language["names"][1 : columns + 1])
    frame.insert(0, language["names"][0], chance.sample(language["labels"], rows))
    return frame


def untidy_rows(frame, chance, language, typed, transpose):
    marks = chance.choice([{}, str.maketrans(",.", ".,")])
    gap = chance.choice(["", "NA", "..", "—", "n/a"])
    header, *body = rows_of(frame)
    if chance.random() < 0.3:
        body.append([language["total"], *frame.iloc[:, 1:].sum()])
    for column in range(1, len(header)):
        style = None if typed and chance.random() < 0.6 else chance.choice(STYLES)
        for row in body:
            if np.isnan(row[column]):
                row[column] = gap
            elif style:
                row[column] = style(row[column]).translate(marks)
    if language is CHINESE and chance.random() < 0.3:
        body = [["  ".join(row[0]), *row[1:]] for row in body]
    rows = [header, *body]
    if transpose:
        rows = list(map(list, zip(*rows, strict=True)))
    elif chance.random() < 0.3:
        rows.insert(1, ["", *chance.choices(["(kg)", "%", "万元"], k=len(header) - 1)])
    elif chance.random() < 0.3:
        rows.insert(0, ["", "Group", *[""] * (len(header) - 2)])
    if chance.random() < 0.3:
        rows.insert(chance.randrange(3, len(rows) + 1), [])
    above = [[title] for title in chance.sample(language["titles"], chance.randint(0, 3))]
    below = [[note] for note in chance.sample(language["notes"], chance.randint(0, 2))]
    if chance.random() < 0.3:
        below += [[], ["code", "low", "high"], ["x", "1", "2"], ["y", "3", "4"]]
    rows = above + [[]] * chance.randint(0, 1) + rows + [[]] * chance.randint(0, 1) + below
    left = [""] * (chance.random() < 0.2)
    width = max(map(len, rows)) if typed or chance.random() < 0.5 else 0
    return [left + row + [""] * (width - len(row)) for row in rows]


def save_text(rows, path, chance, language):
    stream = io.StringIO()
    csv.writer(
        stream,
        delimiter=chance.choice(",;\t"),
        lineterminator=chance.choice(["\n", "\r\n"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    encoding = chance.choice(language["encodings"])
    text = stream.getvalue()
    if encoding == "gbk":
        text = text.replace("\u00a0", " ").replace("−", "－")
    path.write_bytes(text.encode(encoding))


def save_workbook(rows, path):
    if path.suffix == ".xlsx":
        path.write_bytes(xlsx(rows))
    elif path.suffix == ".ods":
        pd.DataFrame(rows).to_excel(path, header=False, index=False)
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("data")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(path)


def assert_reads_as(path, frame, **options):
    found = loaded(path, **options).to_frame()
    pd.testing.assert_frame_equal(found, frame, check_dtype=False, rtol=1e-14)


@pytest.mark.parametrize("seed", range(200))
def test_untidy_text_and_workbooks(tmp_path, seed):
    chance = random.Random(seed)
    language = chance.choice([CHINESE, ENGLISH])
    frame = clean_table(chance, language)
    suffix = chance.choice(["csv"] * 4 + ["xlsx", "xls", "ods"])
    transpose = chance.random() < 0.15
    rows = untidy_rows(frame, chance, language, suffix != "csv", transpose)
    path = tmp_path / f"table.{suffix}"
    if suffix == "csv":
        save_text(rows, path, chance, language)
    else:
        save_workbook(rows, path)
    assert_reads_as(path, frame, transpose=transpose)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        ("parquet", pd.DataFrame.to_parquet),
        ("sav", pyreadstat.write_sav),
        ("dta", pyreadstat.write_dta),
        ("txt", lambda frame, path: frame.to_csv(path, sep=" ", index=False, na_rep="NA")),
    ],
)
def test_other_formats(tmp_path, suffix, write, seed):
    frame = clean_table(random.Random(seed), ENGLISH)
    write(frame, tmp_path / f"table.{suffix}")
    assert_reads_as(tmp_path / f"table.{suffix}", frame)
