"""Options as the flags that give them, ready to paste into a shell."""

import os
import shlex
from collections.abc import Iterator
from typing import Any

from pcarank.messages.remedies import Remedy, Spelling

_ONLY_IN_TOML = ("dimensions", "dimension_weights", "directions", "data", "format")


def _flag(option: str) -> str:
    if option == "transform":
        return "--log"
    return option if option in _ONLY_IN_TOML else f"--{option.replace('_', '-')}"


def _flags(remedy: Remedy) -> str:
    words: list[str] = []
    for option, value in remedy.options.items():
        # Flags add to a mapping that was given, but replace a TOML file's list.
        words += _words(option, remedy.changes[option] if isinstance(value, dict) else value)
    return " ".join(map(_quoted, words))


def _words(option: str, value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        yield _flag(option if value else f"no_{option}")
    elif option == "directions":
        for column, sign in value.items():
            yield from ("--benefit" if sign == "+" else "--cost", str(column))
    elif option == "transform":
        for column, kind in value.items():
            yield from ("--no-log" if kind == "none" else f"--{kind}", str(column))
    elif option == "ordinal":
        for column, levels in value.items():
            yield from ("--ordinal", f"{column}={','.join(levels)}")
    elif option == "where":
        for column, levels in value.items():
            listed = [str(level) for level in (levels if isinstance(levels, list) else [levels])]
            for item in listed if "," in "".join(listed) else [",".join(listed)]:
                yield from ("--where", f"{column}={item}")
    elif isinstance(value, dict):
        for column, numbers in value.items():
            listed = numbers if isinstance(numbers, list) else [numbers]
            yield from (_flag(option), f"{column}={','.join(f'{n:.15g}' for n in listed)}")
    else:
        for item in value if isinstance(value, list) else [value]:
            yield from (_flag(option), str(item).replace("\t", "tab"))


def _quoted(word: str) -> str:
    if word.isalnum() or shlex.quote(word) == word:
        return word
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


FLAGS = Spelling(_flag, _flags)
