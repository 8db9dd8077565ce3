"""Labelled tables over a fit."""

from pcarank.analysis.components import Adequacy, ComponentTables, StageTables
from pcarank.analysis.tables import Analysis

__all__ = ["Adequacy", "Analysis", "ComponentTables", "StageTables"]
