"""The encoding and the delimiter of a text file."""

import codecs
import re

from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.reading.sources import Source

WHITE_SPACE = " "
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]
_DELIMITERS = (",", ";", "\t", "|", "，", "；")
_DELIMITER_NAMES = {"\\t": "\t", "tab": "\t", "space": WHITE_SPACE, "whitespace": WHITE_SPACE}
_NUMBER = re.compile(r"\d+")
_SPARE_SPACES = re.compile(r"(?<=[,;\t| ]) +| +(?=[,;\t|])")
_WINDOWS, _WINDOW_BYTES = 8, 128 << 10
_SAMPLED_LINES, _LONGEST_SAMPLED = 20, 1000


def choose_encoding(source: Source, asked: str | None) -> str:
    """The name of a codec that can decode any whole lines of the file, wherever they start."""
    name = asked or _detect_encoding(source)
    try:
        name = codecs.lookup(name).name.removesuffix("-sig")
        "\n".encode(name)
    except (LookupError, ValueError) as error:
        raise DataError("reading.unknown_encoding", encoding=name) from error
    if name in ("utf-16", "utf-32"):
        big_endian = source.read(0, 4).startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        return f"{name}-be" if big_endian else f"{name}-le"
    return name


def encoding_notes(encoding: str, asked: str | None) -> tuple[Note, ...]:
    is_a_guess = asked is None and not encoding.startswith("utf")
    return (Note("reading.encoding_assumed", encoding=encoding),) if is_a_guess else ()


def choose_delimiter(head: str, asked: str | None) -> str:
    if asked is not None:
        return _DELIMITER_NAMES.get(asked.lower(), asked)
    records = _likely_records(head)
    candidates = [
        d for d in _DELIMITERS if 2 * sum(d in line for line in records) >= len(records) > 0
    ]
    spaced = 2 * sum(bool(re.search(r"\d -?\d", line)) for line in records) > len(records)
    if spaced and set(candidates) <= {","}:
        candidates.append(WHITE_SPACE)
    # Importing CleverCSV takes longer than reading a small file, so it is asked only to choose.
    if len(candidates) < 2:
        return candidates[0] if candidates else WHITE_SPACE
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(records), delimiters=candidates)
    if dialect is None or not dialect.delimiter:
        raise DataError("reading.no_delimiter", candidates=[repr(d) for d in candidates])
    return str(dialect.delimiter)


def _detect_encoding(source: Source) -> str:
    from charset_normalizer import from_bytes

    # With ASCII among the choices, the library stops at sound UTF-8.
    best = from_bytes(
        _sample(source),
        cp_isolation=["ascii", *_ENCODINGS],
        preemptive_behaviour=False,
        threshold=0.6,
    ).best()
    if best is None:
        raise DataError("reading.no_encoding")
    return best.encoding.replace("ascii", "utf_8")


def _sample(source: Source) -> bytes:
    """A small file whole; of a large one, lines from its start, its end and in between."""
    if source.size <= _WINDOWS * _WINDOW_BYTES:
        return source.read(0, source.size)
    windows = []
    for number in range(_WINDOWS):
        start = (source.size - _WINDOW_BYTES) * number // (_WINDOWS - 1) // 4 * 4
        window = source.read(start, _WINDOW_BYTES + 4)
        # Of the two offsets beside a line end, the even one parts characters in UTF-16 too.
        first, last = ((end + 1) // 2 * 2 for end in (window.find(b"\n"), window.rfind(b"\n")))
        windows.append(window[first if number else 0 : last])
    return b"".join(windows) or source.read(0, source.size)


def _likely_records(head: str) -> list[str]:
    """The first lines that are richest in numbers, and the line above; titles would mislead."""
    lines = re.split(r"[\r\n]+", re.sub(r'"[^"]{0,1000}"', _stand_in, head[:200_000]), maxsplit=200)
    lines = [line[:_LONGEST_SAMPLED] for line in lines[:200] if line.strip()]
    counts = [len(_NUMBER.split(line, 6)) - 1 for line in lines]
    least = min(max(counts, default=0) / 2, 3)
    rich = [row for row, count in enumerate(counts) if count >= least][:_SAMPLED_LINES]
    above = [rich[0] - 1] if rich and rich[0] else []
    return [_without_spare_spaces(lines[row]) for row in above + rich]


def _without_spare_spaces(line: str) -> str:
    return _SPARE_SPACES.sub("", line.strip(" ")) if " " in line else line


def _stand_in(quoted: re.Match[str]) -> str:
    return "1" if re.search(r"\d", quoted[0][:3]) else "text"
