"""From flags and a TOML file to the options of `evaluate`."""

import re
from typing import Any

import click

from pcarank.spec import OPTIONS, Spec, load_spec

_LISTS = (
    "columns",
    "exclude",
    "carry",
    "unscaled",
    "categorical",
    "grade_weights",
    "component_names",
)
_MAPPINGS = ("per", "transform", "ordinal")


def gather(arguments: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Take the data and the options out of `arguments`, with flags over the TOML file's keys."""
    files = list(arguments.pop("files"))
    file = files if len(files) > 1 else next(iter(files), None)
    options = load_spec(arguments["spec"], file) if arguments.get("spec") else {}
    data = options.pop("data", file)
    if data is None:
        raise click.UsageError("Give a FILE, or a --spec that names its data.")
    flagged = {key: arguments.pop(key) for key in (*OPTIONS, "rescale") if key in arguments}
    settings = {
        key: of for key in ("draws", "vary") if (of := arguments.pop(key, None)) not in (None, {})
    }
    if (asked := flagged.get("robustness")) or (settings and asked is None):
        stated = Spec.of(robustness=options.get("robustness")).robustness or {}
        seed = {} if flagged["seed"] is None else {"seed": flagged["seed"]}
        flagged["robustness"] = {**stated, **seed, **settings} or True
    if flagged["missing_codes"]:
        codes = Spec.of(missing_codes=options.get("missing_codes")).reading.missing_codes
        flagged["missing_codes"] = {**codes, **flagged["missing_codes"]}
    # Of two flags for one column, the later here is the remedy for the earlier.
    for flag, kind in (("log", "log"), ("log1p", "log1p"), ("no_log", "none")):
        flagged["transform"] = flagged.get("transform", {}) | dict.fromkeys(
            arguments.pop(flag, ()), kind
        )
    if "ordinal" in options:
        options["ordinal"] = Spec.of(ordinal=options["ordinal"]).ordinal
    for key in filter(flagged.get, ("where", *_MAPPINGS)):
        flagged[key] = {**options.get(key, {}), **flagged[key]}
    options |= {key: value for key, value in flagged.items() if value not in (None, (), {})}
    if arguments.pop("covariance", False):
        options["unscaled"] = True
    directions = [
        *((name, "+") for name in arguments.pop("benefit", ())),
        *((name, "-") for name in arguments.pop("cost", ())),
        *arguments.pop("target", ()),
        *arguments.pop("interval", ()),
    ]
    return data, {**options, "flagged_directions": directions}


def for_columns(options: dict[str, Any], finder: Any) -> dict[str, Any]:
    """What needs the table: which commas separate names, and which flag overrides which key."""

    def names(typed: str) -> list[str]:
        if finder.get(typed) is not None:
            return [typed]
        found: list[str] = []
        for name in re.split("[,，]", typed):
            # A level may have a comma too, as in floor=earth, sand.
            if found and is_level(found[-1]) and "=" not in name and finder.get(name) is None:
                found[-1] += f",{name}"
            elif name.strip():
                found.append(name.strip())
        return found

    def is_level(name: str) -> bool:
        return bool(options.get("categorical")) and "=" in name and finder.get(name) is None

    options = dict(options)
    for key in _LISTS:
        if isinstance(options.get(key), tuple):
            options[key] = [name for typed in options[key] for name in names(typed)]
    for key in filter(options.get, _MAPPINGS):
        options[key] = {n: of for typed, of in options[key].items() for n in names(str(typed))}
    flagged = [
        (name, way) for typed, way in options.pop("flagged_directions") for name in names(typed)
    ]
    ways: dict[Any, Any] = {}
    for name, way in flagged:
        if ways.setdefault(name if is_level(name) else finder.find(name, "directions"), way) != way:
            raise click.UsageError(f'"{name}" is given two directions.')
    stated = options.get("directions", {}).items()
    kept = {name: way for name, way in stated if not ways.keys() & {name, finder.get(name)}}
    return {**options, "directions": {**kept, **dict(flagged)}}
