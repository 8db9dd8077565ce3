"""The option `dimensions`: a tree of names, of any depth, whose leaves are columns."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pcarank.messages.errors import DataError, suggestion
from pcarank.spec.checks import as_mapping, invalid, is_list

RANKING_COLUMNS = ("rank", "score", "score_100", "grade")
MOST_LEVELS = 20

Dimensions = Mapping[str, Any]
"""Each value is further dimensions, or a tuple of columns that may end with further dimensions."""


class Branch(NamedTuple):
    """One dimension, with what lies directly below it."""

    path: tuple[str, ...]
    columns: tuple[Hashable, ...]
    below: Dimensions

    @property
    def name(self) -> str:
        return self.path[-1]


def level_name(depth: int) -> str:
    """From 0: dimension, subdimension, subdimension_2 and so on."""
    return ("dimension", "subdimension")[depth] if depth < 2 else f"subdimension_{depth}"


def branches(dimensions: Dimensions, above: tuple[str, ...] = ()) -> Iterator[Branch]:
    """Each dimension, followed by those within it."""
    for name, members in dimensions.items():
        branch = Branch((*above, name), *parts_of(members))
        yield branch
        yield from branches(branch.below, branch.path)


def parts_of(members: Any) -> tuple[tuple[Hashable, ...], Dimensions]:
    """A dimension's own columns, and the dimensions within it."""
    listed = members if is_list(members) else [members]
    columns: list[Hashable] = []
    below: dict[str, Any] = {}
    for member in listed:
        if isinstance(member, Mapping):
            below |= member
        else:
            columns.append(member)
    return tuple(columns), below


def nested(paths: Mapping[Any, Sequence[str]]) -> dict[str, Any]:
    """The tree, not yet checked, in which each column has these dimensions above it."""
    tree: dict[str, Any] = {}
    for column, path in paths.items():
        below, members = tree, []
        for name in path:
            members = below.setdefault(name, [{}])
            below = members[0]
        members.append(column)
    return tree


def checked_dimensions(option: str, value: object) -> Dimensions:
    seen: set[str] = set()

    def checked(dimensions: object, level: int) -> Dimensions:
        found: dict[str, Any] = {}
        if level > MOST_LEVELS:
            raise DataError("steps.too_deep", limit=MOST_LEVELS)
        for key, members in as_mapping(option, dimensions).items():
            name, (columns, below) = str(key), parts_of(members)
            if name in RANKING_COLUMNS:
                raise DataError("errors.reserved_dimension", name=name)
            if name in seen:
                raise DataError("steps.repeated_dimension", name=name)
            if not columns and not below:
                raise DataError("errors.empty_dimension", name=name)
            for column in columns:
                if isinstance(column, bool) or not isinstance(column, Hashable):
                    raise invalid(option, column, "column")
            seen.add(name)
            below = checked(below, level + 1)
            found[name] = (*columns, below) if columns and below else columns or below
        return found

    is_in_parts = isinstance(value, list | tuple) and not parts_of(value)[0]
    return checked(parts_of(value)[1] if is_in_parts else value, 1)


def in_lasting_order(dimensions: Dimensions) -> Any:
    """TOML puts lists before tables, so dimensions of both kinds become a list of one each."""
    found = {}
    for name, members in dimensions.items():
        columns, below = parts_of(members)
        inner = in_lasting_order(below) if below else ()
        found[name] = (
            (*columns, *([inner] if isinstance(inner, dict) else inner)) if columns else inner
        )
    are_flat = {not parts_of(members)[1] for members in dimensions.values()}
    is_uniform = are_flat == {True} or all(isinstance(of, dict) for of in found.values())
    return found if is_uniform else tuple({name: of} for name, of in found.items())


def check_weights(dimensions: Dimensions, weights: Mapping[str, float]) -> None:
    """The members of a dimension have weights all or none."""
    if not weights:
        return
    if not dimensions:
        raise DataError("errors.weights_without_dimensions")
    every = list(branches(dimensions))
    known = [branch.name for branch in every]
    for name in weights:
        if name not in known:
            raise DataError("errors.unknown_dimension", name=name, hint=suggestion(name, known))
    for _, columns, below in (Branch((), (), dimensions), *every):
        if not (given := {name: weights[name] for name in below if name in weights}):
            continue
        if columns:
            raise DataError("steps.weights_beside_columns", names=list(given), columns=columns)
        if unweighted := [name for name in below if name not in weights]:
            raise DataError("errors.unweighted_dimensions", names=unweighted)
        if not any(given.values()):
            raise invalid("dimension_weights", given, "weights")
