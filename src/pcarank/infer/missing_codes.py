"""Numbers that stand for no answer, such as 99 on a scale from 1 to 5."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pcarank.formats.variables import Variable
from pcarank.infer.sample import Sample
from pcarank.infer.value_labels import codes_of_no_answer
from pcarank.support.arrays import Floats, Ints

_NINES = np.array([10**digits - 1 for digits in range(2, 10)], float)
_HIGH = np.concatenate([_NINES, _NINES - 1, _NINES - 2, [77, 88, 777, 888, 8888, 999.9, 9999.9]])
_LOW = np.concatenate([-_HIGH, [-66, -99.9, -99.99, -999.99, -1, -2, -3, -7, -8, -9, -10]])
_CODES = np.sort(np.concatenate([_HIGH, _LOW, [8, 9]]))
_FEWEST_ROWS = 8


class MissingCodes(NamedTuple):
    """By position."""

    certain: dict[int, list[float]]
    doubtful: dict[int, list[float]]


def infer_missing_codes(
    sample: Sample, positions: Ints, variables: Mapping[Any, Variable]
) -> MissingCodes:
    """By the file's value labels, or by a customary code that lies far from all other values."""
    found, table = MissingCodes({}, {}), sample.table
    labelled = {
        position: codes
        for position in (positions.tolist() if variables else ())
        if (codes := codes_of_no_answer(variables.get(table.names[position], Variable())))
    }
    suspects = _with_a_code_at_one_end(sample, positions) if table.n_rows >= _FEWEST_ROWS else []
    hinted: dict[int, list[float]] = {}
    for position in sorted({*labelled, *suspects}):
        values = table.numbers(np.array([position]))[:, 0]
        distinct, counts = np.unique(values[values == values], return_counts=True)
        if len(used := np.intersect1d(distinct, labelled.get(position, []))):
            found.certain[position] = _plain(used)
        elif not variables.get(table.names[position], Variable()).value_labels:
            codes, strength = _outlying_codes(distinct, counts)
            if codes:
                [hinted, found.doubtful, found.certain][strength][position] = codes
    # A code that several columns share is no chance.
    for weaker, stronger in ((found.doubtful, found.certain), (hinted, found.doubtful)):
        shared = [code for codes in (*weaker.values(), *stronger.values()) for code in codes]
        for position, codes in list(weaker.items()):
            if all(shared.count(code) > 1 for code in codes) and (
                weaker is hinted or max(map(abs, codes)) > 10
            ):
                stronger[position] = weaker.pop(position)
    return found


def _with_a_code_at_one_end(sample: Sample, positions: Ints) -> list[int]:
    positions = positions[np.isin(positions, sample.numeric, kind="table")]
    low, high = (extreme[sample.slots(positions)] for extreme in sample.extremes)
    if not sample.is_whole:
        # Codes are at home among small whole numbers, so there the whole column is searched.
        scales = np.isin(positions, sample.whole) & (high <= 20) & (low >= -10)
        if scales.any():
            low[scales], high[scales] = sample.table.reduce(positions[scales], _extremes, _merged)
    ends = np.array([low, high])
    is_code = _CODES.take(np.searchsorted(_CODES, ends), mode="clip") == ends
    found: list[int] = positions[(is_code[0] & (low < 0)) | (is_code[1] & (high > 0))].tolist()
    return found


def _outlying_codes(distinct: Floats, counts: Ints) -> tuple[list[float], int]:
    """With how strong the evidence is: 0 for a hint, 1 for a question and 2 for a decision."""
    is_high, is_low = np.isin(distinct, _HIGH), np.isin(distinct, _LOW)
    rest = distinct[~is_high & ~is_low]
    if len(rest) < 2:
        return [], 0
    is_whole, spread = bool((rest % 1 == 0).all()), np.ptp(rest)
    high = is_high & (distinct > rest[-1] + 3 * spread) & (distinct > 3 * rest[-1])
    if not is_whole:
        # Among fractions, 99 or a single 999 is as likely an outlier.
        high &= (distinct >= 999) & (counts > 1)
    low = is_low & (distinct < rest[0] - 3 * spread) & (distinct <= -66)
    if rest[0] >= 0 and (distinct[0] <= -7 or distinct[is_low].size == 1):
        # Growth may be -1 or -9, but then it is also -4 or -0.5.
        low |= is_low
    codes = high | low
    if not codes.any():
        top = distinct >= 8
        is_short_scale = (
            is_whole and distinct[-1] == 9 and rest[rest < 8].max(initial=0) in range(1, 6)
        )
        # A count thins out before it reaches 9; a scale does not.
        if is_short_scale and distinct[0] >= 0 and 20 * counts[~top][-1] >= counts.sum() >= 20:
            return _plain(distinct[top]), 1
        return [], 0
    is_repeated, size = counts[codes].sum() > 1, np.abs(distinct[codes]).max()
    if size == 1:
        return _plain(distinct[codes]) if rest[-1] >= 10 else [], 0
    if size <= 10:
        is_scale = is_whole and rest[-1] <= 20 and distinct[0] < -spread
        return _plain(distinct[codes]), int(is_repeated) + int(is_scale) if size >= 7 else 0
    is_customary = np.isin(np.abs(distinct[codes]).round(), [*_NINES, *(_NINES + 1)]).any()
    return _plain(distinct[codes]), int(is_repeated) + int(is_customary)


def _plain(codes: Floats) -> list[float]:
    return [int(code) if code % 1 == 0 else code for code in codes.tolist()]


def _extremes(block: Floats, start: int) -> Floats:
    return np.array([np.fmin.reduce(block), np.fmax.reduce(block)])


def _merged(first: Floats, second: Floats) -> Floats:
    return np.array([np.fmin(first[0], second[0]), np.fmax(first[1], second[1])])
