r"""Formulas are written once, in a few TeX commands, and come out as MathML, OMML or plain text.

The notation has `x_ij` or `x_{i+1}`, `x^2`, `( )`, `\frac{}{}`, `\sqrt{}`, `\abs{}`, `\bar{}`,
`\sum_{}^{}{}` with its body in braces, and upright words such as `\max`. Symbols are Unicode.
"""

import re
from collections import deque
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

_TOKEN = re.compile(r"\\[A-Za-z]+|(?<=_)[A-Za-z0-9]+|\d+(?:\.\d+)?|\S")
_ARGUMENTS = {r"\frac": 2, r"\sqrt": 1, r"\abs": 1, r"\bar": 1}


class _Node(NamedTuple):
    kind: str
    parts: tuple["_Node", ...] = ()
    text: str = ""


_MATHML = {
    "row": "<mrow>{}</mrow>",
    "letter": "<mi>{}</mi>",
    "word": '<mi mathvariant="normal">{}</mi>',
    "number": "<mn>{}</mn>",
    "sign": "<mo>{}</mo>",
    "space": '<mspace width="1.5em"></mspace>',
    "frac": "<mfrac>{}{}</mfrac>",
    "sqrt": "<msqrt>{}</msqrt>",
    "abs": '<mrow><mo stretchy="false" lspace="0.1em" rspace="0.05em">|</mo>{}'
    '<mo stretchy="false" lspace="0.05em" rspace="0.1em">|</mo></mrow>',
    "bar": '<mover accent="true">{}<mo stretchy="false">¯</mo></mover>',
    "brackets": '<mrow><mo stretchy="false">(</mo>{}<mo stretchy="false">)</mo></mrow>',
    "_": "<msub>{}{}</msub>",
    "^": "<msup>{}{}</msup>",
    "_^": "<msubsup>{}{}{}</msubsup>",
    "limit": '<mrow><msub>{}{}</msub><mspace width="0.2em"></mspace></mrow>',
    "sum_": "<mrow><munder><mo>∑</mo>{}</munder>{}</mrow>",
    "sum_^": "<mrow><munderover><mo>∑</mo>{}{}</munderover>{}</mrow>",
}
_RUN = '<m:r>%s<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>%s</m:r>'
_SUM = '<m:nary><m:naryPr><m:chr m:val="∑"/><m:limLoc m:val="undOvr"/>%s</m:naryPr>%s</m:nary>'
_OMML = {
    "row": "{}",
    **dict.fromkeys(("letter", "number", "sign"), _RUN % ("", "<m:t>{}</m:t>")),
    "word": _RUN % ("<m:rPr><m:nor/></m:rPr>", "<m:t>{}</m:t>"),
    "space": _RUN % ("<m:rPr><m:nor/></m:rPr>", '<m:t xml:space="preserve">      </m:t>'),
    "frac": "<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>",
    "sqrt": '<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{}</m:e></m:rad>',
    "abs": '<m:d><m:dPr><m:begChr m:val="|"/><m:endChr m:val="|"/></m:dPr><m:e>{}</m:e></m:d>',
    "bar": '<m:bar><m:barPr><m:pos m:val="top"/></m:barPr><m:e>{}</m:e></m:bar>',
    "brackets": "<m:d><m:e>{}</m:e></m:d>",
    "_": "<m:sSub><m:e>{}</m:e><m:sub>{}</m:sub></m:sSub>",
    "^": "<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup>",
    "_^": "<m:sSubSup><m:e>{}</m:e><m:sub>{}</m:sub><m:sup>{}</m:sup></m:sSubSup>",
    "limit": "<m:limLow><m:e>{}</m:e><m:lim>{}</m:lim></m:limLow>",
    "sum_": _SUM % ('<m:supHide m:val="1"/>', "<m:sub>{}</m:sub><m:sup/><m:e>{}</m:e>"),
    "sum_^": _SUM % ("", "<m:sub>{}</m:sub><m:sup>{}</m:sup><m:e>{}</m:e>"),
}
_PLAIN = {
    **dict.fromkeys(("row", "letter", "word", "number", "sign"), "{}"),
    "space": "    ",
    "frac": "{} / {}",
    "sqrt": "√({})",
    "abs": "|{}|",
    "bar": "{}\u0304",
    "brackets": "({})",
    "_": "{}[{}]",
    "^": "{}^{}",
    "_^": "{}[{}]^{}",
    "limit": "{}[{}]",
    "sum_": "Σ[{}] {}",
    "sum_^": "Σ[{}…{}] {}",
}


def mathml(source: str) -> str:
    return _rendered(_parse(source), _MATHML, is_markup=True)


def omml(source: str) -> str:
    return _rendered(_parse(source), _OMML, is_markup=True)


def plain(source: str) -> str:
    return _rendered(_parse(source), _PLAIN, is_markup=False)


def _rendered(node: _Node, templates: Mapping[str, str], is_markup: bool) -> str:
    parts = [_rendered(part, templates, is_markup) for part in node.parts]
    if not is_markup:
        parts = _spaced_out(node, parts)
    if node.kind == "row":
        parts = ["".join(parts)]
    return templates[node.kind].format(*parts, escape(node.text) if is_markup else node.text)


def _spaced_out(node: _Node, parts: list[str]) -> list[str]:
    """Plain text needs the spaces and brackets that a typeset formula does without."""
    if node.kind == "frac":
        return [f"({part})" if " " in part else part for part in parts]
    if node.kind == "^":
        return [parts[0], parts[1].replace(" ", "")]
    if node.kind == "row" and any(part.kind != "letter" for part in node.parts):
        factors = [f"({part})" if part.startswith("1 / ") else part for part in parts]
        return [re.sub(" +(?=,)", "", " ".join(factors))]
    if node.kind.startswith("sum"):
        return [*(part.replace(" ", "") for part in parts[:-1]), parts[-1]]
    return parts


def _parse(source: str) -> _Node:
    return _row(deque([*_TOKEN.findall(source), "}"]))


def _row(tokens: deque[str]) -> _Node:
    parts = []
    while tokens[0] not in ("}", ")"):
        parts.append(_with_scripts(tokens))
    tokens.popleft()
    return _Node("row", tuple(parts))


def _with_scripts(tokens: deque[str]) -> _Node:
    base, marks, scripts = _atom(tokens), "", []
    while tokens[0] in ("_", "^"):
        marks += tokens.popleft()
        scripts.append(_atom(tokens))
    if base.text == "sum":
        return _Node(f"sum{marks}", (*scripts, _atom(tokens)))
    if not marks:
        return base
    return _Node("limit" if base.text in ("max", "min") else marks, (base, *scripts))


def _atom(tokens: deque[str]) -> _Node:
    token = tokens.popleft()
    if token == "{":
        return _row(tokens)
    if token == "(":
        return _Node("brackets", (_row(tokens),))
    if token in _ARGUMENTS:
        return _Node(token[1:], tuple(_atom(tokens) for _ in range(_ARGUMENTS[token])))
    if token.startswith("\\"):
        return _Node("space" if token == r"\quad" else "word", text=token[1:])
    if token == "*":
        # LibreOffice would take a sign for a product that lacks its factors.
        return _Node("word", text=token)
    if token.isalpha():
        return _Node("row", tuple(_Node("letter", text=letter) for letter in token))
    return _Node("number" if token[0].isdigit() else "sign", text=token)
