"""Rating scales that are written in words, as questionnaire sites export them."""

from collections.abc import Hashable, Sequence

from pcarank.infer.sample import Sample
from pcarank.infer.words import as_words, pattern

_FEWEST_ITEMS, _MOST_LEVELS = 3, 7
_STRENGTHS = {"slightly": 1, "strongly": 3}


def worded_scales(sample: Sample, texts: Sequence[int]) -> dict[int, list[Hashable]]:
    """By column, its levels from low to high, if several text columns are such scales."""
    found = {}
    for position in texts if len(texts) >= _FEWEST_ITEMS else ():
        first = sample.labels(position).dropna()[:1].tolist()
        if first and _degree(first[0]) is not None:
            labels = sample.table.distinct_labels(position)
            degrees = {label: _degree(label) for label in labels if isinstance(label, str)}
            known = {label: of for label, of in degrees.items() if of is not None}
            if 1 < len(degrees) == len(set(known.values())) <= _MOST_LEVELS:
                found[position] = sorted(known, key=known.__getitem__)
    if len(found) < _FEWEST_ITEMS:
        return {}
    # A level that nobody chose for one item still has its place.
    longest_first = sorted(found.values(), key=len, reverse=True)
    return {p: [*next(of for of in longest_first if {*own} <= {*of})] for p, own in found.items()}


def _degree(label: object) -> int | None:
    """From −3 for "strongly disagree" to 3 for "strongly agree"."""
    text = as_words(str(label))
    if pattern("answers.neutral").fullmatch(text):
        return 0
    if len(text) > 30 or not pattern("answers.attitudes").search(text):
        return None
    strengths = (of for key, of in _STRENGTHS.items() if pattern(f"answers.{key}").search(text))
    return next(strengths, 2) * (-1 if pattern("answers.negation").search(text) else 1)
