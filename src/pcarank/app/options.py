"""The options that the page edits: the keywords of `evaluate`, as plain values that JSON holds."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import CN_REGIONS, DESCRIPTIONS, EVERY_COLUMN, Spec
from pcarank.spec.hierarchy import branches, nested, parts_of
from pcarank.spec.names import ColumnFinder

Options = Mapping[str, Any]
Rename = Callable[[str], str | None]

SINGLE_ROLES = ("id", "time", "row_weights", "group")
OF_INDICATORS = (
    *("columns", "directions", "dimensions", "per", "transform"),
    *("unscaled", "categorical", "ordinal"),
)
OF_COLUMNS = (
    *SINGLE_ROLES,
    *OF_INDICATORS,
    *DESCRIPTIONS,
    *("exclude", "carry", "grade_weights", "missing_codes"),
)
UNFINISHED = ("target", "interval")
"""Directions that were chosen, and still lack their numbers."""


class Replacement(Remedy):
    """A remedy whose lists take the place of those that were given."""

    def after(self, given: Options) -> Remedy:
        return self


def changed(options: Options, changes: Options) -> dict[str, Any]:
    """An option that is `None` or empty is not set."""
    merged = {key: of for key, of in {**options, **changes}.items() if of not in (None, [], {}, ())}
    plain: dict[str, Any] = json.loads(json.dumps(merged, default=str))
    return plain


def without(options: Options, keys: Collection[str]) -> dict[str, Any]:
    return {key: of for key, of in options.items() if key not in keys}


def only(options: Options, keys: Collection[str]) -> dict[str, Any]:
    return {key: of for key, of in options.items() if key in keys}


def remedied(options: Options, remedy: Remedy) -> Options:
    """The changes that a remedy makes to `options`, which may say more than the run was given."""
    changes = type(remedy)(remedy.key, remedy.changes).after(options).options
    # These two may be written in several ways, and the controls know one.
    varied = only(changes, ("where", "missing_codes"))
    return changes | only(Spec.of(**varied).options(), varied)


def paths_of(options: Options) -> dict[str, tuple[str, ...]]:
    """The dimensions above each column, outermost first."""
    tree = parts_of(options.get("dimensions", {}))[1]
    return {str(column): branch.path for branch in branches(tree) for column in branch.columns}


def dimension_names(options: Options) -> list[str]:
    return list(dict.fromkeys(name for path in paths_of(options).values() for name in path))


def renamed(options: Options, rename: Rename, keys: Collection[str] = OF_COLUMNS) -> Options:
    """With other names for the columns. What is said of one that becomes `None` is dropped."""
    others = {*dimension_names(options), EVERY_COLUMN}
    categorical = options.get("categorical", ())

    def new_name(name: Any, key: str) -> str | None:
        name = str(name)
        column, _, level = name.partition("=")
        if key == "directions" and level and column in categorical:
            return (new := rename(column)) and f"{new}={level}"
        is_no_column = key in (*DESCRIPTIONS, "missing_codes") and name in others
        return name if is_no_column or (key, name) == ("group", CN_REGIONS) else rename(name)

    changes: dict[str, Any] = {}
    for key, value in only(options, keys).items():
        if key == "dimensions":
            paths = paths_of(options).items()
            changes[key] = nested({new: path for c, path in paths if (new := rename(c))})
        elif isinstance(value, Mapping):
            changes[key] = {new: of for c, of in value.items() if (new := new_name(c, key))}
        elif isinstance(value, list):
            changes[key] = [new for c in value if (new := new_name(c, key))]
        elif not isinstance(value, bool):
            changes[key] = new_name(value, key)
    if "per" in changes:
        changes["per"] = {c: new for c, of in changes["per"].items() if (new := rename(of))}
    return changed(options, changes)


def forgetting(options: Options, names: Collection[str], keys: Collection[str]) -> Options:
    """`options`, less what those of `keys` say of these columns. A denominator stays one."""
    kept = renamed(options, lambda name: None if name in names else name, {*keys} - {"per"})
    if "per" not in keys:
        return kept
    return changed(kept, {"per": without(options.get("per", {}), names)})


def respelled(options: Options, names: Sequence[str]) -> tuple[Options, list[str]]:
    """With columns spelled as in the table; and those that the table does not have."""
    finder, absent = ColumnFinder(names), {}

    def spelling(name: str) -> str:
        if (position := finder.get(name)) is None:
            absent[name] = True
        return name if position is None else names[position]

    return renamed(options, spelling), list(absent)


def applicable(options: Options, absent: Collection[str] = ()) -> Options:
    """What a run is given. The rest is kept for when its column is an indicator again."""
    options = renamed(options, lambda name: None if name in absent else name)
    others = only(options, ("id", "time", "row_weights")).values()
    options = forgetting(options, {*options.get("exclude", ()), *others}, OF_INDICATORS)
    for column, direction in options.get("directions", {}).items():
        if direction in UNFINISHED:
            benefit = Remedy("app.as_benefit", {"directions": {column: "+"}})
            raise DataError(f"app.incomplete_{direction}", benefit, column=column)
    if "indicators" in options:
        return options
    weights = only(options.get("dimension_weights", {}), dimension_names(options))
    return changed(options, {"dimension_weights": weights})
