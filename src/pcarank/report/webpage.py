"""A report as one HTML file that needs no network."""

import re
from base64 import b64encode
from html import escape
from typing import BinaryIO, assert_never

from pcarank.export.cells import UNBROKEN_ROWS
from pcarank.export.markup import html_table
from pcarank.messages import Lang, say
from pcarank.report.document import (
    Block,
    Bullets,
    Code,
    Equation,
    Figure,
    Heading,
    Math,
    Paragraph,
    Prose,
    Reference,
    Report,
    Table,
)
from pcarank.report.formula import mathml
from pcarank.report.templates import template

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_FORMULA_BEFORE_STOP = re.compile("<math>(?:(?!</math>).)*</math>[,.:，。：、(\xa0]")
_LANGUAGE_TAGS = {"en": "en", "zh": "zh-CN"}
_SEARCHED_FROM, _SCROLLED_FROM, _WIDE_FROM = 5, 60, 15


def write(report: Report, file: BinaryIO) -> None:
    sections = [block for block in report.blocks if isinstance(block, Heading) and block.level == 1]
    links = "".join(f'<a href="#section_{s.number}">{escape(s.text)}</a>' for s in sections)
    body = "\n".join(_block(block, report.lang) for block in report.blocks)
    page = f"""<!DOCTYPE html>
<html lang="{_LANGUAGE_TAGS[report.lang]}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
<title>{escape(report.title)}</title>
<style>{template("assets/page.css")}</style>
</head>
<body>
<header><h1>{escape(report.title)}</h1><p>{escape(report.subtitle)}</p></header>
<nav aria-label="{say("report.contents", report.lang)}">{links}</nav>
<main>
{body}
</main>
<script>{template("assets/page.js")}</script>
</body>
</html>
"""
    file.write(page.encode())


def _block(block: Block, lang: Lang) -> str:
    match block:
        case Heading(level, number, text):
            tag = f"h{level + 1}"
            return f'<{tag} id="section_{number}"><span>{number}</span> {escape(text)}</{tag}>'
        case Paragraph(prose):
            return f"<p>{_prose(prose)}</p>"
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{_prose(item)}</li>' for item in items)}</ul>"
        case Equation(number, lines):
            # Each formula of a line is an element, so that they can wrap on a narrow screen.
            parts = (part for line in lines for part in line.split(r"\quad"))
            maths = "".join(f'<math display="block">{mathml(part)}</math>' for part in parts)
            return f'<div class="equation"><div>{maths}</div><span>({number})</span></div>'
        case Table():
            return _table(block, lang)
        case Figure(reference, title, note, draw):
            source = f"data:image/svg+xml;base64,{b64encode(draw('svg')).decode()}"
            image = f'<img alt="{escape(title)}" src="{source}">'
            caption = f"<figcaption>{_caption(reference, title)}{_note(note)}</figcaption>"
            return f'<figure id="{reference.anchor}">{image}{caption}</figure>'
        case Code(text):
            return f"<pre>{escape(text)}</pre>"
        case _:
            assert_never(block)


def _prose(prose: Prose) -> str:
    markup = "".join(
        f"<math>{mathml(span.source)}</math>"
        if isinstance(span, Math)
        else f'<a href="#{span.anchor}">{span}</a>'
        if isinstance(span, Reference)
        else escape(span)
        for span in prose
    )
    return _FORMULA_BEFORE_STOP.sub(r'<span class="unbroken">\g<0></span>', markup)


def _caption(reference: Reference, title: str) -> str:
    return (
        f'<p class="caption" id="{reference.anchor}_caption"><b>{reference}</b> {escape(title)}</p>'
    )


def _note(note: Prose) -> str:
    return f'<p class="note">{_prose(note)}</p>' if note else ""


def _table(table: Table, lang: Lang) -> str:
    anchor, search = table.reference.anchor, ""
    if table.sortable and table.n_rows >= _SEARCHED_FROM:
        prompt = say("report.search", lang)
        search = f'<input type="search" placeholder="{prompt}" aria-label="{prompt}" hidden>'
    classes = {
        "table": True,
        "sortable": table.sortable,
        "short": table.n_rows <= UNBROKEN_ROWS,
        "long": table.n_rows >= _SCROLLED_FROM,
        "wide": len(table.columns) >= _WIDE_FROM,
    }
    kinds = [kind for kind, applies in classes.items() if applies]
    no_match = f'<p class="note no-match" hidden>{say("report.no_match", lang)}</p>'
    return (
        f'<section class="{" ".join(kinds)}" id="{anchor}" style="--columns:{len(table.columns)}">'
        f'{_caption(table.reference, table.title)}{search}<div class="scroll" tabindex="0">'
        f"{html_table(table, f'{anchor}_caption')}</div>"
        f"{no_match if search else ''}{_note(table.note)}</section>"
    )
