"""The one error that bad data or options raise."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from pcarank.messages import Lang, Text


class DataError(ValueError):
    """Bad data or options. The message names the cause and the fix; `text` translates it."""

    def __init__(self, key: str, /, **params: object) -> None:
        super().__init__(key)
        self.message = Text(key, **params)
        self.source: str | None = None

    def text(self, lang: Lang = "en") -> str:
        if self.source is None:
            return self.message.text(lang)
        return Text("common.in_source", source=self.source, message=self.message).text(lang)

    def __str__(self) -> str:
        return self.text()


@contextmanager
def error_source(source: str | None) -> Iterator[None]:
    """Name the file `source` in any `DataError` that does not name one yet."""
    try:
        yield
    except DataError as error:
        error.source = error.source or source
        raise


def nearest(typed: object, choices: Iterable[object]) -> str | None:
    """The choice most like what was typed, if any is much like it."""
    by_folded = {str(choice).casefold(): str(choice) for choice in choices}
    folded = str(typed).casefold()
    alike = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.5)
    alike += [choice for choice in by_folded if folded and folded in choice]
    return by_folded[alike[0]] if alike else None


def suggestion(typed: object, choices: Collection[object]) -> Text:
    """The nearest choice or, where none is near, all of them."""
    near = nearest(typed, choices)
    if near is None:
        return Text("common.choose_from", choices=list(choices))
    return Text("common.did_you_mean", nearest=near)
