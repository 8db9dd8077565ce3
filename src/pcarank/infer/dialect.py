"""The encoding and the delimiter of text."""

import re

from pcarank.formats.sources import Source
from pcarank.formats.splitting import WHITE_SPACE
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy
from pcarank.spec.decisions import Decision
from pcarank.support.writing import quoted

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = {
    **dict.fromkeys(("gb18030", "cp1252"), 1.4),
    **dict.fromkeys(("big5hkscs", "cp932", "cp949", "cp1250", "cp1251", "cp1254"), 1.0),
}
"""Each with a weight for how common it is among users' files."""
_CLOSE, _POSSIBLE, _NOISE = 0.75, 0.05, 0.002
_PLAIN = re.compile(rb"(?<=\n)(?:[\t -~]*\r?\n)+|(?<=[,;\t |])(?:[a-zA-Z_]?[-\d.]*[,;\t |])+|\x1a$")
_MARKS = ",;\t|，；"
_DELIMITERS = (*_MARKS, WHITE_SPACE)
_QUOTED = re.compile(rf'(?<![^\r\n {_MARKS}])"(?:[^"]|""){{0,5000}}+"(?![^\r\n {_MARKS}])')
_WORD = re.compile(rf'[^\d\s."{_MARKS}-]+')
_WINDOWS, _WINDOW_BYTES = 8, 128 << 10
_SAMPLED_LINES, _SAMPLED_CELLS, _LONGEST_SAMPLED = 32, 12, 400


def infer_encoding(sample: bytes, expected: str | None = None) -> Decision:
    """Where code pages are about as likely and spell the text differently, it asks."""
    import chardet

    # Numbers and lines of ASCII are the same in every code page, and would drown the evidence.
    words = _PLAIN.sub(b" ", sample)
    found = chardet.detect_all(
        words,
        ignore_threshold=True,
        max_bytes=len(words) + 1,
        compat_names=False,
        include_encodings=(*_UNICODE, *_CODE_PAGES),
        no_match_encoding=None,
    )
    scores = {c["encoding"]: c["confidence"] for c in found if c["encoding"] is not None}
    if not scores:
        raise DataError("reading.no_encoding")
    if (best := next(iter(scores))) == "utf-8" and expected != best and _may_be_gbk(words):
        remedies = _encoding_remedies(words, ["gb18030", best])
        raise DataError("reading.ambiguous_encoding", *remedies)
    if best in _UNICODE:
        return Decision("encoding", best.replace("ascii", "utf-8"), Text("reasons.unicode"))
    if _is_damaged_utf8(words):
        return Decision("encoding", "utf-8", Text("reasons.unicode"))
    if expected is not None and "\ufffd" not in sample.decode(expected, "replace"):
        return Decision("encoding", expected, Text("reasons.as_fitted"))
    order = list(scores)
    scores = {name: score * _CODE_PAGES.get(name, 1) for name, score in scores.items()}
    encodings: dict[str, str] = {}
    for name in sorted(scores, key=scores.__getitem__, reverse=True):
        encodings.setdefault(words.decode(name, "replace"), name)
    best, *others = encodings.values()
    if close := [name for name in others if scores[name] >= _CLOSE * scores[best] - _NOISE]:
        raise DataError(
            "reading.ambiguous_encoding",
            *_encoding_remedies(words, sorted([best, *close], key=order.index)),
        )
    possible = [name for name in others if scores[name] >= _POSSIBLE * scores[best] - _NOISE]
    remedies = _encoding_remedies(words, [best, *possible])[1:2]
    return Decision("encoding", best, Note("reading.encoding_assumed", *remedies, encoding=best))


def infer_delimiter(head: str) -> Decision:
    """Words are blanked out, so that no slash in them passes for an escape character."""
    import clevercsv

    lines = [line for line in _QUOTED.sub('"x"', head).splitlines() if line.strip()]
    sample = _WORD.sub("x", "\n".join(map(_shortened, lines[:_SAMPLED_LINES])))
    dialect = clevercsv.Detector().detect(sample, delimiters=_DELIMITERS)
    if dialect is None:
        seen = sorted(filter(sample.count, _DELIMITERS), key=sample.count, reverse=True)
        remedies = (Remedy("remedies.delimiter", {"delimiter": d}, mark=repr(d)) for d in seen)
        raise DataError("reading.no_delimiter", *remedies)
    return Decision("delimiter", dialect.delimiter or ",", Text("reasons.delimiter"))


def encoding_sample(source: Source) -> bytes:
    """A small file whole; of a large one, lines from its start, its end and in between."""
    if source.size <= _WINDOWS * _WINDOW_BYTES:
        return source.read(0, source.size)
    windows = []
    for number in range(_WINDOWS):
        start = (source.size - _WINDOW_BYTES) * number // (_WINDOWS - 1) // 4 * 4
        window = source.read(start, _WINDOW_BYTES + 4)
        # Of the two offsets beside a line end, the even one separates characters in UTF-16 too.
        first, last = ((end + 1) // 2 * 2 for end in (window.find(b"\n"), window.rfind(b"\n")))
        windows.append(window[first if number else 0 : last])
    return b"".join(windows) or source.read(0, source.size)


def _may_be_gbk(text: bytes) -> bool:
    """One Chinese word in twenty is also valid UTF-8, of letters that no one alphabet has."""
    letters = re.sub(r"[\0-\x7f]", "", decoded := text.decode(errors="ignore"))
    if (
        not 1 < len(letters) <= 6
        or max(letters) > "\u07ff"
        or re.search(r"[a-zA-Z][^\0-\x7f]", decoded)
    ):
        return False
    return all(b"?" in letters.encode(f"cp{page}", "replace") for page in range(1250, 1259))


def _is_damaged_utf8(text: bytes) -> bool:
    """A code page would get past a stray line among UTF-8, and garble all the rest."""
    lines = [line.decode(errors="replace") for line in text.splitlines() if not line.isascii()]
    return 2 * sum("\ufffd" in line for line in lines) < len(lines)


def _shortened(line: str) -> str:
    """To a number of cells, since lines cut to one length would seem uneven."""
    start = re.sub(" +\t", "\t", line[:_LONGEST_SAMPLED])
    return min((mark.join(start.split(mark)[:_SAMPLED_CELLS]) for mark in _MARKS), key=len)


def _encoding_remedies(text: bytes, encodings: list[str]) -> list[Remedy]:
    """Each shows a cell as it would read, and one that the first two read differently."""
    cells = (cell for cell in re.split(rb'[\r\n\t,;"]', text) if not cell.isascii())
    readings = ([cell.decode(name, "replace") for name in encodings] for cell in cells)
    examples = next((texts for texts in readings if len(set(texts[:2])) > 1), [])
    return [
        Remedy("remedies.encoding", {"encoding": name}, example=quoted(example))
        for name, example in zip(encodings[:4], examples, strict=False)
    ]
