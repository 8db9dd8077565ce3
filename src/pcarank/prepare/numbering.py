"""Options that name columns, in terms of the indicators' numbers."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from pcarank.core.tree import ROOT, Node, NodeName
from pcarank.load import Table
from pcarank.messages.errors import DataError
from pcarank.prepare.directions import Directions
from pcarank.spec import Column, Direction, Spec
from pcarank.spec.hierarchy import Dimensions, parts_of
from pcarank.spec.names import ColumnFinder, stray_columns
from pcarank.support.arrays import Names


class Numbering:
    """From names in the options to the numbers of indicators; excluded or empty ones drop out."""

    def __init__(self, table: Table, names: Names) -> None:
        self._columns, self._names = table.names, names
        self._finder = ColumnFinder(table.names)

    def of(self, names: Iterable[Column], option: str) -> list[int]:
        columns = (self._columns[position] for position in self._finder.find_all(names, option))
        return [self._numbers[column] for column in columns if column in self._numbers]

    @cached_property
    def _numbers(self) -> dict[Column, int]:
        return {name: number for number, name in enumerate(self._names)}


def directions_of(spec: Spec, numbering: Numbering, names: Names) -> Directions:
    given: dict[int, Direction] = {}
    for name, direction in spec.directions.items():
        for number in numbering.of([name], "directions"):
            if given.setdefault(number, direction) != direction:
                raise DataError("errors.two_directions", column=names[number])
    return Directions.of(given, len(names))


def tree_of(spec: Spec, numbering: Numbering, names: Names) -> Node:
    if not spec.dimensions:
        return Node(ROOT, np.arange(len(names)))
    home: dict[int, NodeName] = {}

    def node(name: NodeName, columns: Iterable[Column], below: Dimensions) -> Node:
        numbers = sorted(set(numbering.of(columns, "dimensions")))
        if not numbers and not below:
            raise DataError("errors.empty_dimension", name=name)
        for number in numbers:
            if (first := home.setdefault(number, name)) != name:
                column = names[number]
                raise DataError("errors.in_two_dimensions", column=column, first=first, second=name)
        dimensions = tuple(node(key, *parts_of(members)) for key, members in below.items())
        given = np.array([spec.dimension_weights[k] for k in below if k in spec.dimension_weights])
        weights = given / given.sum() if len(given) else None
        return Node(name, np.array(numbers, dtype=np.intp), dimensions, weights)

    tree = node(ROOT, (), spec.dimensions)
    if strays := [name for number, name in enumerate(names) if number not in home]:
        raise stray_columns("errors.in_no_dimension", strays)
    return tree
