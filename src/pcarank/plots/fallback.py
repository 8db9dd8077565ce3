"""Installed fonts, for the characters that the bundled one lacks."""

import os
import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib.axes import Axes
from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from pcarank.plots.lettering import FAMILY, FONT_FILE, covers

_PREFERRED = ("DejaVu Sans", "Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI")
_PLACEHOLDERS = "Last Resort High-Efficiency"
"""matplotlib's own font of boxes. Unless it is asked for by name, each glyph is a warning."""
_family_of: dict[str, str | None] = {}


def complete_fonts(ax: Axes) -> set[str]:
    """Let text borrow from installed fonts, and give the characters that none of them has."""
    texts = [text for text in ax.findobj(Text) if text.get_fontfamily() == [FAMILY]]
    lacking = {c for text in texts for c in text.get_text() if not covers(c)}
    _find_families(lacking - _family_of.keys())
    for text in texts:
        if needed := {
            _family_of[c] or _PLACEHOLDERS for c in lacking.intersection(text.get_text())
        }:
            # A browser that sets the text itself knows only the last of these.
            text.set_fontfamily([FAMILY, *(f for f in _installed() if f in needed), "sans-serif"])
        # With this set, matplotlib finds no added font by its name. Otherwise the name is better
        # than the file, which would defeat a user's `set_fontfamily`.
        if os.getenv("MPL_IGNORE_SYSTEM_FONTS"):
            text.get_fontproperties().set_file(FONT_FILE)
    return {c for c in lacking if _family_of[c] is None and _has_ink(c)}


def _find_families(characters: set[str]) -> None:
    _family_of.update(dict.fromkeys(characters))
    for family, file in _installed().items() if characters else ():
        if not characters or family == _PLACEHOLDERS:
            return
        with suppress(OSError, RuntimeError):
            font = FT2Font(file)
            found = {c for c in characters if font.scalable and font.get_char_index(ord(c))}
            _family_of.update(dict.fromkeys(found, family))
            characters = characters - found


@cache
def _installed() -> dict[str, str]:
    """Each family's regular file, the likeliest first."""
    # matplotlib's list is as old as its cache.
    for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(file)
    files: dict[str, str] = {}
    for font in sorted(fontManager.ttflist, key=_preference):
        # Other systems have fonts of boxes too, and colour glyphs come out blank.
        if font.name == _PLACEHOLDERS or not any(w in font.name for w in ("Resort", "Color")):
            files.setdefault(font.name, font.fname)
    return files


def _preference(font: FontEntry) -> tuple[object, ...]:
    is_regular = font.style == "normal" and font.weight in (400, "normal", "regular")
    place = _PREFERRED.index(font.name) if font.name in _PREFERRED else len(_PREFERRED)
    return font.name == _PLACEHOLDERS, not is_regular, place, "Sans" not in font.name, font.name


def _has_ink(character: str) -> bool:
    return unicodedata.category(character) != "Cf" and not "\ufe00" <= character <= "\ufe0f"
