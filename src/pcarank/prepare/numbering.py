"""Options that name columns, in terms of the indicators' numbers."""

import numpy as np

from pcarank.core.fit import Dimensions
from pcarank.load import Roles, Table
from pcarank.messages.errors import DataError
from pcarank.prepare.directions import Directions
from pcarank.spec import Direction, Spec
from pcarank.spec.names import ColumnFinder, stray_columns
from pcarank.support.arrays import Names


class Numbering:
    """From names in the options to the numbers of indicators; excluded or empty ones drop out."""

    def __init__(self, table: Table, roles: Roles) -> None:
        self._finder = ColumnFinder(table.names)
        self._number_at = np.full(len(table.names), -1)
        self._number_at[roles.indicators] = np.arange(len(roles.indicators))

    def of(self, names: "list[object] | tuple[object, ...]", option: str) -> list[int]:
        numbers = self._number_at[self._finder.find_all(names, option)].tolist()
        return [number for number in numbers if number >= 0]


def directions_of(spec: Spec, numbering: Numbering, names: Names) -> Directions:
    given: dict[int, Direction] = {}
    for name, direction in spec.directions.items():
        for number in numbering.of([name], "directions"):
            if given.setdefault(number, direction) != direction:
                raise DataError("errors.two_directions", column=names[number])
    return Directions.of(given, len(names))


def dimensions_of(spec: Spec, numbering: Numbering, names: Names) -> Dimensions | None:
    if not spec.dimensions:
        return None
    home: dict[int, str] = {}
    members = []
    for dimension, columns in spec.dimensions.items():
        numbers = list(dict.fromkeys(numbering.of(columns, "dimensions")))
        if not numbers:
            raise DataError("errors.empty_dimension", name=dimension)
        for number in numbers:
            if (first := home.setdefault(number, dimension)) != dimension:
                column = names[number]
                raise DataError(
                    "errors.in_two_dimensions", column=column, first=first, second=dimension
                )
        members.append(np.array(sorted(numbers), dtype=np.intp))
    if strays := [name for number, name in enumerate(names) if number not in home]:
        raise stray_columns("errors.in_no_dimension", strays)
    weights = None
    if spec.dimension_weights:
        weights = np.array([spec.dimension_weights[name] for name in spec.dimensions])
        weights /= weights.sum()
    return Dimensions(np.array(list(spec.dimensions), dtype=object), tuple(members), weights)
