"""The levels of categories: how common each is, and what it adds to a score."""

from pcarank.export.cells import number
from pcarank.export.tables import Style
from pcarank.report.draft import Draft, named_column
from pcarank.report.sections.readings import extremes
from pcarank.report.wording import listed, phrases, quoted

_says = phrases("report_categories")
_MOST_NAMED = 3


def add_levels(draft: Draft) -> None:
    analysis = draft.analysis
    if (
        not (analysis.spec.categorical or analysis.spec.ordinal)
        or (levels := analysis.levels).empty
    ):
        return
    cells = {
        "column": (levels.index.get_level_values(0), Style.TEXT),
        "level": (levels.index.get_level_values(1), Style.TEXT),
        "share": (levels["share"], Style.PERCENT),
        "effect": (levels["effect"], Style.PRECISE),
    }
    columns = [named_column(draft.words(_says(key)), *of) for key, of in cells.items()]
    notes = [
        _says("effect_note"),
        *[_says("shares_weighted")] * (analysis.spec.row_weights is not None),
    ]
    table = draft.table("levels", columns, *notes, labels=2, spanned=1)
    sentences = [_says("levels", table=table)]
    for key, sign in (("raises", 1), ("lowers", -1)):
        ends = extremes(sign * levels["effect"], 1)
        if ends.iloc[0] > 0:
            names = [quoted("{}={}".format(*pair)) for pair in ends.index[:_MOST_NAMED]]
            effect = number(sign * ends.iloc[0], Style.PRECISE)
            sentences.append(_says(key, names=listed(names, len(ends)), effect=effect))
    draft.paragraph(*sentences)
