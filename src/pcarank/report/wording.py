"""Sentences of the catalogue as prose, with inline formulas, references and users' names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd

from pcarank.export.cells import label, number, shown_style
from pcarank.export.tables import Style
from pcarank.messages import Lang, Text, catalogue, say
from pcarank.report.document import Math, Reference, Span

MOST_LISTED = 10
_LONGEST_NAME = 60
_LONGEST_NOTE = 2000
_NEEDS_SPACE = re.compile("[\u4e00-\u9fff][A-Za-z0-9−]|[A-Za-z0-9%][\u4e00-\u9fff]")


def phrases(area: str) -> Callable[..., Text]:
    """Makes the `Text` of a key in one file. `key_one`, if it exists, serves a `count` of 1."""
    return partial(_phrase, area)


def _phrase(area: str, key: str, /, **params: object) -> Text:
    if params.get("count") == 1 and f"{key}_one" in catalogue(area):
        key += "_one"
    return Text(f"{area}.{key}", **params)


term = phrases("report")


def prose(sentences: Iterable[Text], lang: Lang) -> list[Span]:
    joined: list[Span] = []
    for sentence in sentences:
        if joined and lang == "en":
            _append(joined, " ")
        for span in _spans(sentence, lang):
            _append(joined, span)
    return joined


def words(text: Text, lang: Lang) -> str:
    """A phrase that holds no formula."""
    return "".join(map(str, prose([text], lang)))


def quoted(name: object) -> Text:
    """A Latin word stands out from Chinese text without quotation marks."""
    text = label(name, _LONGEST_NAME)
    return term("quoted_word" if text.isascii() and text.isidentifier() else "quoted", name=text)


def row_name(index: "pd.Index[Any]", place: int) -> Text | str:
    """A bare number would read as a rank or a count, so its column's name goes before it."""
    name = label(index[place], _LONGEST_NAME)
    if not name.isdigit():
        return name or quoted(name)
    if index.name is None:
        return Text("common.row", row=name)
    return term("numbered", column=label(index.name, _LONGEST_NAME), name=name)


def row_names(index: "pd.Index[Any]", values: Sequence[object] | None = None) -> Text | str:
    names: list[object] = [row_name(index, k) for k in range(min(len(index), MOST_LISTED))]
    if values is not None:
        names = [term("valued", name=n, value=v) for n, v in zip(names, values, strict=False)]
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


def _spans(value: object, lang: Lang, spec: str = "") -> Iterator[Span]:
    if isinstance(value, Reference):
        yield value
    elif isinstance(value, list):
        for place, item in enumerate(value):
            if place:
                yield say("common.comma", lang)
            yield from _spans(item, lang)
    elif not isinstance(value, Text):
        yield format(value, spec)
    elif not value.key.startswith(("report", "robustness")):
        yield label(value.text(lang), _LONGEST_NOTE)
    else:
        area, key = value.key.split(".")
        # The template is split before it is filled, so a user's dollar sign stays one.
        for place, piece in enumerate(catalogue(area)[key][lang].split("$")):
            if place % 2:
                yield Math(piece)
                continue
            for literal, field, field_spec, _ in Formatter().parse(piece):
                yield literal.replace(" = ", "\xa0=\xa0")
                if field:
                    yield from _spans(value.params[field], lang, field_spec or "")


def _append(spans: list[Span], span: Span) -> None:
    if isinstance(span, str) and spans and isinstance(spans[-1], str):
        spans[-1] += " " * bool(_NEEDS_SPACE.match(spans[-1][-1:] + span[:1])) + span
    elif span != "":
        spans.append(span)
