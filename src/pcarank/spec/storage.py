"""A study as versioned TOML. docs/reference.md describes the format."""

import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pcarank.messages.errors import DataError, error_source
from pcarank.spec.checks import is_list, some_text, whole_number
from pcarank.spec.options import Spec

FORMAT = 2


def to_toml(spec: Spec, data: str | list[str] | None = None, inferred: Iterable[str] = ()) -> str:
    """`inferred` are the options that were found in `data`, and so hold for no other file."""
    import tomli_w

    head = {"format": FORMAT, "data": data, "inferred": list(inferred)}
    text = tomli_w.dumps({key: value for key, value in head.items() if value} | spec.options())
    return re.sub(r"\[\n((?:    .*,\n){1,40})\]", _on_one_line, text)


def _on_one_line(array: re.Match[str]) -> str:
    return "[" + array[1].strip().replace(",\n    ", ", ").removesuffix(",") + "]"


def from_toml(content: bytes) -> tuple[dict[str, Any], str | list[str] | None, list[str]]:
    """The checked options, then `data` and `inferred`, as `to_toml` takes them."""
    try:
        options = tomllib.loads(content.decode("utf-8-sig"))
        # This refuses a hexadecimal integer too long to show, as tomllib does a decimal one.
        repr(options)
    except UnicodeDecodeError:
        raise DataError("errors.spec_encoding") from None
    except (ValueError, RecursionError) as error:
        raise DataError("errors.spec_syntax", reason=str(error)) from None
    version = whole_number("format", options.pop("format", FORMAT), least=1)
    if version > FORMAT:
        raise DataError("errors.newer_format", found=version, known=FORMAT)
    # Format 1 has no `inferred`, and is otherwise the same.
    data, inferred = options.pop("data", None), options.pop("inferred", [])
    if not is_list(inferred):
        raise DataError("errors.expected_list", option="inferred", value=repr(inferred))
    Spec.of(**options)
    if "indicators" in options:
        some_text("indicators", options["indicators"])
    if data is not None:
        for one in data if is_list(data) and data else [data]:
            some_text("data", one)
    return options, data, inferred


def load_spec(path: str | os.PathLike[str], data: Any = None) -> dict[str, Any]:
    """The checked options of a TOML study, to pass on as `evaluate(**load_spec(path))`.

    Its `data` and `indicators` are relative to the TOML file. Give other `data` to apply the study
    to that, without what was inferred about the reading of its own file.
    """
    path = Path(path)
    with error_source(str(path)):
        try:
            options, listed, inferred = from_toml(path.read_bytes())
        except OSError as error:
            raise DataError("errors.cannot_open", reason=error.strerror) from None
    if "indicators" in options:
        options["indicators"] = path.parent / options["indicators"]
    own: Path | list[Path] | None = None
    if listed is not None:
        own = path.parent / listed if isinstance(listed, str) else [path.parent / p for p in listed]
    if data is not None and not _are_same_paths(data, own):
        options = {key: value for key, value in options.items() if key not in inferred}
    data = own if data is None else data
    return options if data is None else {**options, "data": data}


def _are_same_paths(data: Any, own: Any) -> bool:
    """A folder stands for the files in it."""
    given, listed = (of if isinstance(of, list | tuple) else [of] for of in (data, own))
    if not all(isinstance(p, str | os.PathLike) and "\0" not in str(p) for p in (*given, *listed)):
        return False
    typed, saved = ({Path(os.path.realpath(path)) for path in of} for of in (given, listed))
    return typed in (saved, {path.parent for path in saved})
