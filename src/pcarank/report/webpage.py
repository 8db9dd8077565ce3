"""A report as one HTML file that needs no network."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import BinaryIO, assert_never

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
    Math,
    Paragraph,
    Prose,
    Reference,
    Report,
    Table,
)
from pcarank.report.formula import mathml
from pcarank.report.templates import template
from pcarank.report.web_tables import table_markup

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_FORMULA_BEFORE_STOP = re.compile("<math>(?:(?!</math>).)*</math>[,.:，。：、(\xa0]")
_LANGUAGE_TAGS = {"en": "en", "zh": "zh-CN"}
_NEXT_TERM = re.compile(r" (?=[+−] (?:\d+\.\d|⋯))")


def write(report: Report, file: BinaryIO) -> None:
    sections = [block for block in report.blocks if isinstance(block, Heading) and block.level == 1]
    links = "".join(f'<a href="#section_{s.number}">{escape(s.text)}</a>' for s in sections)
    body = "\n".join(block_markup(block, report.lang) for block in report.blocks)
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
<script>{template("assets/rows.js")}{template("assets/paper.js")}{template("assets/page.js")}</script>
</body>
</html>
"""
    file.write(page.encode())


def block_markup(block: Block, lang: Lang) -> str:
    match block:
        case Heading(level, number, text):
            tag = f"h{level + 1}"
            return f'<{tag} id="section_{number}"><span>{number}</span> {escape(text)}</{tag}>'
        case Paragraph(prose):
            return f"<p>{_prose(prose)}</p>"
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{_prose(item)}</li>' for item in items)}</ul>"
        case Equation(number, lines):
            return _equation(number, lines)
        case Table(reference=reference, title=title, note=note):
            return table_markup(block, _caption(reference, title), _note(note), lang)
        case Figure(reference, title, note, draw):
            # The reader's fonts set what ours cannot, so there is nothing to warn of.
            svg = draw("svg", on_undrawn=lambda _: None)
            source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
            image = f'<div class="picture"><img alt="{escape(title)}" src="{source}"></div>'
            caption = f"<figcaption>{_caption(reference, title)}{_note(note)}</figcaption>"
            return f'<figure id="{reference.anchor}">{image}{caption}</figure>'
        case Bibliography(works):
            entries = (f'<li id="work_{k}">{escape(work)}</li>' for k, work in enumerate(works, 1))
            return f'<ol class="works">{"".join(entries)}</ol>'
        case Code(text):
            return f"<pre>{escape(text)}</pre>"
        case _:
            assert_never(block)


def _equation(number: int, lines: Sequence[str]) -> str:
    """Each formula, and each term of a long sum, is an element, so that narrow screens can wrap."""
    terms = _NEXT_TERM.split(" ".join(lines))
    parts = terms if terms[1:] else [part for line in lines for part in line.split(r"\quad")]
    maths = "".join(f'<math display="block">{mathml(part)}</math>' for part in parts)
    kind = "equation terms" if terms[1:] else "equation"
    return f'<div class="{kind}"><div>{maths}</div><span>({number})</span></div>'


def _prose(prose: Prose) -> str:
    markup = "".join(
        f"<math>{mathml(span.source)}</math>"
        if isinstance(span, Math)
        else f'<a href="#{span.anchor}">{span}</a>'
        if isinstance(span, Reference)
        else f'<sup><a href="#work_{span.number}">{span}</a></sup>'
        if isinstance(span, Citation)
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
