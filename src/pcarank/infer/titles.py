"""Naming the one indicator of a file or sheet."""

import re
from collections.abc import Sequence

from pcarank.infer.shapes.keys import is_headed
from pcarank.infer.shapes.period_names import periods_of_names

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
        pairs = (re.split("[:：]", line, maxsplit=1) for line in lines)
        labelled = [pair[1] for pair in pairs if len(pair) == 2 and is_headed(pair[0], "series")]
        own = [line for line in lines if line not in shared and not is_headed(line, "not_a_title")]
        name = _NUMBERING.sub("", next(iter([*labelled, *own]), stem).strip())
        if period is not None:
            name = re.sub(rf"[\s_(（-]*{re.escape(str(period))}年?[)）]?[\s_-]*", " ", name).strip()
        names.append(name or "value")
    return names
