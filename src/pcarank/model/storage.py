"""A model as versioned JSON. docs/saved-models.md describes the format."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pcarank.load import expectations
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.model.parameters import Parameters
from pcarank.model.ranking import Scale
from pcarank.prepare.directions import Directions
from pcarank.prepare.steps import Step, restored_step, saved_step
from pcarank.spec import READING, Column, ReadOptions, Spec
from pcarank.spec.decisions import Decision, Decisions
from pcarank.spec.levels import Level, Levels
from pcarank.support.arrays import Floats
from pcarank.version import __version__

KIND, FORMAT = "pcarank-model", 2
LARGEST_FILE = 500_000_000
SETTINGS = (
    *("id", "time", "group", "carry", "per"),
    *("method", "components", "rotation", "convention", "missing", "scaling", "correlation"),
)


@dataclass(frozen=True)
class Contents:
    parameters: Parameters
    scale: Scale
    eigenvectors: Floats
    steps: tuple[Step, ...]
    sizes: Sequence[float]
    """About how large the values of each of `measured` were."""
    levels: tuple[Levels, ...]
    settings: Spec
    """The options named in `SETTINGS`."""
    reading: Decisions
    """How the fit's table was read."""

    @cached_property
    def measured(self) -> tuple[Column, ...]:
        """The columns that new rows must have."""
        return tuple(dict.fromkeys([*self.sources, *self.settings.per.values()]))

    @cached_property
    def sources(self) -> tuple[Column, ...]:
        """The columns that the indicators come from."""
        column_of = {name: of.column for of in self.levels for name in of.indicators}
        return tuple(dict.fromkeys(column_of.get(name, name) for name in self.parameters.names))

    @cached_property
    def expected(self) -> ReadOptions:
        return expectations(self.reading)


def to_json(contents: Contents) -> str:
    parameters, scale = contents.parameters, contents.scale
    max_distance = dict(
        zip(parameters.directions.has_target.tolist(), parameters.max_distance, strict=True)
    )
    indicators = [
        {
            "name": _storable(name),
            "direction": parameters.directions.given.get(j, "+"),
            "max_distance": max_distance.get(j),
            "mean": parameters.means[j],
            "sd": parameters.sds[j],
            "centred": bool(parameters.centred[j]),
            "scaled": bool(parameters.scaled[j]),
            "coefficient": parameters.coefficients[j],
            "eigenvectors": contents.eigenvectors[j].tolist(),
        }
        for j, name in enumerate(parameters.names)
    ]
    document = {
        "kind": KIND,
        "format": FORMAT,
        "written_by": f"pcarank {__version__}",
        "settings": {k: v for k, v in contents.settings.options().items() if k in SETTINGS},
        "reading": [
            {"subject": decision.subject, "value": decision.value, "source": decision.source}
            for decision in contents.reading
        ],
        "column_sizes": contents.sizes,
        "levels": [
            {
                "column": _storable(of.column),
                "ordinal": of.is_ordinal,
                "levels": [level._asdict() for level in of.levels],
            }
            for of in contents.levels
        ],
        "steps": [saved_step(step) for step in contents.steps],
        "indicators": indicators,
        "dimensions": {name: vector.tolist() for name, vector in parameters.dimensions.items()},
        "intercepts": parameters.intercepts.tolist(),
        "score_at_0": scale.lowest,
        "score_at_100": scale.highest,
        "tie_tolerance": scale.tolerance,
        "grade_cuts": scale.grade_cuts,
        "grade_labels": scale.grade_labels,
    }
    return json.dumps(document, ensure_ascii=False, indent=1, allow_nan=False, default=str) + "\n"


def from_file(path: Path) -> Contents:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise DataError("errors.not_a_model")
        content = path.read_bytes()
    except OSError as error:
        raise DataError("errors.cannot_open", reason=error.strerror) from None
    return from_json(content)


def from_json(content: bytes) -> Contents:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise DataError("errors.damaged_model", reason=str(error)) from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise DataError("errors.not_a_model")
    version = document.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise DataError("errors.newer_format", found=version, known=FORMAT)
    try:
        _require(version in (1, FORMAT), "format")
        return _contents(_from_format_1(document) if version == 1 else document)
    except KeyError as error:
        raise DataError("errors.damaged_model", reason=f"{error} is missing") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise DataError("errors.damaged_model", reason=str(error)) from None


def _from_format_1(document: Mapping[str, Any]) -> Mapping[str, Any]:
    indicators, missing = document["indicators"], document["settings"].get("missing")
    steps: list[dict[str, Any]] = [{"step": missing}] if missing == "interpolate" else []
    if missing in ("mean", "median"):
        values = _numbers([indicator["fill"] for indicator in indicators], "fill").tolist()
        steps = [{"step": "fill", "statistic": missing, "values": values}]
    sizes = [
        abs(i["mean"]) + i["sd"]
        if isinstance(i["direction"], str)
        else float(np.abs(i["direction"]).max())
        for i in indicators
    ]
    intercepts = [0] * (1 + len(document["dimensions"]))
    added = {"reading": [], "column_sizes": sizes, "steps": steps, "intercepts": intercepts}
    return {**document, **added, "levels": [], "grade_labels": []}


def _contents(document: Mapping[str, Any]) -> Contents:
    indicators = document["indicators"]
    names = tuple(indicator["name"] for indicator in indicators)
    m = len(names)
    _require(m >= 2 and len(set(names)) == m, "indicators")

    def vector(key: str, among: Any = indicators) -> Floats:
        return _numbers([indicator[key] for indicator in among], key)

    def flags(key: str) -> Any:
        _require(all(isinstance(indicator[key], bool) for indicator in indicators), key)
        return np.array([indicator[key] for indicator in indicators])

    checked = Spec.of(directions={i["name"]: i["direction"] for i in indicators}).directions
    directions = Directions.of(dict(enumerate(checked.values())), m)
    dimensions = {name: _numbers(of, name) for name, of in document["dimensions"].items()}
    _require(all(len(of) == m for of in dimensions.values()), "dimensions")
    parameters = Parameters(
        names,
        directions,
        vector("max_distance", [indicators[j] for j in directions.has_target]),
        vector("mean"),
        vector("sd"),
        flags("scaled"),
        flags("centred"),
        vector("coefficient"),
        dimensions,
        _numbers(document["intercepts"], "intercepts"),
    )
    _require(len(parameters.intercepts) == 1 + len(dimensions), "intercepts")
    _require(bool((parameters.sds >= 0).all()), "sd")
    _require(bool((parameters.max_distance >= 0).all()), "max_distance")
    anchors = [document[key] for key in ("score_at_0", "score_at_100", "tie_tolerance")]
    lowest, highest, tolerance = _numbers(anchors, "score_at_0, score_at_100").tolist()
    cuts = _numbers(document["grade_cuts"], "grade_cuts").tolist()
    _require(lowest <= highest and tolerance >= 0, "score_at_0, score_at_100")
    _require(cuts == sorted(cuts), "grade_cuts")
    labels = tuple(map(str, document["grade_labels"]))
    _require(len(set(labels)) == len(labels) in (0, len(cuts) + 1), "grade_labels")
    levels = tuple(map(_levels, document["levels"]))
    in_order = [name for of in levels for name in of.indicators]
    _require([name for name in names if name in set(in_order)] == in_order, "levels")
    settings = Spec.of(**document["settings"])
    reading = tuple(map(_decision, document["reading"]))
    return Contents(
        parameters,
        Scale(lowest, highest, tolerance, tuple(cuts), labels),
        np.array([_numbers(i["eigenvectors"], "eigenvectors") for i in indicators]),
        tuple(restored_step(step, m) for step in document["steps"]),
        _numbers(document["column_sizes"], "column_sizes").tolist(),
        levels,
        settings,
        reading,
    )


def _levels(entry: Mapping[str, Any]) -> Levels:
    codes = [level["code"] for level in entry["levels"]]
    _numbers([code for code in codes if code is not None], "code")
    _require(len(codes) <= np.iinfo(np.int8).max, "levels")
    levels = tuple(Level(str(level["name"]), level["code"]) for level in entry["levels"])
    return Levels(entry["column"], levels, bool(entry["ordinal"]))


def _decision(entry: Mapping[str, Any]) -> Decision:
    subject, value = entry["subject"], entry["value"]
    if subject in READING:
        value = getattr(Spec.of(**{subject: value}).reading, subject)
    else:
        _require(subject == "percents" and set(map(type, value)) <= {str, int}, "reading")
    reason = () if entry["source"] == "given" else (Text("reasons.as_fitted"),)
    return Decision(subject, value, *reason)


def _numbers(values: Any, key: str) -> Floats:
    _require(all(type(value) in (int, float) and math.isfinite(value) for value in values), key)
    return np.array(values, dtype=np.float64)


def _require(holds: bool, key: str) -> None:
    if not holds:
        raise ValueError(f"'{key}' is not valid")


def _storable(name: Column) -> str | int:
    return name if isinstance(name, str | int) else str(name)
