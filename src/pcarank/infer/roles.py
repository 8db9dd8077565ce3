"""Which column names the rows, which gives the period or weights, and which are indicators."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pcarank.formats.variables import Variable
from pcarank.infer.categories import MOST_LEVELS
from pcarank.infer.dummies import dummy_sets
from pcarank.infer.ids import best_id
from pcarank.infer.labels import LabelColumns
from pcarank.infer.levels import roles_of_levels
from pcarank.infer.sample import Sample
from pcarank.infer.scales import worded_scales
from pcarank.infer.scores import earlier_scores
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut
from pcarank.messages.remedies import Remedy
from pcarank.spec import BLENDING_METHODS, CN_REGIONS, Column, Spec
from pcarank.spec.decisions import Decision
from pcarank.spec.names import ColumnFinder, stray_columns
from pcarank.support.arrays import Ints
from pcarank.table.table import Table
from pcarank.table.tally import Kind

_DIRECTION_IF_WEIGHED = {"rank": "-"}
_UNREMARKED = ("excluded", "denominator", "group", "grade_weights")
_GIVEN = (
    "row_weights",
    "grade_weights",
    "group",
    "per",
    "categorical",
    "ordinal",
    "exclude",
    "carry",
)
FIRST_COMPONENT = Remedy("remedies.first_component", {"method": "factor", "components": 1})
_NOT_NUMERIC = ("text", "date", "empty")


@dataclass(frozen=True)
class Roles:
    """Positions of columns in a table."""

    id: int | None
    time: int | None
    row_weights: int | None
    indicators: Ints
    unused: dict[int, str]
    """Why a column is left out: one of `_UNREMARKED`, or a reason of `LabelColumns`."""
    doubtful: tuple[int, ...]
    """Those of them that may be indicators after all."""
    period_candidates: tuple[int, ...]
    """Columns that would make the table a panel, if they tell repeated labels apart."""
    label_columns: tuple[int, ...]
    """The columns of names, codes, periods and all else that is not measured."""
    carried: tuple[int, ...]
    is_named: bool
    """Whether the rows have more to go by than their numbers."""
    denominators: Mapping[int, int]
    """By indicator."""
    group: int | None
    grade_weights: tuple[int, ...]
    dummies: tuple[int, ...] = ()
    """The indicators that are in sets of dummies."""

    @property
    def measured(self) -> Ints:
        """The indicators, then the other columns that they are divided by."""
        if not self.denominators:
            return self.indicators
        return np.append(
            self.indicators, np.setdiff1d([*self.denominators.values()], self.indicators)
        )

    def decisions(self, table: Table, spec: Spec, time: int | None) -> list[Decision]:
        names = table.names
        found = [Decision(key, getattr(spec, key)) for key in _GIVEN]
        found = [decision for decision in found if decision.value]
        if self.id is not None:
            reason = () if spec.id is not None else (Text("reasons.id"),)
            found.append(Decision("id", names[self.id], *reason))
        reason = () if spec.columns is not None or spec.dimensions else (Text("reasons.columns"),)
        found.append(Decision("columns", [names[p] for p in self.indicators.tolist()], *reason))
        by_reason: dict[str, list[Column]] = {}
        for position, why in sorted(self.unused.items()):
            if why not in _UNREMARKED and position != time:
                by_reason.setdefault(why, []).append(names[position])
        for why, columns in by_reason.items():
            remedies = (
                [] if why in _NOT_NUMERIC else [_weighing([name], why) for name in columns[:3]]
            )
            if why == "dummy":
                remedies = [FIRST_COMPONENT]
            elif why == "category":
                remedies.insert(0, _as_categories(columns, spec))
            if spec.dimensions:
                remedies = []
            if why == "weight" and spec.row_weights is None:
                remedy = Remedy(
                    "remedies.row_weights", {"row_weights": columns[0]}, column=columns[0]
                )
                remedies.insert(0, remedy)
            note = LeftOut(f"notes.{why}_columns", *remedies, columns=columns)
            found.append(Decision("exclude", columns, note))
        return found

    def questions(self, table: Table, spec: Spec) -> list[DataError]:
        found = []
        for why in dict.fromkeys(self.unused[p] for p in self.doubtful):
            columns = [table.names[p] for p in self.doubtful if self.unused[p] == why]
            remedies = [Remedy("remedies.exclude", {"exclude": columns}), _weighing(columns, why)]
            if any(table.kinds[table.names.index(name)] != Kind.NUMBER for name in columns):
                remedies.pop()
            if why == "category":
                remedies.insert(
                    int(spec.method not in BLENDING_METHODS), _as_categories(columns, spec)
                )
            found.append(DataError(f"questions.possible_{why}", *remedies, columns=columns))
        return found


def _as_categories(columns: list[Column], spec: Spec) -> Remedy:
    method = {} if spec.method in BLENDING_METHODS else FIRST_COMPONENT.options
    return Remedy("remedies.categorical", {"categorical": columns, **method})


def _weighing(columns: list[Column], why: str) -> Remedy:
    directions = dict.fromkeys(columns, _DIRECTION_IF_WEIGHED.get(why, "+"))
    return Remedy("remedies.weigh", {"directions": directions}, columns=columns)


def assign_roles(
    sample: Sample,
    spec: Spec,
    levels: Sequence[Column],
    variables: Mapping[Any, Variable],
    by_values: bool,
) -> Roles:
    """`levels` were a pandas index. Without `by_values`, only kinds and headers count."""
    table = sample.table
    finder = ColumnFinder(table.names)
    given = {
        option: finder.find(name, option)
        for option in ("id", "time", "row_weights")
        if (name := getattr(spec, option)) is not None
    }
    excluded = finder.find_all(spec.exclude, "exclude")
    listed, carried = _listed_indicators(finder, spec), finder.find_all(spec.carry, "carry")
    leveled = _with_levels(finder, spec)
    if listed is not None and not spec.dimensions:
        listed = list(dict.fromkeys([*listed, *leveled]))
    # A level such as floor=tile is a column only once the categories are encoded.
    directed = [
        n
        for n in spec.directions
        if not spec.categorical or finder.get(n) is not None or "=" not in str(n)
    ]
    described = [*leveled, *finder.find_all(directed, "directions")]
    described += [*finder.find_all(spec.per, "per"), *finder.find_all(spec.transform, "transform")]
    grade_weights = finder.find_all(spec.grade_weights, "grade_weights")
    per = {finder.find(name, "per"): finder.find(of, "per") for name, of in spec.per.items()}
    group = None if spec.group in (None, CN_REGIONS) else finder.find(spec.group, "group")
    if not isinstance(spec.unscaled, bool):
        described += finder.find_all(spec.unscaled, "unscaled")
    claimed = {*(listed or ()), *described} - set(excluded)
    _check_one_role_each(table, given, claimed)
    if own := [table.names[p] for p, of in per.items() if p == of]:
        raise DataError("steps.own_denominator", column=own[0])
    # These are indicators only if they are named as such.
    aside = dict.fromkeys(carried, "excluded") | dict.fromkeys(per.values(), "denominator")
    aside |= dict.fromkeys(grade_weights, "grade_weights")
    aside |= {} if group is None else {group: "group"}
    aside = {p: why for p, why in aside.items() if p not in {*claimed, *given.values()}}
    spoken_for = {*given.values(), *claimed, *excluded}
    if spare := [p for p in finder.find_all(levels, "id") if p not in spoken_for]:
        given |= roles_of_levels(table, spare, given)
        excluded += [level for level in spare if level not in given.values()]

    columns = LabelColumns(
        sample, variables, {*given.values(), *claimed}, given.get("time"), by_values
    )
    unused = columns.reasons | dict.fromkeys(excluded, "excluded")
    free = table.kinds == Kind.NUMBER
    free[[*given.values(), *unused]] = False
    labels = [*(p for p, why in columns.reasons.items() if why != "empty"), *given.values()]
    periods = [p for p in columns.periods if p not in excluded]
    if "id" not in given and unused:
        settled = {p: why for p, why in unused.items() if p not in columns.doubtful}
        known = [given["time"]] if "time" in given else []
        id_column = best_id(sample, settled, [*known, *periods], periods)
    else:
        id_column = given.get("id")
    unused |= aside
    free[list(aside)] = False
    doubtful = [p for p in columns.doubtful if unused[p] not in _UNREMARKED and listed is None]

    labelled = [
        p
        for p, why in unused.items()
        if why == "text"
        and p != id_column
        and variables.get(table.names[p], Variable()).value_labels
    ]
    # Codes with many labels were read as names. Beside other categories, they are likelier such.
    if any(unused[p] == "category" for p in doubtful):
        labelled = [p for p in labelled if table.distinct(p) <= MOST_LEVELS]
        unused |= dict.fromkeys(labelled, "category")
        doubtful = sorted([*doubtful, *labelled])

    if listed is None:
        free[list(claimed)] = True
        indicators = np.flatnonzero(free)
    else:
        indicators = np.array([p for p in listed if p in claimed], dtype=np.intp)
        _check_all_listed(table, spec, np.flatnonzero(free).tolist(), listed, claimed)
        if spec.columns is not None:
            unused = dict.fromkeys([*unused, *np.flatnonzero(free).tolist()], "excluded") | aside
            unused = {p: why for p, why in unused.items() if p not in claimed}
        else:
            indicators.sort()
    empty = [p for p in claimed if table.kinds[p] == Kind.EMPTY]
    if empty:
        unused |= dict.fromkeys(empty, "empty")
        indicators = indicators[~np.isin(indicators, empty)]
    return Roles(
        id_column,
        given.get("time"),
        given.get("row_weights"),
        indicators,
        {p: why for p, why in unused.items() if p != id_column},
        tuple(doubtful),
        tuple(p for p in periods if p != id_column),
        tuple(sorted(labels)),
        tuple(dict.fromkeys(carried)),
        id_column is not None or _has_named_index(sample),
        {p: of for p, of in per.items() if p in indicators},
        group,
        tuple(grade_weights),
    )


def without_earlier_scores(roles: Roles, sample: Sample, spec: Spec) -> Roles:
    if spec.columns is not None or spec.dimensions:
        return roles
    named = set(map(ColumnFinder(sample.table.names).get, spec.named_indicators))
    numeric = np.intersect1d(roles.indicators, sample.numeric, assume_unique=True).tolist()
    if not (found := [p for p in earlier_scores(sample, numeric) if p not in named]):
        return roles
    kept = roles.indicators[~np.isin(roles.indicators, found)]
    return replace(roles, indicators=kept, unused=roles.unused | dict.fromkeys(found, "score"))


def about_scales(roles: Roles, sample: Sample) -> list[DataError]:
    """Left out as text, the items of a questionnaire would leave only its age and sex to rank."""
    texts = sorted(p for p, why in roles.unused.items() if why == "text")
    if roles.id is not None and texts and sample.table.kinds[roles.id] == Kind.TEXT:
        texts = sorted([*texts, roles.id])
    if not (scales := worded_scales(sample, texts)):
        return []
    levels = {sample.table.names[p]: of for p, of in scales.items()}
    longest = max(levels.values(), key=len)
    ordinal = Remedy("remedies.ordinal", {"ordinal": levels}, levels=longest)
    exclude = Remedy("remedies.exclude", {"exclude": list(levels)})
    return [DataError("questions.worded_scales", ordinal, exclude, columns=list(levels))]


def with_dummies(roles: Roles, sample: Sample, spec: Spec) -> Roles:
    """Where the method needs a direction for each indicator, a set of dummies is a grouping."""
    if len(spec.directions) >= len(roles.indicators) and not spec.categorical:
        return roles
    finder = ColumnFinder(sample.table.names)
    plain = roles.indicators[
        ~np.isin(roles.indicators, [*_with_levels(finder, spec), *roles.denominators])
    ]
    if not (dummies := [position for found in dummy_sets(sample, plain) for position in found]):
        return roles
    named = {finder.get(name) for name in spec.directions}
    if spec.method in BLENDING_METHODS or spec.columns is not None or spec.dimensions:
        return replace(roles, dummies=tuple(dummies))
    left_out = [position for position in dummies if position not in named]
    kept = roles.indicators[~np.isin(roles.indicators, left_out)]
    if len(kept) < 2:
        return replace(roles, dummies=tuple(dummies))
    return replace(roles, indicators=kept, unused=roles.unused | dict.fromkeys(left_out, "dummy"))


def _with_levels(finder: ColumnFinder, spec: Spec) -> list[int]:
    categorical = finder.find_all(spec.categorical, "categorical")
    ordinal = finder.find_all(spec.ordinal, "ordinal")
    if both := [name for name, at in zip(spec.ordinal, ordinal, strict=True) if at in categorical]:
        raise DataError("errors.two_roles", column=both[0], first="categorical", second="ordinal")
    return [*categorical, *ordinal]


def _has_named_index(sample: Sample) -> bool:
    index = sample.labels(None)
    return index.name is not None or index.dtype.kind not in "iu"


def _listed_indicators(finder: ColumnFinder, spec: Spec) -> list[int] | None:
    if spec.columns is not None:
        return list(dict.fromkeys(finder.find_all(spec.columns, "columns")))
    if spec.dimensions:
        return list(dict.fromkeys(finder.find_all(spec.dimension_members, "dimensions")))
    return None


def _check_one_role_each(table: Table, given: dict[str, int], claimed: set[int]) -> None:
    seen = dict.fromkeys(claimed.intersection(given.values()), "columns")
    for option, position in given.items():
        if position in seen:
            column = table.columns[position]
            raise DataError("errors.two_roles", column=column, first=seen[position], second=option)
        seen[position] = option


def _check_all_listed(
    table: Table, spec: Spec, numeric: list[int], listed: list[int], claimed: set[int]
) -> None:
    """No direction may go unused, and no numeric column may miss the dimensions unnoticed."""
    unlisted = {p for p in claimed.difference(listed) if table.kinds[p] != Kind.EMPTY}
    if spec.columns is None and (strays := sorted({*numeric, *unlisted}.difference(listed))):
        raise stray_columns("errors.in_no_dimension", list(table.columns[strays]))
    if unlisted:
        raise stray_columns("errors.not_an_indicator", list(table.columns[sorted(unlisted)]))
