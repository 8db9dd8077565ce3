"""Phrases that the summary and the reports share."""

import pandas as pd

from pcarank.messages import Lang, say


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def direction_names(indicators: pd.DataFrame, lang: Lang) -> list[str]:
    plain = {kind: say(f"common.direction_{kind}", lang) for kind in ("benefit", "cost", "none")}
    return [
        plain.get(kind) or say(f"common.direction_{kind}", lang, low=low, high=high)
        for kind, low, high in zip(
            *(indicators[c] for c in ("direction", "low", "high")), strict=True
        )
    ]
