"""A nation or a province among its own parts, whose values need not be their sum."""

import itertools
from collections.abc import Iterator

import numpy as np

from pcarank.infer.aggregates import geography, sums
from pcarank.infer.aggregates.evidence import Evidence
from pcarank.infer.aggregates.names import Names
from pcarank.support.arrays import Bools, Floats, Ints

Finding = tuple[Ints, str]
"""Some rows, with `aggregates` where they surely are no units, and else why they may be none."""


def wholes_among_parts(evidence: Evidence, places: Ints, is_out: Bools) -> Iterator[Finding]:
    """`places` are the rows of one period that are still taken for units."""
    for position in _naming_columns(evidence) if len(places) >= 5 else ():
        names = evidence.names[position]
        labels, has_whole = evidence.labels(position), bool(is_out[: places[0]].any())
        ends = []
        for place in places[[0, -1]].tolist():
            if _is_a_name(names.plain.get(labels[place], "")):
                row, others = evidence.numbers[place], evidence.others(place, is_out)
                # Loading the countries takes longer than a small fit, so the values come first.
                if sums.is_typical(row, others) or sums.dominates(row, others):
                    ends.append(labels[place])
                    if len(others) >= 5 and len(row) > 2 and sums.is_statistic(row, others, False):
                        yield np.array([place]), "mean"
        for label in dict.fromkeys([*ends, *_common_nations(names)]):
            if reason := _judged(label, names, label in ends):
                own = np.flatnonzero(evidence.with_label(position, [label]))
                yield own, reason
                yield _major_parts(evidence.numbers, own, places), "nation"
                has_whole, places = has_whole or places[0] in own, np.setdiff1d(places, own)
        if has_whole and len(places) >= 12:
            plain = [names.plain.get(label, "") for label in labels[places].tolist()]
            yield _heads_of_regions(evidence.numbers, places, plain), "nation"


def _naming_columns(evidence: Evidence) -> list[int | None]:
    """Beside a code, names may repeat, as those of counties do from state to state."""
    first = list(evidence.names)[:4]
    naming = [position for position in first if evidence.is_naming(position)]
    repeating = (p for p in first if p not in naming and evidence.is_naming(p, distinct=0.5))
    return list(itertools.islice(itertools.chain(naming, repeating), 2))


def _is_a_name(plain: str) -> bool:
    return len(plain) > 1 and plain.replace(" ", "").isalpha()


def _common_nations(names: Names) -> list[str]:
    if not names.may_hold("rows.nations"):
        return []
    return [label for label, plain in names.plain.items() if geography.is_common_nation(plain)]


def _judged(label: str, names: Names, is_at_an_end: bool) -> str | None:
    """One country among rows that are none, or one province among rows that are none."""
    name, rest = names.plain[label], [of for other, of in names.plain.items() if other != label]
    if (nation := geography.nation_named(name)) is None:
        is_region = is_at_an_end and len(rest) >= 10 and geography.share_of_regions([name], None)
        return "nation" if is_region and geography.share_of_regions(rest, None) < 0.02 else None
    others = [text for text in rest if geography.nation_named(text) not in (None, nation)]
    # Georgia is also a state.
    abroad = len(others) * (1 - geography.share_of_regions(others, nation))
    if geography.share_of_regions([name], nation) or abroad > len(rest) / 20:
        return None
    if geography.share_of_regions(rest, nation) >= 0.5:
        return "aggregates"
    return "nation" if is_at_an_end else None


def _major_parts(numbers: Floats, own: Ints, places: Ints) -> Ints:
    """Such as all provinces together, or England and London above the United Kingdom."""
    nation, others = np.intersect1d(own, places), np.setdiff1d(places, own)
    found = []
    if len(others) >= 20 and len(nation):
        whole, parts = numbers[nation[0]], numbers[others]
        is_summed = whole > 10 * np.median(np.nan_to_num(np.abs(parts)), axis=0)
        is_major = (parts[:, is_summed] > 0.6 * whole[is_summed]).sum(axis=1)
        found = others[2 * is_major > max(is_summed.sum(), 1)].tolist()
    last = min(len(others) // 4, 8) if places[-1] in own else 0
    for place in others[::-1][:last].tolist():
        if not sums.dominates(numbers[place], numbers[others[:-last]], 3):
            break
        found.append(place)
    return np.array(found, np.intp)


def _heads_of_regions(numbers: Floats, places: Ints, names: list[str]) -> Ints:
    """Below a nation: rows that ISO does not list, each amid the values of the regions after it."""
    if sum(map(_is_a_name, names)) < 0.8 * len(names):
        return places[:0]
    is_listed = np.array([geography.share_of_regions([name], None) > 0 for name in names])
    if is_listed.mean() < 0.6:
        return places[:0]
    heads, covered = [], 0
    stop = len(places)
    for start in np.flatnonzero(~is_listed)[::-1].tolist():
        row, run = numbers[places[start]], numbers[places[start + 1 : stop]]
        low, high = np.fmin.reduce(run, initial=np.inf), np.fmax.reduce(run, initial=-np.inf)
        if len(run) > 2 and np.mean(((row > low) & (row < high))[row == row]) >= 0.9:
            heads.append(places[start])
            covered, stop = covered + len(run), start
    # Such rows share out the table among them, from its first row on.
    is_shared_out = len(heads) > 2 and stop == 0 and covered >= 2 * len(heads)
    return np.array(heads if is_shared_out else [], np.intp)
