"""What gets past an error or undoes a guess, as options that each interface words its own way."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from pcarank.messages import Lang, Text, say

_EXTENDED = (
    *("exclude", "drop_rows", "keep_rows", "categorical"),
    *("directions", "transform", "missing_codes", "rescale", "where", "ordinal"),
)


class Remedy(Text):
    """`evaluate(data, **{**options, **remedy.options})` applies it; `text` says what it does."""

    def __init__(self, key: str, options: Mapping[str, Any], /, **params: object) -> None:
        super().__init__(key, **params)
        self.options = dict(options)
        self.changes = dict(options)
        """`options`, less what they repeat of those that were given."""

    def after(self, given: Mapping[str, Any]) -> "Remedy":
        """This remedy with the lists and mappings of `given` extended, not replaced."""
        options = dict(self.options)
        for key in filter(given.get, options.keys() & _EXTENDED):
            old, new = given[key], options[key]
            is_mapping = isinstance(new, dict)
            if is_mapping and not isinstance(old, Mapping):
                old = dict.fromkeys(old, ()) if key == "ordinal" else {"*": old}
            options[key] = {**old, **new} if is_mapping else list(dict.fromkeys([*old, *new]))
        extended = Remedy(self.key, options, **self.params)
        extended.changes = self.changes
        return extended


class Spelling(NamedTuple):
    """How an interface writes an option's name, and a remedy's options with their values."""

    name: Callable[[str], str]
    options: Callable[[Remedy], str]


def _as_keywords(remedy: Remedy) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in remedy.options.items())


KEYWORDS = Spelling(str, _as_keywords)


def remedy_lines(remedies: Iterable[Remedy], lang: Lang, spelling: Spelling) -> list[str]:
    return [
        say("remedies.line", lang, remedy=remedy, options=spelling.options(remedy))
        for remedy in remedies
    ]
