"""What an SPSS, Stata or SAS file says about a column."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Variable(NamedTuple):
    label: str = ""
    value_labels: Mapping[Any, str] = {}
    is_period: bool = False
    is_weight: bool = False
    text: Any = None
    """The cells of a column of text, padded as they are stored."""
