"""Files as real programs write them, against what other readers make of them."""

import io
import struct
import zipfile

import pandas as pd
import pyreadstat
import pytest
from reading.samples import CLEAN, TIDY, assert_clean, decided, loaded, opened, read, rows_of, xlsx
from tables import ROOT, assert_same_fit, panel

import pcarank
from pcarank import DataError, evaluate
from pcarank.formats import text
from pcarank.load import Upload, open_data
from pcarank.spec import Spec

CHINESE = pd.DataFrame(
    {
        "地区": ["北京", "天津", "河北", "山西", "全国"],
        "人口": [2189.0, 1387, 7461, 3492, 14529],
        "产值": [36.1, 14.1, 36.2, 17.7, 104.1],
    }
)


def assert_read_as_by_pandas(content):
    expected = pd.read_csv(io.StringIO(content)).replace(r"\n$", "", regex=True)
    pd.testing.assert_frame_equal(read(content), expected)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
def test_text_named_xls_with_codes_as_formulas(encoding):
    content = (
        '代码\t名称\t最新价\t市盈率\t\r\n="000001"\t平安银行\t10.5\t4.2\t\r\n'
        '="000002"\t万科\t7.1\t9.9\t\r\n="600519"\t贵州茅台\t1500.5\t22.4\t\r\n'
    )
    frame = read(content.encode(encoding), "Table.xls")
    assert frame["代码"].tolist() == ["000001", "000002", "600519"]
    assert frame["最新价"].tolist() == [10.5, 7.1, 1500.5]


@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize("column", [0, 2, 4])
@pytest.mark.parametrize("cell", ["2019, 2020, 2021\nby phone", "2019,2020,2021\nby phone"])
def test_a_quoted_list_of_years_over_two_lines(cell, column, row):
    frame, remarks = CLEAN.copy(), ["in person", "by post", "online", "by proxy"]
    remarks[row] = cell
    frame.insert(column, "asked", remarks)
    assert_read_as_by_pandas(frame.to_csv(index=False))


@pytest.mark.parametrize("inch_row", [0, 333, 1999])
@pytest.mark.parametrize("cell", ['"first\nsecond, {}"', '"say ""{}""\nand go\n"'])
def test_an_inch_mark_among_multi_line_cells_in_many_partitions(inch_row, cell, monkeypatch):
    monkeypatch.setattr(text, "PARTITION_BYTES", 4000)
    remarks = [cell.format(f"n{n}") for n in range(2000)]
    remarks[inch_row] = 'a 27" screen'
    lines = [f"r{n},{remark},{n % 7}.5,{n % 11}\n" for n, remark in enumerate(remarks)]
    assert_read_as_by_pandas("name,remark,a,b\n" + "".join(lines))


@pytest.mark.parametrize(
    ("old", "new"), [("/", "\\"), ("workbook.xml", "Workbook.xml"), ("workbook.", "workbook2.")]
)
def test_workbooks_with_oddly_named_members(old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(xlsx(rows_of(CLEAN)))) as usual:  # noqa: SIM117
        with zipfile.ZipFile(stream, "w") as odd:
            for name in usual.namelist():
                content = usual.read(name)
                if old != "/":
                    content = content.replace(f"xl/{old}".encode(), f"xl/{new}".encode())
                odd.writestr(name.replace(old, new), content)
    assert_clean(opened(stream.getvalue(), "table.xlsx"))


@pytest.mark.parametrize("pattern", ["", "/**/*.parquet", "/**"])
@pytest.mark.parametrize("keys", [["year"], ["unit", "year"]])
def test_parquet_in_folders_named_for_columns(keys, pattern, tmp_path):
    frame = panel().replace({"unit": {"u0": "a/b=c 北京"}})
    frame.to_parquet(tmp_path / "parts", partition_cols=keys)
    result = evaluate(f"{tmp_path}/parts{pattern}")
    assert result.ranking.index.names == ["unit", "year"]
    assert_same_fit(result, evaluate(frame))


def test_folders_above_what_was_named_add_no_columns(tmp_path, monkeypatch):
    (folder := tmp_path / "seed=7").mkdir()
    CLEAN.to_parquet(folder / "part.parquet")
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    for data in (folder, folder / "*.parquet", "~/seed=7/part.parquet"):
        assert_clean(loaded(data))


@pytest.mark.parametrize("version", [5, 8])
def test_sas_transport(version, tmp_path):
    pyreadstat.write_xport(CLEAN, tmp_path / "table.xpt", file_format_version=version)
    pd.testing.assert_frame_equal(pcarank.read(tmp_path / "table.xpt"), CLEAN, check_dtype=False)


@pytest.mark.parametrize("chinese_names", [False, True])
def test_gbk_from_old_spss_that_declares_code_page_1252(chinese_names, tmp_path):
    names = list(CHINESE) if chinese_names else ["name", "pop", "gdp"]
    words = [*CHINESE["地区"], *(names if chinese_names else ())]
    stand_ins = {word: f"QZ{letter}X" for word, letter in zip(words, "ABCDEFGH", strict=False)}
    frame = CHINESE.set_axis(names, axis=1).replace(stand_ins).rename(columns=stand_ins)
    pyreadstat.write_sav(frame, tmp_path / "table.sav")
    content = (tmp_path / "table.sav").read_bytes()
    assert struct.pack("<i", 65001) in content
    content = content.replace(struct.pack("<i", 65001), struct.pack("<i", 1252))
    # Nor had it the record that names the encoding.
    content = content.replace(struct.pack("<4i", 7, 20, 1, 5) + b"UTF-8", b"")
    for word, stand_in in stand_ins.items():
        content = content.replace(stand_in.encode(), word.encode("gbk"))
    frame = read(content, "table.sav")
    assert frame.columns.tolist() == names
    assert frame[names[0]].tolist() == ["北京", "天津", "河北", "山西"]


@pytest.mark.parametrize("width", [1, 8, 20, 255, 300, 600])
def test_the_weight_variable_of_spss(width, tmp_path):
    frame = CLEAN.assign(name=CLEAN["name"].str.ljust(width, "x"))
    about = {"column_labels": {"gdp": "Output"}, "missing_ranges": {"gdp": [{"lo": 8, "hi": 9}]}}
    pyreadstat.write_sav(frame, tmp_path / "table.sav", **about)
    content = bytearray((tmp_path / "table.sav").read_bytes())

    def weights():
        variables = open_data(Upload("table.sav", bytes(content)), Spec()).variables
        return [name for name, variable in variables.items() if variable.is_weight]

    assert weights() == []
    # After the header, each record takes 32 bytes, and the label and missing values take 28.
    struct.pack_into("<i", content, 76, (content.index(b"POP     ") - 176 - 28) // 32 + 1)
    assert weights() == ["pop"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["Москва", "Тверь"], "utf-8"), (["Уфа"], "utf-8"), (["Nîmes"], "utf-8-sig")],
)
def test_a_few_foreign_names_in_utf8(names, encoding):
    frame = CLEAN.replace(dict(zip("AB", names, strict=False)))
    assert read(frame.to_csv(index=False).encode(encoding)).equals(frame)


@pytest.mark.parametrize("encoding", ["cp1250", "cp932", "cp949"])
def test_other_code_pages_are_read_or_offered(encoding):
    path, options = ROOT / f"tests/data/{encoding}.csv", [{}]
    try:
        pcarank.read(path)
    except DataError as error:
        options = [remedy.options for remedy in error.remedies]
    right = read(path.read_bytes().decode(encoding))
    assert any(pcarank.read(path, **option).equals(right) for option in options)


@pytest.mark.parametrize("title", ["Table 1, regions", "Regions, towns, and villages, 2024"])
def test_a_title_with_a_comma_above_semicolons_and_decimal_commas(title):
    dataset = opened(f"{title}\n" + TIDY.replace(",", ";").replace(".", ","))
    assert decided(dataset, "delimiter") == ";"
    assert_clean(dataset)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_wrong_encoding_that_was_given_has_a_remedy(encoding):
    content = CHINESE[:4].to_csv(index=False)
    with pytest.raises(DataError, match="Line 1 is not valid") as caught:
        read(content.encode(encoding), encoding="utf-8")
    assert read(content.encode(encoding), **caught.value.remedies[0].options).equals(read(content))


@pytest.mark.parametrize(
    ("name", "encoding"), [("黑龙江省哈尔滨市", "gbk"), ("São Tomé", "cp1252")]
)
def test_a_name_that_the_sample_missed_has_a_remedy(name, encoding, monkeypatch):
    monkeypatch.setattr(text, "PARTITION_BYTES", 200_000)
    lines = [f"r{n},{n % 97}.5,{n % 89},{n % 83}\n" for n in range(100_000)]
    lines[10_000] = f"{name},1,2,3\n"
    content = (TIDY + "".join(lines)).encode(encoding)
    with pytest.raises(DataError, match="Line 10006 is not valid utf-8") as caught:
        read(content)
    assert read(content, **caught.value.remedies[0].options)["name"][10_004] == name


def test_a_file_in_two_encodings_is_offered_neither():
    content = CHINESE.to_csv(index=False).encode("utf-8-sig") + b"S\xe3o Tom\xe9,1,2\n"
    with pytest.raises(DataError) as caught:
        read(content, encoding="utf-8")
    assert (caught.value.code, caught.value.remedies) == ("wrong_encoding", [])
