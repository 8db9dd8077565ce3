"""What the title or name of a file or sheet says: its one indicator, period or unit."""

import re
from collections.abc import Sequence

from pcarank.infer.shapes.keys import is_headed
from pcarank.infer.shapes.period_names import period_within, periods_of_names

_NUMBERING = re.compile(
    r"(?i)^(?:表|table|tab\.)?\s*\d+(?:[-.－]\d+)+[.:：]?\s*|^(?:表|table)\s*\d+[.:：]?\s*"
)


def names_of_series(titles: Sequence[Sequence[str]], stems: Sequence[str]) -> list[str]:
    """By each part's title line, else by the name of its sheet or file, less any period in it."""
    shared = set.intersection(*map(set, titles)) if len(titles) > 1 else set()
    names = []
    for lines, stem, period in zip(
        titles, stems, periods_of_names(stems) if stems else (), strict=True
    ):
        own = [line for line in lines if line not in shared and not is_headed(line, "not_a_title")]
        own = [line for line in own if not is_headed(line, "dated")]
        name = _NUMBERING.sub("", next(iter([*stated("series", lines), *own]), stem).strip())
        if period is not None:
            name = re.sub(rf"[\s_(（-]*{re.escape(str(period))}年?[)）]?[\s_-]*", " ", name).strip()
        names.append(name or "value")
    return names


def periods_of_parts(
    titles: Sequence[Sequence[str]], stems: Sequence[str]
) -> list[int | str | None]:
    """By their names, else by titles that differ in nothing but their numbers."""
    named = periods_of_names(stems)
    if None not in named and len(set(named)) > 1:
        return named
    shared = set.intersection(*map(set, titles))
    own = [
        " ".join(line for line in lines if line not in shared and not is_headed(line, "dated"))
        for lines in titles
    ]
    titled = [period_within(title) for title in own]
    are_alike = len({re.sub(r"\d+", "", title) for title in own}) == 1
    return titled if are_alike and None not in titled else named


def stated(kind: str, lines: Sequence[str]) -> list[str]:
    """What follows the colon in lines such as `地区：北京市`."""
    pairs = (re.split("[:：]", line, maxsplit=1) for line in lines)
    return [pair[1].strip() for pair in pairs if len(pair) == 2 and is_headed(pair[0], kind)]
