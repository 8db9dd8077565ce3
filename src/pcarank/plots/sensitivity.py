"""Which of the analyst's choices the ranking hangs on."""

import numpy as np
from matplotlib.artist import Artist

from pcarank.analysis import Analysis
from pcarank.messages.errors import DataError
from pcarank.plots.bars import add_bars
from pcarank.plots.sheet import Sheet
from pcarank.plots.style import SEQUENTIAL
from pcarank.robustness import Robustness


def sensitivity(sheet: Sheet, analysis: Analysis, *, robustness: Robustness | None = None) -> None:
    if robustness is None:
        raise DataError("figures.no_robustness")
    indices = robustness.sensitivity.sort_values("total", ascending=False, kind="stable")
    first, total = indices[["first_order", "total"]].to_numpy().T
    positions = np.arange(len(indices))
    sheet.name_rows([sheet.say(f"choice_{choice}") for choice in indices.index], 20)
    sheet.ask_for(width=300)
    bars: list[Artist] = [
        add_bars(sheet, positions, np.zeros(len(first)), first, SEQUENTIAL(0.9)),
        add_bars(sheet, positions, first, total, SEQUENTIAL(0.25)),
    ]
    sheet.x_values(0, 1)
    sheet.x_title(sheet.say("share_of_shift_variance"))
    sheet.legend(bars, [sheet.say("first_order"), sheet.say("interactions")])
