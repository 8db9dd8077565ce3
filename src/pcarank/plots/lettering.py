"""The bundled font, and text measured and cut to fit without a renderer."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.text import Text

from pcarank.messages import printable

FAMILY = "pcarank Sans"
FONT_FILE = Path(__file__).parent / "fonts" / "pcarank-sans.ttf"
COMMON_FONT_FILE = FONT_FILE.with_name("pcarank-sans-common.ttf")
"""The same glyphs, less the rarer Chinese characters."""
SIZE, SMALL, SMALLEST = 8.0, 7.0, 5.0
LINE = 1.12
"""The height of a line of text, in ems."""

# A line may break after a space or a Chinese character, but not before closing punctuation.
_BREAK = re.compile(r"(?<=[ _/\u4e00-\u9fff，、）])(?![），、])")


def register_font() -> None:
    """Make the font known under its own name, so that it is there when a user saves later."""
    if all(font.name != FAMILY for font in reversed(fontManager.ttflist)):
        fontManager.addfont(FONT_FILE)


def prefer_common_font(figure: Figure) -> None:
    """Embedding a font in a PDF takes time in proportion to all its glyphs, used or not."""
    has_glyph = _font(COMMON_FONT_FILE).get_char_index
    for text in figure.findobj(Text):
        characters = map(ord, text.get_text().replace("\n", ""))
        if text.get_fontfamily() == [FAMILY] and all(map(has_glyph, characters)):
            text.get_fontproperties().set_file(COMMON_FONT_FILE)


def covers(text: str) -> bool:
    return all(_advance(character) is not None for character in text.replace("\n", ""))


def width_of(text: str, size: float = SIZE) -> float:
    return size * max(sum(_advance(c) or 1 for c in line) for line in text.split("\n"))


def widest(texts: Iterable[str], size: float = SIZE) -> float:
    return max((width_of(text, size) for text in texts), default=0)


def fitted(name: object, width: float, size: float = SIZE) -> str:
    return all_fitted([name], width, size)[0]


def all_fitted(
    names: Iterable[object], width: float, size: float = SIZE, lines: int = 1
) -> list[str]:
    """Names on at most so many lines. One that is too long loses its end or, if it would then
    look like another, its middle."""
    # The font's curly apostrophe is as wide as a Chinese character.
    texts = [" ".join(printable(name).replace("’", "'").split()) for name in names]
    short = {text: _cut(text, width / size, lines, kept_of_end=0) for text in texts}
    alike = Counter(short.values())
    return [
        short[text] if alike[short[text]] == 1 else _cut(text, width / size, lines, kept_of_end=0.5)
        for text in texts
    ]


def number(value: float, decimals: int) -> str:
    """With a true minus sign, and none on a zero."""
    plain = decimals <= 6 and abs(value) < 1e7
    return (f"{value:z,.{decimals}f}" if plain else f"{value:z.3g}").replace("-", "−")


def decimals_for(largest: float, digits: int = 3) -> int:
    """The decimal places that show `digits` significant digits of the largest value."""
    return max(0, digits - 1 - math.floor(math.log10(largest))) if largest > 0 else digits - 1


def _cut(text: str, ems: float, lines: int, kept_of_end: float) -> str:
    reach = _reach(text, ems)
    if reach == len(text):
        return text
    if lines > 1:
        breaks = [found.start() for found in _BREAK.finditer(text, 0, reach + 1)]
        at = max((at for at in breaks if reach / 2 <= at <= reach), default=reach)
        return f"{text[:at].rstrip()}\n{_cut(text[at:].lstrip(), ems, lines - 1, kept_of_end)}"
    ems -= width_of("...", 1)
    head = text[: _reach(text, (1 - kept_of_end) * ems)]
    tail = text[len(text) - _reach(text[::-1], kept_of_end * ems) :]
    return f"{head.rstrip()}...{tail.lstrip()}"


def _reach(text: str, ems: float) -> int:
    """How many leading characters fit."""
    for count, character in enumerate(text):
        ems -= _advance(character) or 1
        if ems < -1e-9:
            return count
    return len(text)


@cache
def _advance(character: str) -> float | None:
    """In ems; `None` for a character that the font lacks."""
    font = _font(FONT_FILE)
    glyph = font.get_char_index(ord(character))
    if not glyph:
        return None
    return font.load_glyph(glyph, LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


@cache
def _font(file: Path) -> FT2Font:
    return FT2Font(str(file))
