"""What the user says of each column, and the options of `evaluate` that this amounts to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pcarank.messages.errors import DataError
from pcarank.spec import Column, Direction, Spec

SINGLE_ROLES = ("id", "time", "row_weights", "group")
ROLES = ("indicator", *SINGLE_ROLES, "excluded")
NUMBERS_OF = {"benefit": (), "cost": (), "target": ("best",), "interval": ("low", "high")}
_DIRECTION_WITH = {number: way for way, numbers in NUMBERS_OF.items() for number in numbers}


@dataclass(frozen=True)
class Choice:
    """One row of the editable table. `None` is an empty cell."""

    role: str
    direction: str | None = None
    best: float | None = None
    low: float | None = None
    high: float | None = None
    dimension: str | None = None


class ColumnEdits:
    """Edits by column name, so that they carry over to a corrected copy of the file."""

    def __init__(self, spec: Spec) -> None:
        self._edits = {name: _cells_of(way) for name, way in spec.directions.items()}
        for dimension, members in spec.dimensions.items():
            for name in members:
                self.set(name, "dimension", dimension)
        for role in SINGLE_ROLES:
            if (name := getattr(spec, role)) is not None:
                self.set(name, "role", role)

    def set(self, name: Column, cell: str, value: Any) -> None:
        if cell == "role" and value in SINGLE_ROLES:
            for edits in self._edits.values():
                if edits.get("role") == value:
                    del edits["role"]
        edits = self._edits.setdefault(name, {})
        edits[cell] = (value.strip() or None) if isinstance(value, str) else value
        if value is not None and cell in _DIRECTION_WITH:
            edits["direction"] = _DIRECTION_WITH[cell]

    def has_direction(self, name: Column) -> bool:
        return self._edits.get(name, {}).get("direction") is not None

    def excluded(self) -> list[Column]:
        return [name for name, edits in self._edits.items() if edits.get("role") == "excluded"]

    def choices(self, guesses: Mapping[Column, str]) -> dict[Column, Choice]:
        """The edits laid over the roles that were guessed; a chosen role displaces a guess."""
        chosen = {self._edits.get(name, {}).get("role") for name in guesses}
        open_roles = {"indicator", *(role for role in SINGLE_ROLES if role not in chosen)}
        return {
            name: _applying(guess if guess in open_roles else "excluded", self._edits.get(name, {}))
            for name, guess in guesses.items()
        }


def column_options(
    choices: Mapping[Column, Choice], guesses: Mapping[Column, str], excluded: list[Column]
) -> dict[str, Any]:
    indicators = {name: choice for name, choice in choices.items() if choice.role == "indicator"}
    singles = {choice.role: name for name, choice in choices.items() if choice.role in SINGLE_ROLES}
    left_out = [name for name, choice in choices.items() if choice.role == "excluded"]
    if "id" in singles:
        # What `evaluate` leaves out by itself is left to it, so that its notes say why.
        left_out = [name for name in left_out if guesses[name] in ROLES or name in excluded]
    directions = {name: _direction(name, choice) for name, choice in indicators.items()}
    dimensions = dimensions_of(choices)
    return {**singles, "exclude": left_out, "directions": directions, "dimensions": dimensions}


def dimensions_of(choices: Mapping[Column, Choice]) -> dict[str, list[Column]]:
    dimensions: dict[str, list[Column]] = {}
    for name, choice in choices.items():
        if choice.dimension is not None:
            dimensions.setdefault(choice.dimension, []).append(name)
    return dimensions


def _applying(guess: str, edits: Mapping[str, Any]) -> Choice:
    """Cells that do not apply are empty, but are remembered for when they apply again."""
    choice = Choice(edits.get("role") or guess)
    if choice.role != "indicator":
        return choice
    direction = edits.get("direction") or "benefit"
    cells: dict[str, Any] = {
        cell: edits.get(cell) for cell in (*NUMBERS_OF[direction], "dimension")
    }
    return replace(choice, direction=direction, **cells)


def _cells_of(direction: Direction) -> dict[str, Any]:
    if isinstance(direction, str):
        return {"direction": "benefit" if direction == "+" else "cost"}
    if isinstance(direction, tuple):
        return {"direction": "interval", "low": direction[0], "high": direction[1]}
    return {"direction": "target", "best": direction}


def _direction(name: Column, choice: Choice) -> Direction:
    if choice.direction in ("benefit", "cost"):
        return "+" if choice.direction == "benefit" else "-"
    if choice.best is not None:
        return choice.best
    if choice.low is not None and choice.high is not None:
        return choice.low, choice.high
    raise DataError(f"app.incomplete_{choice.direction}", column=name)
