"""Sentences of the catalogue as prose, with inline formulas, references and users' names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd

from pcarank.export.cells import label, number, shown_style
from pcarank.export.tables import Style
from pcarank.messages import Lang, Text, catalogue, say
from pcarank.messages.notes import Note
from pcarank.report.document import Citation, Math, Reference, Span

MOST_LISTED = 10
_LONGEST_NAME = 60
_LONGEST_NOTE = 2000
_NUMBERS = re.compile(r"\d[\d ]*")
_MARKUP = re.compile(r"(\$[^$]+\$|\[@\w+\])")
_NEEDS_SPACE = re.compile("[\u4e00-\u9fff][A-Za-z0-9−]|[A-Za-z0-9%*][\u4e00-\u9fff]")


def phrases(area: str) -> Callable[..., Text]:
    """Makes the `Text` of a key in one file. `key_one`, if it exists, serves a `count` of 1."""
    return partial(_phrase, area)


def _phrase(area: str, key: str, /, **params: object) -> Text:
    if params.get("count") == 1 and f"{key}_one" in catalogue(area):
        key += "_one"
    return Text(f"{area}.{key}", **params)


term = phrases("report")


@dataclass(frozen=True)
class _Row:
    """A row's label, which the writer may know a name for."""

    label: Any
    column: Any
    value: object = None


class Writer:
    """Words one report, and numbers the works that its sentences cite as `[@key]`."""

    def __init__(self, lang: Lang, row_names: "pd.Series[Any] | None") -> None:
        self._lang, self._row_names = lang, row_names
        self.cited: list[str] = []

    def prose(self, sentences: Iterable[Text]) -> list[Span]:
        joined: list[Span] = []
        for sentence in sentences:
            if joined and self._lang == "en":
                _append(joined, " ")
            for span in self._spans(sentence):
                _append(joined, span)
        return joined

    def words(self, text: Text) -> str:
        """A phrase that holds no formula."""
        return "".join(map(str, self.prose([text])))

    def _spans(self, value: object, spec: str = "") -> Iterator[Span]:
        if isinstance(value, Reference | Math):
            yield value
        elif isinstance(value, _Row):
            yield from self._spans(self._named(value))
        elif isinstance(value, list):
            for place, item in enumerate(value):
                if place:
                    yield say("common.comma", self._lang)
                yield from self._spans(item)
        elif not isinstance(value, Text):
            yield format(value, spec)
        elif isinstance(value, Note) and value.code in catalogue("report_notes"):
            yield from self._filled(Text(f"report_notes.{value.code}", **value.params))
        elif not value.key.startswith(("report", "robustness")):
            yield label(value.text(self._lang), _LONGEST_NOTE)
        else:
            yield from self._filled(value)

    def _filled(self, text: Text) -> Iterator[Span]:
        area, key = text.key.split(".")
        # The template is split before it is filled, so a user's dollar sign stays one.
        for piece in _MARKUP.split(catalogue(area)[key][self._lang]):
            if piece.startswith("$"):
                yield Math(piece[1:-1])
            elif piece.startswith("[@"):
                if (work := piece[2:-1]) not in self.cited:
                    self.cited.append(work)
                yield Citation(self.cited.index(work) + 1)
            else:
                for literal, field, spec, _ in Formatter().parse(piece):
                    yield literal.replace(" = ", "\xa0=\xa0")
                    if field:
                        yield from self._spans(text.params[field], spec or "")

    def _named(self, row: _Row) -> Text | str:
        """A bare number would read as a rank or a count, so its column's name goes before it."""
        text, unit = label(row.label, _LONGEST_NAME), row.label
        unit = unit[0] if isinstance(unit, tuple) else unit
        name: Text | str = text or quoted(text)
        if self._row_names is not None and unit in self._row_names.index:
            name = label(self._row_names.loc[unit], _LONGEST_NAME)
            key = "coded" if row.value is None else "coded_valued"
            return term(key, name=name, code=text, value=row.value)
        is_number = not isinstance(row.label, tuple) and _NUMBERS.fullmatch(text)
        if is_number and row.column is None:
            name = Text("common.row", row=text)
        elif is_number:
            name = term("numbered", column=label(row.column, _LONGEST_NAME), name=text)
        return name if row.value is None else term("valued", name=name, value=row.value)


def quoted(name: object) -> Text:
    """A Latin word stands out from Chinese text without quotation marks."""
    text = label(name, _LONGEST_NAME)
    return term("quoted_word" if text.isascii() and text.isidentifier() else "quoted", name=text)


def row_name(index: "pd.Index[Any]", place: int) -> Text:
    return term("plain", text=_Row(index[place], index.name))


def row_names(
    index: "pd.Index[Any]", scores: Sequence[object] | None = None, most: int = MOST_LISTED
) -> Text | str:
    names = [row_name(index, k) for k in range(min(len(index), most))]
    if scores is not None:
        names = [
            term("plain", text=_Row(index[k], index.name, v)) for k, v in enumerate(scores[:most])
        ]
    return listed(names, len(index))


def names(index: "pd.Index[Any]") -> Text | str:
    return listed([quoted(name) for name in index[:MOST_LISTED]], len(index))


def valued(series: "pd.Series[float]", style: Style, most: int = MOST_LISTED) -> Text | str:
    """Names, each with its value."""
    values = np.asarray(series, dtype=np.float64)[:most]
    first, style = zip(series.index[:most], values, strict=True), shown_style(values, style)
    items = [term("valued", name=quoted(name), value=number(v, style)) for name, v in first]
    return listed(items, len(series))


def listed(first: Sequence[Any], total: int) -> Text | str:
    if total > len(first):
        return term("and_more", first=list(first), total=total)
    if total > 1:
        return term("and", first=list(first[:-1]), last=first[-1])
    return first[0] if first else ""


def _append(spans: list[Span], span: Span) -> None:
    if isinstance(span, str) and spans and isinstance(spans[-1], str):
        spans[-1] += " " * bool(_NEEDS_SPACE.match(spans[-1][-1:] + span[:1])) + span
    elif span != "":
        spans.append(span)
