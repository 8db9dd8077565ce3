"""Paragraphs and runs. Word insists on the schema's order of elements, which these keep."""

import re
from html import escape

from pcarank.messages import Lang
from pcarank.report.document import Citation, Math, Prose, Reference
from pcarank.report.formula import omml

KEEP_WITH_NEXT = "<w:keepNext/>"
BOLD = "<w:rPr><w:b/></w:rPr>"
_ITALIC = "<w:rPr><w:i/></w:rPr>"
_RAISED = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
_EAST_ASIAN = '<w:rPr><w:rFonts w:hint="eastAsia"/></w:rPr>'
_SHARED_PUNCTUATION = re.compile("([“”…]+)")
_WITHIN_LATIN_LIST = re.compile("(?<=[!-~）]、)(?=[A-Za-z])")
"""Without a space here, LibreOffice takes the whole list for one word."""


def paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def run(text: str, properties: str = "") -> str:
    if not text:
        return ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(text, quote=False)}</w:t></w:r>'


def prose_runs(prose: Prose, lang: Lang) -> str:
    runs = []
    for span in prose:
        if isinstance(span, Math) and len(span.source) == 1:
            # As text, a lone symbol stays on the line of the "= 3" that follows it.
            runs.append(run(span.source, _ITALIC))
        elif isinstance(span, Math):
            runs.append(f"<m:oMath>{omml(span.source)}</m:oMath>")
        elif isinstance(span, Reference):
            runs.append(field(rf"REF {span.anchor} \h", str(span)))
        elif isinstance(span, Citation):
            runs.append(run(str(span), _RAISED))
        elif lang == "zh":
            # Word sets these marks in the Latin font, too narrow for Chinese, unless it is told.
            pieces = enumerate(_SHARED_PUNCTUATION.split(_WITHIN_LATIN_LIST.sub(" ", span)))
            runs += [run(piece, _EAST_ASIAN * (place % 2)) for place, piece in pieces]
        else:
            runs.append(run(span))
    return "".join(runs)


def caption(reference: Reference, title: str, lang: Lang, properties: str) -> str:
    """Numbered by a field, so that Word renumbers it and its references in a longer document."""
    bookmark = 2 * reference.number + (reference.kind == "figure")
    runs = (
        f'<w:bookmarkStart w:id="{bookmark}" w:name="{reference.anchor}"/>',
        run(f"{reference.word} "),
        field(rf"SEQ {reference.word} \* ARABIC", str(reference.number)),
        f'<w:bookmarkEnd w:id="{bookmark}"/>',
        prose_runs([f"  {title}"], lang),
    )
    return paragraph("Caption", "".join(runs), properties)


def field(instruction: str, shown: str) -> str:
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
    return mark("begin") + code + mark("separate") + run(shown) + mark("end")
