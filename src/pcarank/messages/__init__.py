"""Every sentence the product shows, in English and Chinese.

A key such as ``"notes.constant"`` names the table ``[constant]`` of ``notes.toml``, which holds
one `str.format` template per language. `<name>` in a template is an option, which each interface
spells its own way.
"""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

Lang = Literal["en", "zh"]
LANGUAGES: tuple[Lang, ...] = get_args(Lang)
LISTED_AT_MOST = 10
_OPTION = re.compile(r"<([a-z_]+)>")


class Text:
    """A sentence or phrase that is put into a language only when it is shown.

    A parameter may be another `Text`, or a list or tuple, which is joined and shortened.
    """

    def __init__(self, key: str, /, **params: object) -> None:
        self.key = key
        self.params = params

    def text(self, lang: Lang = "en", spell_option: Callable[[str], str] = str) -> str:
        """In English ("en") or Chinese ("zh")."""
        area, name = self.key.split(".", 1)
        template = _OPTION.sub(lambda option: spell_option(option[1]), catalogue(area)[name][lang])
        phrases = {field: _phrase(value, lang) for field, value in self.params.items()}
        return template.format_map(phrases)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text()!r})"


def say(key: str, lang: Lang, /, **params: object) -> str:
    """The template of `key` in `lang`, filled with `params`."""
    return Text(key, **params).text(lang)


def listing(first: Sequence[object], total: int) -> Sequence[object] | Text:
    """A list of `total` items, of which only the `first` are at hand."""
    first = list(first[:LISTED_AT_MOST])
    if total <= len(first):
        return first
    return Text("common.and_more", first=first, total=total)


def printable(text: object) -> str:
    """Text from a file, less the control characters that would steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]", " ", str(text))


@cache
def catalogue(area: str) -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads((Path(__file__).parent / f"{area}.toml").read_text(encoding="utf-8"))


def _phrase(value: Any, lang: Lang) -> Any:
    if isinstance(value, Text):
        return value.text(lang)
    if not isinstance(value, list | tuple):
        return value
    if len(value) > LISTED_AT_MOST:
        return _phrase(listing(value, len(value)), lang)
    return say("common.comma", lang).join(str(_phrase(item, lang)) for item in value)
