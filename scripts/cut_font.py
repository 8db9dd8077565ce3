"""Cut the fonts of the figures from Noto Sans CJK SC, as in Debian's fonts-noto-cjk.

Usage: python scripts/cut_font.py NotoSansCJK-Regular.ttc

The outlines become TrueType, the only kind that matplotlib embeds in a PDF as a valid Type 42 font.
"""

import sys
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

FAMILY = "pcarank Sans"
FOLDER = Path(__file__).parent.parent / "src/pcarank/plots/fonts"
BLOCKS_BEYOND_GBK = [
    (0x0020, 0x007E),  # ASCII
    (0x00A0, 0x024F),  # Latin with accents
    (0x0370, 0x04FF),  # Greek and Cyrillic
    (0x1E00, 0x1EFF),  # Vietnamese
    (0x2010, 0x2027),  # dashes and quotes
    (0x2030, 0x22FF),  # currencies, arrows and mathematics
    (0x3380, 0x33DF),  # units such as ㎡
]
# In thousandths of an em: a tenth of a pixel for 8-point text at 300 dpi.
CURVE_TOLERANCE = 3
ASCENT, DESCENT = 880, -200


def is_wanted(code):
    in_block = any(first <= code <= last for first, last in BLOCKS_BEYOND_GBK)
    return in_block or (code > 0xFF and bool(chr(code).encode("gbk", "ignore")))


def is_common(code):
    """All but the Chinese characters beyond the 3,755 of GB2312's first level."""
    is_han = 0x3400 <= code <= 0xFAFF
    return is_wanted(code) and (
        not is_han or b"\xb0" <= chr(code).encode("gb2312", "ignore") < b"\xd8"
    )


def as_truetype(glyph):
    pen = TTGlyphPen(None)
    glyph.draw(Cu2QuPen(pen, CURVE_TOLERANCE, reverse_direction=True))
    return pen.glyph(dropImpliedOnCurves=True)


def cut(collection, holds, target):
    fonts = TTCollection(collection, lazy=True).fonts
    source = next(font for font in fonts if font["name"].getDebugName(1) == "Noto Sans CJK SC")
    characters = {code: name for code, name in source.getBestCmap().items() if holds(code)}
    names = list(dict.fromkeys([".notdef", *(characters[code] for code in sorted(characters))]))
    outlines = source.getGlyphSet()
    glyphs = {name: as_truetype(outlines[name]) for name in names}

    builder = FontBuilder(source["head"].unitsPerEm)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(characters)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({n: (outlines[n].width, glyphs[n].xMin) for n in names})
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    credits = {"copyright": 0, "licenseDescription": 13, "licenseInfoURL": 14}
    builder.setupNameTable(
        {"familyName": FAMILY, "styleName": "Regular", "fullName": FAMILY}
        | {"psName": "pcarankSans-Regular"}
        | {field: source["name"].getDebugName(number) for field, number in credits.items()},
        mac=False,
    )
    builder.setupOS2(
        sTypoAscender=ASCENT,
        sTypoDescender=DESCENT,
        usWinAscent=ASCENT,
        usWinDescent=-DESCENT,
        sCapHeight=source["OS/2"].sCapHeight,
        sxHeight=source["OS/2"].sxHeight,
        fsType=0,
    )
    builder.setupPost(keepGlyphNames=False)
    # The source's dates, so that cutting again gives the same bytes.
    builder.updateHead(created=source["head"].created, modified=source["head"].modified)
    builder.font.recalcTimestamp = False
    builder.save(target)


if __name__ == "__main__":
    cut(sys.argv[1], is_wanted, FOLDER / "pcarank-sans.ttf")
    cut(sys.argv[1], is_common, FOLDER / "pcarank-sans-common.ttf")
