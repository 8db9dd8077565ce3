"""Weighing a row's label, position and values: is it a unit, or does it sum up units?"""

from collections.abc import Iterator

import numpy as np

from pcarank.infer.aggregates import geography, sums
from pcarank.infer.aggregates.evidence import Evidence
from pcarank.infer.aggregates.names import Word
from pcarank.infer.aggregates.nations import wholes_among_parts
from pcarank.support.arrays import Bools, Ints

_LEVELS = 3
"""Districts, provinces and a nation."""
_ASK_FROM, _DECIDE_FROM = 2.5, 8
"""Evidence of subtotals, as −log10 of the chance."""
_MOST_ROWS_WEIGHED = 200


class Verdicts:
    """By place in the `Evidence`.

    Attributes:
        left_out: Why a row is no unit: `totals`, `aggregates` or `stray_rows`.
        doubtful: Why it may be none: `word`, `sum`, `mean`, `nation` or `nameless`.
        is_of_countries: Whether groups of countries were looked for.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.left_out: dict[int, str] = {}
        self.doubtful: dict[int, str] = {}
        self.is_of_countries = False
        self._is_out = np.zeros(len(evidence.rows), bool)
        self._words = np.zeros(len(evidence.rows), np.int8)
        self._word_columns: dict[int, int | None] = {}
        self._is_repeated = np.zeros(len(evidence.rows), bool)
        self._find_groups_of_countries()
        self._find_words()
        self._judge_keyless()
        self._judge_ends()
        for _ in range(_LEVELS):
            if not self._judge_sums():
                break
        self._judge_ends()
        self._judge_other_words()
        if not self.is_of_countries:
            places = max(self._left(), key=len, default=np.empty(0, np.intp))
            for own, reason in wholes_among_parts(evidence, places, self._is_out.copy()):
                (self._leave_out if reason == "aggregates" else self._doubt)(own, reason)
        self._judge_alike()
        self._judge_headings()

    def _leave_out(self, places: Ints | list[int], reason: str) -> None:
        for place in map(int, places):
            self.left_out.setdefault(place, reason)
            self.doubtful.pop(place, None)
        self._is_out[places] = True

    def _doubt(self, places: Ints | list[int], reason: str) -> None:
        self.doubtful |= {
            int(p): reason for p in places if p not in self.left_out and p not in self.doubtful
        }

    def _left(self) -> Iterator[Ints]:
        """The rows of each period that are still taken for units."""
        return (
            left
            for places in self._evidence.periods
            if len(left := places[~self._is_out[places]]) > 1
        )

    def _find_groups_of_countries(self) -> None:
        evidence = self._evidence
        if not any(map(geography.may_hold_groups, evidence.names.values())):
            return
        is_group, is_country = np.zeros((2, len(evidence.rows)), bool)
        for position, names in evidence.names.items():
            if evidence.is_naming(position) and geography.are_countries(names):
                self.is_of_countries, plain = True, names.plain.items()
                countries = [label for label, text in plain if geography.is_country(label, text)]
                # Beside the country's full name, this is the United Nations' region.
                if sum(text.startswith("micronesia") for _, text in plain) > 1:
                    region = [label for label, text in plain if label.strip() == "Micronesia"]
                    self._leave_out(
                        np.flatnonzero(evidence.with_label(position, region)), "aggregates"
                    )
                is_country |= evidence.with_label(position, countries)
                groups = [label for label, text in plain if geography.is_group(label, text)]
                is_group |= evidence.with_label(position, groups)
        self._leave_out(np.flatnonzero(is_group & ~is_country), "aggregates")

    def _find_words(self) -> None:
        evidence = self._evidence
        for position, names in evidence.names.items():
            found = names.summary_words()
            # Where most labels are such words, they are the units' names.
            if 3 * len(found) > 2 * len(names.labels) > 4:
                continue
            for label, word in found.items():
                rows = evidence.with_label(position, [label])
                is_repeated = np.bincount(evidence.period_of[rows] + 1).max() > 1
                if not evidence.is_naming(position):
                    rows = rows & evidence.is_nameless
                if 2 * rows.sum() <= len(rows):
                    stronger = rows & (word > self._words)
                    self._words[stronger], self._is_repeated[stronger] = word, is_repeated
                    self._word_columns |= dict.fromkeys(np.flatnonzero(stronger).tolist(), position)

    def _judge_keyless(self) -> None:
        """A row of a panel that has no period is in no ranking."""
        evidence = self._evidence
        for place in np.flatnonzero((evidence.period_of < 0) & evidence.has_values).tolist():
            if self._words[place] > Word.OFTEN_A_NAME:
                self._leave_out([place], "totals")
            elif evidence.is_nameless[place] and self._is_sparse(place):
                self._leave_out([place], "stray_rows")
            elif evidence.is_nameless[place]:
                self._doubt([place], "nameless")

    def _is_sparse(self, place: int) -> bool:
        filled = np.count_nonzero(~np.isnan(row := self._evidence.numbers[place]))
        return bool(filled == 1 or 2 * filled < len(row))

    def _judge_ends(self) -> None:
        """Summaries stand above or below the units, so each end is peeled while it has them."""
        is_suspect = (self._words > Word.NONE) | self._evidence.is_nameless
        for places in self._left() if is_suspect.any() else ():
            for inward in (places[::-1], places):
                block = inward[: int(np.argmin(is_suspect[inward]))][:_MOST_ROWS_WEIGHED]
                apart = self._is_out.copy()
                apart[block] = True
                verdicts = [self._at_an_end(int(place), apart) for place in block]
                # Min and Max between the units and a Total are no names.
                is_block = "totals" in verdicts and len(block) > 1
                for place, verdict in zip(block.tolist(), verdicts, strict=True):
                    if verdict in ("totals", "stray_rows"):
                        self._leave_out([place], verdict)
                    elif is_block and verdict is None and self._is_statistic_word(place):
                        self._leave_out([place], "totals")
                    elif verdict is not None:
                        self._doubt([place], verdict)

    def _is_statistic_word(self, place: int) -> bool:
        label = (
            self._evidence.labels(self._word_columns[place])[place] if self._words[place] else ""
        )
        return str(label).strip(". ") in ("Min", "Max", "min", "max", "SD", "sd")

    def _at_an_end(self, place: int, apart: Bools) -> str | None:
        evidence, word = self._evidence, self._words[place]
        row, others = evidence.numbers[place], evidence.others(place, apart)
        if not word and self._is_sparse(place):
            return "stray_rows"
        if len(others) < 2:
            return "totals" if word == Word.NEVER_A_NAME else None
        is_large, is_exact = sums.dominates(row, others), sums.is_statistic(row, others)
        if not word:
            is_likely = is_large or sums.is_typical(row, others)
            return "totals" if is_exact else "nameless" if is_likely else None
        if self._is_repeated[place]:
            return None
        has_id = evidence.has_own_id(place, self._word_columns[place])
        if word == Word.OFTEN_A_NAME:
            return "totals" if is_exact and not has_id else "word" if is_large or is_exact else None
        is_borne_out = is_exact or (
            word == Word.NEVER_A_NAME and (is_large or sums.is_typical(row, others))
        )
        return "totals" if not has_id or is_borne_out else "word"

    def _judge_sums(self) -> bool:
        """Whether any more rows were left out."""
        numbers, before = self._evidence.numbers, len(self.left_out)
        for places in self._left() if self._evidence.is_whole else ():
            values = numbers[places]
            values[values != values] = 0
            counts = (values != 0).sum(axis=0)
            if (row := sums.sum_of_the_others(values, values.sum(axis=0), counts)) is not None:
                self._leave_out([places[row]], "totals")
        places = np.flatnonzero(self._evidence.has_values & ~self._is_out)
        if len(places) > 3 and (found := sums.subtotals(numbers[places])) is not None:
            is_named = (self._words[places[found.rows]] > Word.NONE) & (found.evidence > 0)
            is_nameless = self._evidence.is_nameless[places[found.rows]] & (
                found.evidence > _ASK_FROM
            )
            self._leave_out(places[found.rows[is_named | is_nameless]], "totals")
            likely = (found.share >= 1 / 3) & (found.evidence >= _ASK_FROM)
            covered = np.zeros(len(places), bool)
            for start, stop in zip(found.starts[likely], found.stops[likely], strict=True):
                covered[start:stop] = True
            # Real subtotals share out the table among them; a chance one stands alone.
            if covered.mean() >= 0.3:
                sure = places[np.unique(found.rows[likely & (found.evidence >= _DECIDE_FROM)])]
                self._leave_out(sure if len(sure) > 1 and covered.mean() >= 0.5 else [], "totals")
                self._doubt(places[found.rows[likely]], "sum")
        return len(self.left_out) > before

    def _judge_other_words(self) -> None:
        """In the middle of a table, a word needs the values on its side."""
        evidence, places = self._evidence, np.flatnonzero((self._words > Word.NONE) & ~self._is_out)
        inner = [
            p for p in self.left_out if self._words[p] > Word.OFTEN_A_NAME and self._is_inner(p)
        ]
        apart = self._is_out | (self._words > Word.OFTEN_A_NAME)
        for count, place in enumerate(places.tolist()):
            word, is_repeated = self._words[place], self._is_repeated[place]
            if word == Word.OFTEN_A_NAME or (
                is_repeated and word < Word.NEVER_A_NAME and not inner
            ):
                continue
            is_exact = is_large = False
            if count < _MOST_ROWS_WEIGHED and len(others := evidence.others(place, apart)) > 1:
                row = evidence.numbers[place]
                is_exact, is_large = (
                    sums.is_statistic(row, others, False),
                    sums.dominates(row, others),
                )
            has_id = evidence.has_own_id(place, self._word_columns[place])
            if (
                is_exact
                or not evidence.has_values[place]
                or (is_large and not has_id)
                or len(inner) > 1
            ):
                self._leave_out([place], "totals")
            elif is_large or not has_id or word == Word.NEVER_A_NAME:
                self._doubt([place], "word")

    def _is_inner(self, place: int) -> bool:
        units = (self._evidence.period_of == self._evidence.period_of[place]) & ~self._is_out
        return bool(units[:place].any() and units[place:].any())

    def _judge_headings(self) -> None:
        """Among the groups at the foot of a table, a row without values heads the next ones."""
        units = np.flatnonzero(self._evidence.has_values & ~self._is_out)
        foot = np.flatnonzero(self._is_out)
        if len(units) and len(foot := foot[foot > units[-1]]) > 1 and not self._evidence.is_panel:
            self._leave_out(np.arange(foot[0], foot[-1]), self.left_out[int(foot[-1])])

    def _judge_alike(self) -> None:
        """In a panel, what a unit is in one period it is in all."""
        evidence = self._evidence
        if evidence.is_panel and (self.left_out or self.doubtful):
            units = evidence.units()
            for verdicts, act in ((self.left_out, self._leave_out), (self.doubtful, self._doubt)):
                for unit, reason in {units[p]: why for p, why in verdicts.items()}.items():
                    if unit >= 0:
                        act(np.flatnonzero(units == unit), reason)
