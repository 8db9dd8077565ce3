"""Objects that cannot be changed, with tables that are computed when first asked for."""

from collections.abc import Callable
from typing import Any, Generic, NoReturn, Self, TypeVar, overload

Value = TypeVar("Value")


class Immutable:
    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")


class table(Generic[Value]):
    """A cached pandas object. Each reader gets a copy, so that edits do not stick."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self._slot = compute, f"_cached_{compute.__name__}"
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...

    @overload
    def __get__(self, instance: object, owner: type) -> Value: ...

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        cache = vars(instance)
        if self._slot not in cache:
            cache[self._slot] = self._compute(instance)
        return None if cache[self._slot] is None else cache[self._slot].copy()
