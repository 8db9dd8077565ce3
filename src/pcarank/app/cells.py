"""The table of columns: what each cell shows of the options, and what an edit does to them."""

import re
from collections.abc import Sequence
from typing import Any

from pcarank.app import typed
from pcarank.app.options import (
    OF_INDICATORS,
    SINGLE_ROLES,
    UNFINISHED,
    Options,
    changed,
    forgetting,
    paths_of,
    without,
)
from pcarank.app.reading import Preview
from pcarank.load import typed_direction, typed_number, typed_transform
from pcarank.messages import LANGUAGES, Text, say
from pcarank.messages.errors import DataError
from pcarank.spec import DESCRIPTIONS
from pcarank.spec.hierarchy import nested
from pcarank.spec.names import ColumnFinder, folded
from pcarank.support.writing import written

INDICATOR_ROLES = ("indicator", "categorical", "ordinal")
CHOICES = {
    "role": ("indicator", "excluded", *SINGLE_ROLES, "categorical", "ordinal"),
    "direction": ("benefit", "cost", *UNFINISHED),
    "transform": ("log", "log1p"),
}
FURTHER = ("per", "transform", "levels", "missing_codes", *DESCRIPTIONS)
LEVEL = "level_"
"""With a number from 0, the cell of a dimension at that depth."""
_SIGNS = {"benefit": "+", "cost": "-"}
_PLACE = Text("app.in_the_table")


class Cells:
    """For one table under one set of options."""

    def __init__(self, options: Options, preview: Preview) -> None:
        self.options = options
        self.guesses = {str(name): str(role) for name, role in preview.overview["role"].items()}
        self._directed = set(preview.dataset.with_default_direction)
        self._paths = paths_of(options)
        self._finder = ColumnFinder(list(self.guesses))

    @property
    def depth(self) -> int:
        return max(map(len, self._paths.values()), default=0)

    def role(self, name: str) -> str:
        options = self.options
        if name in options.get("exclude", ()):
            return "excluded"
        for role in ("id", "time", "row_weights"):
            if options.get(role) == name:
                return role
        for role in ("categorical", "ordinal"):
            if name in options.get(role, ()):
                return role
        guess = self.guesses[name]
        if guess == "indicator" or name in options.get("directions", ()):
            return "indicator"
        return guess if guess in SINGLE_ROLES and options.get(guess, name) == name else "excluded"

    def row(self, name: str) -> dict[str, str]:
        """The text of the cells that apply to this column."""
        role, options = self.role(name), self.options
        if role not in INDICATOR_ROLES:
            return {"role": role}
        path = self._paths.get(name, ())
        cells = {"role": role, **{f"{LEVEL}{k}": level for k, level in enumerate([*path, ""])}}
        cells |= {key: options.get(key, {}).get(name, "") for key in DESCRIPTIONS}
        cells["missing_codes"] = typed.NUMBERS.write(options.get("missing_codes", {}).get(name, ()))
        directions = options.get("directions", {})
        if role == "categorical":
            levels = {c.partition("=")[2]: of for c, of in directions.items() if _is_of(c, name)}
            return cells | {"levels": "; ".join(f"{c}={of}" for c, of in levels.items())}
        if role == "ordinal":
            cells["levels"] = typed.WORDS.write(options["ordinal"][name])
        cells["per"] = options.get("per", {}).get(name, "")
        cells["transform"] = options.get("transform", {}).get(name, "").replace("none", "")
        default = "+" if name in self._directed or self.guesses[name] != "indicator" else ""
        return cells | _direction_cells(directions.get(name, default))

    def set(self, name: str, cell: str, text: str) -> None:
        """Read the text or refuse it."""
        text = text.strip()
        if cell != "role" and cell not in self.row(name):
            if not text:
                return
            is_level = cell.startswith(LEVEL) and self.role(name) in INDICATOR_ROLES
            key = "app.level_above_first" if is_level else "app.cell_does_not_apply"
            raise DataError(key, column=name, text=text)
        if cell == "role":
            self._set_role(name, _choice("role", text) or _refuse_role(name, text))
        elif cell.startswith(LEVEL):
            self._set_level(name, int(cell.removeprefix(LEVEL)), text)
        elif cell == "direction":
            self._set_direction(name, text)
        elif cell == "best":
            self._put("directions", name, _best(name, text) if text else self._sign(name))
        elif cell == "levels":
            self._set_levels(name, text)
        elif cell == "transform":
            self._put(cell, name, _choice(cell, text) or typed_transform(text, name, _PLACE))
        elif cell == "per":
            self._put(cell, name, text and list(self.guesses)[self._finder.find(text, "per")])
        else:
            self._put(cell, name, typed.NUMBERS.read(text) if cell == "missing_codes" else text)

    def paste(self, names: Sequence[str], keys: Sequence[str], lines: list[list[str]]) -> None:
        """A block of cells, from the first of `names` down and from the first of `keys` across.

        Lines that begin with a column's name go to that column, in whatever order they are.
        """
        places = [self._finder.get(line[0]) for line in lines]
        if None not in places and all(len(line) > 1 for line in lines) and keys[0] != "per":
            every = list(self.guesses)
            names = [every[place] for place in places if place is not None]
            lines = [line[1:] for line in lines]
        if len(lines) > len(names) or max(map(len, lines)) > len(keys):
            raise DataError("app.paste_too_large", rows=len(lines), columns=max(map(len, lines)))
        above: dict[str, str] = {}
        for name, line in zip(names, lines, strict=False):
            for key, text in zip(keys, line, strict=False):
                if key.startswith(LEVEL) and self.role(name) in INDICATOR_ROLES:
                    if text.strip() not in ("", above.get(key)):
                        above = {level: of for level, of in above.items() if level < key}
                    # Excel copies a merged cell into its first row alone.
                    text = above[key] = text.strip() or above.get(key, "")
                self.set(name, key, text)

    def _put(self, option: str, name: str, value: Any) -> None:
        others = self.options.get(option, {})
        is_empty = value in (None, "", [])
        self._change({option: without(others, [name]) if is_empty else {**others, name: value}})

    def _change(self, changes: Options) -> None:
        self.options = changed(self.options, changes)

    def _set_role(self, name: str, role: str) -> None:
        if role == (before := self.role(name)):
            return
        cleared = [*SINGLE_ROLES, "exclude"]
        if role in (*INDICATOR_ROLES, "group"):
            cleared += OF_INDICATORS if role == "group" else ["categorical", "ordinal"]
            directions = self.options.get("directions", {})
            kept = {c: of for c, of in directions.items() if not _is_of(c, name)}
            self._change({"directions": without(kept, [name]) if role == "categorical" else kept})
        self.options = options = forgetting(self.options, [name], cleared)
        if role in SINGLE_ROLES:
            self._change({role: name})
        elif role == "ordinal":
            self._change({role: {**options.get(role, {}), name: []}})
        elif role != "indicator":
            option = "exclude" if role == "excluded" else role
            self._change({option: [*options.get(option, ()), name]})
        elif before not in INDICATOR_ROLES and name not in options.get("directions", ()):
            # A direction makes an indicator of a column that looks like none.
            self._put("directions", name, "+")
        if role in INDICATOR_ROLES and name not in options.get("columns", [name]):
            self._change({"columns": [*options["columns"], name]})

    def _set_level(self, name: str, level: int, text: str) -> None:
        path = self._paths.get(name, ())
        self._paths[name] = (*path[:level], text, *path[level + 1 :]) if text else path[:level]
        self._change({"dimensions": nested(self._paths)})

    def _set_direction(self, name: str, text: str) -> None:
        if (kind := _choice("direction", text)) is None:
            self._put("directions", name, typed_direction(text, name, _PLACE))
        elif kind in _SIGNS or kind != self.row(name)["direction"]:
            self._put("directions", name, _SIGNS.get(kind, kind))

    def _sign(self, name: str) -> str:
        """Without its numbers, a target or an interval is a benefit again; a cost stays one."""
        return "-" if self.row(name)["direction"] == "cost" else "+"

    def _set_levels(self, name: str, text: str) -> None:
        if self.role(name) == "ordinal":
            self._change({"ordinal": {**self.options["ordinal"], name: typed.words(text)}})
            return
        kept = {
            c: of for c, of in self.options.get("directions", {}).items() if not _is_of(c, name)
        }
        levels = typed.pairs(text).items()
        given = {f"{name}={c}": typed_direction(of, name, _PLACE) for c, of in levels}
        self._change({"directions": kept | given})


def _is_of(level: str, column: str) -> bool:
    return level.startswith(f"{column}=")


def _direction_cells(direction: Any) -> dict[str, str]:
    if isinstance(direction, list):
        return {"direction": "interval", "best": " ~ ".join(map(written, direction))}
    if not isinstance(direction, str):
        return {"direction": "target", "best": written(direction)}
    kinds = {sign: kind for kind, sign in _SIGNS.items()}
    return {"direction": kinds.get(direction, direction), "best": ""}


def _choice(cell: str, text: str) -> str | None:
    """The choice that has this key, or this label in any language."""
    for choice in CHOICES[cell]:
        labels = (say(f"app.{cell}_{choice}", lang) for lang in LANGUAGES)
        if folded(text) in map(folded, (choice, *labels)):
            return choice
    return None


def _refuse_role(name: str, text: str) -> str:
    roles = [Text(f"app.role_{role}") for role in CHOICES["role"]]
    raise DataError("app.unknown_role", column=name, text=text, roles=roles)


def _best(name: str, text: str) -> Any:
    """Here 1 and -1 are numbers, and 1,000 is one number."""
    if (target := typed_number(text)) is not None:
        return target
    ends = [typed_number(end) for end in re.split("[~～:：至到]|to", text)]
    if len(ends) == 2 and None not in ends:
        text = "{!r}:{!r}".format(*ends)
    try:
        return typed_direction(text, name, _PLACE)
    except DataError as error:
        if error.code == "reversed_interval":
            raise
        raise DataError("app.not_a_best_value", column=name, text=text) from None
