import pytest
from reading.samples import TIDY, assert_clean, codes, decided, opened, read, refusal

CHINESE = "地区,人口,绿化率\n北京,2189,44.4\n天津,1387,37.6\n河北,7461,42.3\n"


@pytest.mark.parametrize(
    "text",
    [
        TIDY.replace(",", ";").replace(".", ","),
        TIDY.replace(",", "\t").replace(".", ","),
        TIDY.replace(",", "|"),
        TIDY.replace(",", "，"),
        TIDY.replace(",", ", "),
        TIDY.replace(",", "   ").replace("\n", " \n  "),
        TIDY.replace(",", " ").replace(".", ","),
        "Table 1 Regions in 2024\n" + TIDY.replace(",", " ") + "Source: NBS 2024\n",
        "# " + TIDY.replace(",", " "),
        TIDY.replace("\n", "\r\n"),
        TIDY.replace("\n", "\r"),
        TIDY.replace("\n", "\r\r\n"),
        TIDY.replace("\n", ",\n").replace(",\n", "\n", 1),
        TIDY.rstrip(),
        TIDY + "\x1a",
        '"' + TIDY.rstrip().replace(",", '", "').replace("\n", '"\n"') + '"',
    ],
)
def test_dialects(text):
    assert_clean(opened(text))


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings(encoding):
    assert read(CHINESE.encode(encoding)).equals(read(CHINESE))


@pytest.mark.parametrize("word", ["地区", "Größe", "População", "km²", "①", "°C", "≥5", "x±sd"])
def test_one_word_or_symbol_in_utf8(word):
    assert read(TIDY.replace("name", word)).columns[0] == word


@pytest.mark.parametrize("word", ["Größe", "População"])
def test_neighbouring_accents_are_not_chinese(word):
    assert read(TIDY.replace("gdp", word).encode("cp1252")).columns[1] == word


def test_a_file_that_is_ascii_until_far_down():
    text = TIDY + "".join(f"r{n},{n}.5,3,4\n" for n in range(6000)) + "Curaçao – São Tomé,1,2,3\n"
    assert read(text.encode("cp1252"))["name"].iloc[-1] == "Curaçao – São Tomé"


@pytest.mark.parametrize("filler", [",", ",..", ",-", ",#N/A", ',""'])
@pytest.mark.parametrize("end", ["", "\n"])
def test_much_punctuation_does_not_mislead_the_encoding(filler, end):
    text = "".join(line + filler * 12 + "\n" for line in TIDY.splitlines()) + end
    assert decided(opened(text), "encoding") in ("utf-8", "ascii")


def test_options_override_detection():
    text = TIDY.replace(",", "::").replace("A", "Москва").encode("cp1251")
    assert read(text, encoding="cp1251", delimiter="::")["name"][0] == "Москва"
    assert "Line 1 is not valid utf-8" in refusal(CHINESE.encode("gbk"), encoding="utf8")
    assert "not a known encoding" in refusal(TIDY, encoding="klingon")


def test_row_names_as_r_writes_them():
    frame = read('"a" "b"\n"New York" 1 2\n"Rome" 3 5\nSan Juan 4 1\n')
    assert frame.to_dict("list") == {
        "V1": ["New York", "Rome", "San Juan"],
        "a": [1, 3, 4],
        "b": [2, 5, 1],
    }


def test_lines_are_counted_through_quoted_line_breaks():
    assert "line 6," in refusal(TIDY.replace("A,", '"A\nand\nmore",').replace("0.5", "x"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TIDY.replace("30", "1,030"), "Line 3 has 5 cells where the table has 4"),
        (TIDY.replace(".", ","), "Line 2 has 5 cells"),
        (TIDY.replace("30,", "").replace(",", " "), "Line 3 has 3 cells"),
        (TIDY.replace("B", '"B'), "line 3 is not closed"),
        (TIDY.replace("B", '"B').replace("D", '"D'), "line 3 is not closed"),
        (TIDY[:-4], "cut short"),
        ("name,gdp,pop\n", "no rows"),
        (" \n\n", "no rows"),
    ],
)
def test_broken_lines_are_refused(text, message):
    assert message in refusal(text)


def test_gaps_left_off_the_end_of_a_line_are_noted():
    text = TIDY.replace("30,4", "30")
    assert read(text)["area"].isna().tolist() == [False, True, False, False]
    assert codes(opened(text)) == ["short_lines"]


@pytest.mark.parametrize("quote", ['"', ""])
def test_long_lines_of_uneven_length_with_spaces_in_their_names(quote):
    years = range(1960, 2024)
    rows = [["Country Name", "Indicator Name", *years]]
    for n, name in enumerate(["Aruba", "Costa Rica", "Chad", "Sri Lanka", "El Salvador", "Mali"]):
        rows.append(
            [name, "GDP / head (US$)", *(7**n + y / 7 if y > 1970 + n else "" for y in years)]
        )
    text = "".join(",".join(f"{quote}{cell}{quote}" for cell in row) + "\n" for row in rows)
    assert read(text)["2023"].tolist() == [7**n + 289 for n in range(6)]


def test_tabs_after_the_spaces_that_eurostat_leaves_for_flags():
    lines = [
        f"A,PC,{geo}\t{n}.5 \t{n}.25 p\t7 \n" for n, geo in enumerate(["AT", "BE", "CZ", "DK"])
    ]
    frame = read("freq,unit,geo\\TIME_PERIOD\t2020 \t2021 \t2022 \n" + "".join(lines))
    assert frame.loc[1, ["geo", "2020", "2021"]].tolist() == ["BE", 1.5, 1.25]


def test_no_encoding_is_offered_that_is_far_behind():
    text = "数据库：分省年度数据\n指标：地区生产总值\n" + CHINESE + "数据来源：国家统计局\n" * 20
    (note,) = (d.reason for d in opened(text.encode("gbk")).decisions() if d.subject == "encoding")
    assert "cp1251" not in [remedy.options["encoding"] for remedy in note.remedies]
