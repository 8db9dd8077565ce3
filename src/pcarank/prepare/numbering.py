"""Options that name columns, in terms of the indicators' numbers."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from pcarank.core.tree import ROOT, Node, NodeName
from pcarank.load import Dataset, Table
from pcarank.messages.errors import DataError
from pcarank.prepare.columns import Columns
from pcarank.prepare.directions import Directions
from pcarank.spec import Column, Direction, Spec
from pcarank.spec.hierarchy import Dimensions, parts_of
from pcarank.spec.names import ColumnFinder, stray_columns
from pcarank.support.arrays import Names


class Numbering:
    """From names in the options to the numbers of indicators; excluded or empty ones drop out."""

    def __init__(self, table: Table, columns: Columns) -> None:
        self._names, self._columns = table.names, columns
        self._finder = ColumnFinder(table.names)

    def of(self, names: Iterable[Column], option: str) -> list[int]:
        """A categorical column stands for its dummies."""
        found = (self._names[position] for position in self._finder.find_all(names, option))
        return [number for name in found for number in self._numbers.get(name, ())]

    @cached_property
    def _numbers(self) -> dict[Column, list[int]]:
        numbers = {name: [number] for number, name in enumerate(self._columns.names)}
        for number in np.flatnonzero(self._columns.is_dummy).tolist():
            numbers.setdefault(self._columns.sources[number], []).append(number)
        return numbers


def directions_of(dataset: Dataset, columns: Columns) -> Directions:
    given: dict[int, Direction] = {}
    numbering, names = Numbering(dataset.table, columns), columns.names
    for name, direction in dataset.spec.directions.items():
        numbers = numbering.of([name], "directions")
        if len(numbers) > 1:
            raise DataError("categories.direction_of_column", column=name, level=names[numbers[0]])
        for number in numbers:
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
