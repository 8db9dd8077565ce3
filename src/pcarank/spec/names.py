"""Finding the column that a name in the options means."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

from pcarank.messages.errors import DataError, suggestion
from pcarank.messages.remedies import Remedy
from pcarank.spec.options import Column


class ColumnFinder:
    """Matches names as they are or, failing that, whatever their case, width or padding."""

    def __init__(self, names: Sequence[Column]) -> None:
        self._names = names

    def find(self, name: Column, option: str) -> int:
        position = self.get(name)
        if position is None:
            hint = suggestion(name, self._names)
            raise DataError("errors.unknown_column", column=name, option=option, hint=hint)
        return position

    def find_all(self, names: Iterable[Column], option: str) -> list[int]:
        return [self.find(name, option) for name in names]

    def has_any(self, names: Iterable[Column | None]) -> bool:
        return any(name is not None and self.get(name) is not None for name in names)

    def get(self, name: Column) -> int | None:
        if name in self._exact:
            return self._exact[name]
        matches = self._folded.get(folded(name), [])
        if len(matches) > 1:
            alike = [self._names[match] for match in matches]
            raise DataError("errors.ambiguous_column", column=name, matches=alike)
        return matches[0] if matches else None

    @cached_property
    def _exact(self) -> dict[Column, int]:
        return {name: position for position, name in enumerate(self._names)}

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self._names):
            positions.setdefault(folded(name), []).append(position)
        return positions


def stray_columns(key: str, columns: list[Column]) -> DataError:
    return DataError(key, Remedy("remedies.exclude", {"exclude": columns}), columns=columns)


def folded(name: Column) -> str:
    return "".join(unicodedata.normalize("NFKC", str(name)).casefold().split())
