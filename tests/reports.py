"""Reports read back, as their readers' programs would read them."""

from io import BytesIO

import docx
import lxml.html
import openpyxl

from pcarank.report.document import Equation, Math, Table
from pcarank.report.draft import SIZE_LIMITS
from pcarank.report.sections import compose

FORMATS = ["html", "docx", "xlsx"]


def opened(result, file_format, lang="en", robustness=False):
    content = BytesIO(result.to_bytes(file_format, lang, robustness))
    readers = {"html": lxml.html.parse, "docx": docx.Document, "xlsx": openpyxl.load_workbook}
    document = readers[file_format](content)
    return document.getroot() if file_format == "html" else document


def rows_of(document, title):
    """The rows below the header of the table with this title."""
    if isinstance(document, openpyxl.Workbook):
        return [list(row) for row in document[title].iter_rows(min_row=2, values_only=True)]
    if isinstance(document, lxml.html.HtmlElement):
        tables = document.find_class("table")
        table = next(t for t in tables if t[0].text_content().split(" ", 2)[2] == title)
        return [[cell.text_content() for cell in row] for row in table.xpath(".//tbody/tr")]
    blocks = list(document.iter_inner_content())
    place = next(k for k, b in enumerate(blocks) if getattr(b, "text", "").endswith(f"  {title}"))
    rows = [row for row in blocks[place + 1].rows if not row._tr.xpath("w:trPr/w:tblHeader")]
    return [[cell.text for cell in row.cells] for row in rows]


def numbers(rows, columns):
    return [[float(str(cell).replace("−", "-")) for cell in row[columns]] for row in rows]


def text_of(document):
    if isinstance(document, openpyxl.Workbook):
        return "\n".join(str(v) for sheet in document for row in sheet.values for v in row)
    if isinstance(document, lxml.html.HtmlElement):
        return document.find(".//main").text_content()
    paragraphs = document.element.xpath("//w:p")
    return "\n".join(paragraph.text for paragraph in paragraphs)


class Composed:
    """A report before it is rendered."""

    def __init__(self, result, lang="en", robustness=None, file_format="docx"):
        self.blocks = compose(result, robustness, lang, SIZE_LIMITS[file_format]).blocks
        self.tables = {block.title: block for block in self.blocks if isinstance(block, Table)}
        equations = [block for block in self.blocks if isinstance(block, Equation)]
        self.formulas = "\n".join(line for block in equations for line in block.lines)
        passages = [
            getattr(b, "items", [getattr(b, "prose", getattr(b, "note", ()))]) for b in self.blocks
        ]
        self.text = "\n".join(
            "".join(span.source if isinstance(span, Math) else str(span) for span in prose)
            for passage in passages
            for prose in passage
        ).replace("\xa0", " ")

    def values(self, title, heading):
        return next(c.values for c in self.tables[title].columns if c.heading == heading)
