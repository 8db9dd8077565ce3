"""Weights, scores and a ranking from a table of indicators, by principal component analysis.

>>> import pcarank
>>> result = pcarank.evaluate("examples/rivers.csv", directions={"germ": "-", "PH": 7})
>>> list(result.ranking.columns)
['rank', 'score', 'score_100']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pcarank.messages.errors import DataError
from pcarank.messages.notes import DataWarning, Note
from pcarank.messages.remedies import Remedy
from pcarank.version import __version__

if TYPE_CHECKING:
    from pcarank.api import evaluate, read
    from pcarank.model import Model, load_model
    from pcarank.result import Result
    from pcarank.robustness import Robustness
    from pcarank.spec import load_spec

__all__ = [
    "DataError",
    "DataWarning",
    "Model",
    "Note",
    "Remedy",
    "Result",
    "Robustness",
    "__version__",
    "evaluate",
    "load_model",
    "load_spec",
    "read",
]

# Imported on first use, so that `pcarank --help` does not wait for pandas.
_HOMES = {
    **dict.fromkeys(("evaluate", "read"), "api"),
    "Result": "result",
    **dict.fromkeys(("Model", "load_model"), "model"),
    "Robustness": "robustness",
    "load_spec": "spec",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pcarank' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pcarank.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
