"""A report as a Word document.

python-docx keeps the package and its pictures. The body is built as XML text, since the library
has no equations or fields, and is slow cell by cell.
"""

from datetime import UTC, datetime
from io import BytesIO
from typing import Any, BinaryIO, assert_never

import docx
from docx.oxml import parse_xml
from docx.text.paragraph import Paragraph as WordParagraph

from pcarank.messages import Lang, say
from pcarank.report.document import (
    Bibliography,
    Block,
    Bullets,
    Citation,
    Code,
    Equation,
    Figure,
    Heading,
    Paragraph,
    Report,
    Table,
)
from pcarank.report.templates import template
from pcarank.report.word.tables import equation_xml, table_xml
from pcarank.report.word.text import KEEP_WITH_NEXT, caption, paragraph, prose_runs, run
from pcarank.support.parallel import in_order

_TALLEST_FIGURE = 290
"""In points. Text does not flow round a figure that moves to the next page, so this much, with
its caption, is the largest gap: under half of the page's 700."""
_MOST_CODE_LINES = 1000
_TEMPLATE_LEFTOVERS = ("thumbnail", "stylesWithEffects", "customXml")
_TYPOGRAPHY = {
    "en": {"size": 22, "line": 280, "indent": 0, "after": 120, "align": "left", "bold": 1},
    # As in a thesis: 小四, lines of 20 points, and a first line indented by two characters.
    "zh": {"size": 24, "line": 400, "indent": 480, "after": 0, "align": "both", "bold": 0},
}


def write(report: Report, file: BinaryIO) -> None:
    body = [paragraph("Title", run(report.title)), paragraph("Subtitle", run(report.subtitle))]
    for before, block, after in zip(
        [None, *report.blocks], report.blocks, [*report.blocks[1:], None], strict=False
    ):
        properties = KEEP_WITH_NEXT * isinstance(after, Equation | Code | Bullets)
        properties += '<w:spacing w:before="160"/>' * isinstance(before, Table | Figure | Bullets)
        body.append(_block(block, report.lang, properties))
    document = _blank_document(report)
    document.element.body[:] = _part("document", body="".join(body))[0][:]
    document.sections[0].footer.part.element[:] = _part("footer")[:]
    figures = [block for block in report.blocks if isinstance(block, Figure)]
    places = document.element.xpath('w:body/w:p[w:pPr/w:pStyle/@w:val="Figure"]')
    is_noted = False
    for figure, place, (image, undrawn) in zip(
        figures, places, in_order(_drawn, figures, "writing"), strict=True
    ):
        WordParagraph(place, document).add_run().add_picture(BytesIO(image))
        if undrawn and not is_noted:
            note, is_noted = paragraph("Note", run(say("report.undrawn", report.lang))), True
            place.getnext().addnext(_part("document", body=note)[0][0])
        place.xpath(".//wp:docPr")[0].set("descr", figure.title)
    document.save(file)


def _drawn(figure: Figure) -> tuple[bytes, set[str]]:
    """The picture, and the characters that no font had."""
    undrawn: set[str] = set()
    return figure.draw("png", tallest=_TALLEST_FIGURE, on_undrawn=undrawn.update), undrawn


def _blank_document(report: Report) -> Any:
    """The library's template, with our styles and none of its own traces."""
    document = docx.Document()
    document.styles.element[:] = _part("styles", **_TYPOGRAPHY[report.lang])[:]
    document.part.numbering_part.element[:] = _part("numbering")[:]
    document.settings.element[:] = _part("settings")[:]
    for relations in (document.part.rels, document.part.package.rels):
        for key in [k for k, r in relations.items() if r.reltype.endswith(_TEMPLATE_LEFTOVERS)]:
            del relations[key]
    properties = document.core_properties
    properties.title, properties.author, properties.comments = report.title, "", ""
    properties.created = properties.modified = datetime.now(UTC)
    return document


def _part(name: str, **fields: object) -> Any:
    return parse_xml(template(f"word/parts/{name}.xml").format_map(fields).encode())


def _block(block: Block, lang: Lang, prose_properties: str) -> str:
    match block:
        case Heading(level, _, text):
            return paragraph(f"Heading{level}", run(text))
        case Paragraph(prose):
            return paragraph("BodyText", prose_runs(prose, lang), prose_properties)
        case Bullets(items):
            return "".join(paragraph("ListBullet", prose_runs(item, lang)) for item in items)
        case Equation():
            return equation_xml(block)
        case Table():
            return table_xml(block, lang)
        case Figure():
            return _figure(block, lang)
        case Bibliography(works):
            tab = "<w:r><w:tab/></w:r>"
            return "".join(
                paragraph("Bibliography", run(str(Citation(number))) + tab + run(work))
                for number, work in enumerate(works, 1)
            )
        case Code(text):
            lines = text.split("\n")
            shown = "".join(paragraph("Code", run(line)) for line in lines[:_MOST_CODE_LINES])
            if len(lines) <= _MOST_CODE_LINES:
                return shown
            note = say("report.code_shortened", lang, count=_MOST_CODE_LINES)
            return shown + paragraph("Note", run(note))
        case _:
            assert_never(block)


def _figure(figure: Figure, lang: Lang) -> str:
    """An empty paragraph for the picture, and its caption."""
    below = caption(figure.reference, figure.title, lang, KEEP_WITH_NEXT * bool(figure.note))
    note = paragraph("Note", prose_runs(figure.note, lang)) if figure.note else ""
    return paragraph("Figure", "") + below + note
