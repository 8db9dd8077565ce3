"""The figures: drawn into an `Axes`, or rendered to the bytes of a file."""

from pcarank.plots.kinds import KINDS, OF_ROBUSTNESS, figure_kinds
from pcarank.plots.output import draw, render, save_figures

__all__ = ["KINDS", "OF_ROBUSTNESS", "draw", "figure_kinds", "render", "save_figures"]
