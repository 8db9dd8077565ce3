"""The options of a study, and the record of what was decided where they were silent."""

from pcarank.spec.hierarchy import RANKING_COLUMNS
from pcarank.spec.options import (
    BLENDING_METHODS,
    CHOICES,
    CN_REGIONS,
    DESCRIPTIONS,
    EVERY_COLUMN,
    MOST_GRADES,
    OPTIONS,
    READING,
    RULES,
    SHAPES,
    Column,
    Direction,
    ReadOptions,
    Spec,
)
from pcarank.spec.storage import from_toml, load_spec, to_toml

__all__ = [
    "BLENDING_METHODS",
    "CHOICES",
    "CN_REGIONS",
    "DESCRIPTIONS",
    "EVERY_COLUMN",
    "MOST_GRADES",
    "OPTIONS",
    "RANKING_COLUMNS",
    "READING",
    "RULES",
    "SHAPES",
    "Column",
    "Direction",
    "ReadOptions",
    "Spec",
    "from_toml",
    "load_spec",
    "to_toml",
]
