"""What Word needs, and is stricter about than other readers."""

import re
import shutil
import subprocess
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree
from reports import opened, text_of
from tables import correlated, panel

import pcarank

# From ECMA-376, the elements in use in the order of each type's sequence.
ORDERS = {
    "pPr": "pStyle keepNext keepLines widowControl numPr shd spacing ind"
    " contextualSpacing jc outlineLvl",
    "rPr": "nor rFonts b i noProof sz vertAlign lang",
    "tblPr": "tblStyle tblW jc tblBorders tblLayout tblCellMar",
    "tcPr": "tcW gridSpan vMerge tcBorders vAlign",
    "tbl": "tblPr tblGrid tr",
    "tr": "trPr tc",
    "tc": "tcPr p",
    "style": "name basedOn qFormat pPr rPr tblPr",
    "lvl": "start numFmt pStyle lvlText lvlJc pPr",
    "sectPr": "footerReference pgSz pgMar",
    "nary": "naryPr sub sup e",
    "naryPr": "chr limLoc supHide",
    "rad": "radPr deg e",
}


@pytest.fixture(scope="module")
def study():
    return pcarank.evaluate(panel(years=20), directions={"x0": 10}, grades=3)


def test_elements_are_in_the_order_of_the_schema(study, blank_figures):
    package, seen = ZipFile(BytesIO(study.to_bytes("docx", "zh", study.robustness(10)))), set()
    for name in package.namelist():
        if name.endswith((".xml", ".rels")) and "theme" not in name:
            for element in etree.fromstring(package.read(name)).iter():
                if (tag := etree.QName(element).localname) in ORDERS:
                    places = [ORDERS[tag].split().index(etree.QName(e).localname) for e in element]
                    assert places == sorted(places), tag
                    seen.add(tag)
    assert seen == set(ORDERS)


def test_wide_tables_continue_within_the_margins(blank_figures):
    frame = correlated(40, 24).add_prefix("a rather long name for the indicator ")
    result = pcarank.evaluate(frame)
    document = opened(result, "docx")
    section = document.sections[0]
    room = section.page_width - section.left_margin - section.right_margin
    tables = [table for table in document.tables if table.style.name == "Three-Line Table"]
    assert all(sum(column.width for column in table.columns) <= room for table in tables)
    assert len(document.element.xpath("//w:tbl/w:tr[1]/w:trPr/w:tblHeader")) == len(tables)
    parts = [table for table in tables if table.cell(0, 1).text.startswith("(")]
    last_row = [cell.text for table in parts for cell in table.rows[-1].cells[1:]]
    assert len(parts) > 1
    assert last_row == [f"{r:z.3f}".replace("-", "−") for r in result.correlation.iloc[-1]]
    assert "Table 3 (continued)" in [paragraph.text for paragraph in document.paragraphs]


def test_chinese_document_has_fonts_equations_figures_and_live_references(rivers):
    document = opened(rivers, "docx", "zh")
    body = document.element
    assert set(document.styles.element.xpath("//w:rFonts/@w:eastAsia")) == {"宋体", "黑体"}
    assert len(body.xpath("//m:oMathPara")) == 15
    assert body.xpath("//m:nary/m:e/m:d/m:e/m:sSub")
    captions = [p.text for p in document.paragraphs if p.style.name == "Caption"]
    assert {"表 4  KMO和巴特利特检验", "图 2  碎石图"} <= set(captions)
    assert len(document.inline_shapes) == sum(text.startswith("图") for text in captions) == 8
    assert "碎石图" in body.xpath("//wp:docPr/@descr")
    assert document.sections[0].footer.part.element.xpath("//w:fldSimple/@w:instr") == [" PAGE "]
    referred = set(re.findall(r"REF (\w+)", "".join(body.xpath("//w:instrText/text()"))))
    assert referred == set(body.xpath("//w:bookmarkStart/@w:name"))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_page_is_half_empty_and_each_figure_has_its_caption(lang, tmp_path):
    if not all(map(shutil.which, ("soffice", "pdftohtml"))):
        pytest.skip("LibreOffice and Poppler are not both on the PATH")
    frame = correlated(55, 28).assign(zone=list("abcde") * 11)
    pcarank.evaluate(frame, components=3, group="zone", clusters=4, grades=3).save(
        tmp_path / "r.docx", lang
    )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for command in (
        ["soffice", profile, "--headless", "--convert-to", "pdf", "r.docx"],
        ["pdftohtml", "-xml", "-zoom", "1", "r.pdf", "r.xml"],
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    pages = etree.parse(tmp_path / "r.xml", etree.XMLParser(recover=True)).findall("page")
    top, bottom, figures = 71, 771, 0

    def end(item):
        return float(item.get("top")) + float(item.get("height"))

    for page in pages[:-1]:
        body = [item for item in page.xpath("text|image") if float(item.get("top")) < bottom]
        assert max(map(end, body)) > (top + bottom) / 2, page.get("number")
        for image in page.findall("image"):
            below = [t for t in page.findall("text") if 0 < end(t) - end(image) < 35]
            assert re.search(r"(Figure|图) *\d+", "".join("".join(t.itertext()) for t in below))
            figures += 1
    assert figures + len(pages[-1].findall("image")) == 10


def test_characters_with_no_font_are_noted_once_and_left_to_a_browser(recwarn):
    frame = correlated(8, 3).rename(index={"r1": "a\U0003fff0"})
    result = pcarank.evaluate(frame)
    assert text_of(opened(result, "docx")).count("no installed font has") == 1
    images = [b64decode(src.split(",")[1]) for src in opened(result, "html").xpath("//img/@src")]
    assert any("a\U0003fff0 (#".encode() in image and b"<text" in image for image in images)
    assert [str(warning.message) for warning in recwarn] == []
