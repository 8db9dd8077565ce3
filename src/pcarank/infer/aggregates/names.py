"""What a row's label says about whether the row sums up others."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, cached_property

from pcarank.infer.words import as_words, words

_BRACKETS = re.compile(r"[(（\[][^()（）\n]*[)）\]]|(?<=\D)\d?\)$|\*+$", re.MULTILINE)
_TICKER = re.compile(r"[A-Z.]{1,5}")


class Word(IntEnum):
    NONE = 0
    OFTEN_A_NAME = 1
    SELDOM_A_NAME = 2
    NEVER_A_NAME = 3


_LISTS = {
    Word.NEVER_A_NAME: "rows.never_names",
    Word.SELDOM_A_NAME: "rows.seldom_names",
    Word.OFTEN_A_NAME: "rows.often_names",
}


class Names:
    """The distinct text labels of one column, with each as words and without its brackets."""

    def __init__(self, labels: Iterable[object]) -> None:
        self.labels = list(dict.fromkeys([label for label in labels if isinstance(label, str)]))
        # All at once, since most tables have none of the words and need no more than this.
        lines = "\0".join(self.labels).replace("\n", " ").replace("\0", "\n")
        self._text = as_words(_BRACKETS.sub(" ", lines) if re.search(r"[)）\]*]", lines) else lines)
        self._tokens = set(self._text.split())

    @cached_property
    def plain(self) -> dict[str, str]:
        return dict(zip(self.labels, map(str.strip, self._text.split("\n")), strict=False))

    def may_hold(self, *lists: str) -> bool:
        """Whether any label may have a word of these lists."""
        tokens, unspaced = _keys(lists)
        if not self._tokens.isdisjoint(tokens):
            return True
        return not self._text.isascii() and any(word in self._text for word in unspaced)

    def summary_words(self) -> dict[str, Word]:
        if not self.may_hold(*_LISTS.values()):
            return {}
        are_tickers = 2 * sum(bool(_TICKER.fullmatch(label)) for label in self.labels) > len(
            self.labels
        )
        found = {}
        for label, plain in self.plain.items():
            word = next(
                (word for word, key in _LISTS.items() if _pattern(key).fullmatch(plain)), None
            )
            # ALL is a share among shares, and "Population, total" an indicator.
            is_name = (
                are_tickers and len(label) <= 4 and label.isupper()
            ) or ", total" in label.lower()
            if word is not None and not label.startswith(("=", "@", "+")):
                found[label] = Word.OFTEN_A_NAME if is_name else word
        return found


def is_unspaced(word: str) -> bool:
    """In Chinese, Japanese and Korean, a word may be part of a longer run of letters."""
    return max(word) >= "\u2e80"


@cache
def _keys(lists: tuple[str, ...]) -> tuple[frozenset[str], tuple[str, ...]]:
    entries = [entry.split("=")[0].strip("~ ") for key in lists for entry in words(key)]
    tokens = frozenset(max(entry.split(), key=len) for entry in entries)
    return tokens, tuple(filter(is_unspaced, entries))


@cache
def _pattern(key: str) -> re.Pattern[str]:
    def expression(entry: str) -> str:
        if entry.startswith("~"):
            before = (
                ".{0,8}"
                if is_unspaced(entry)
                else ".{1,40}"
                if entry[1] == " "
                else "(?:.{1,40} )?"
            )
            return before + entry[1:]
        return entry.replace("~", " .{1,40}")

    return re.compile("|".join(map(expression, words(key))))
