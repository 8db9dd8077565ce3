"""The report's document model, divided into the page's tabs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pcarank.app.downloads import result_of
from pcarank.app.outcome import Outcome
from pcarank.load import Upload
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError
from pcarank.report.document import Block, Bullets, Figure, Heading, Paragraph, Reference
from pcarank.result import Result

_MOST_STAGES_DRAWN = 30


def title_of(section: str, lang: Lang) -> str:
    return say(f"report.on_{section}", lang)


def sections_of(outcome: Outcome, lang: Lang) -> dict[str, list[Block]]:
    """By heading, with the conclusions first. That of the checks is empty until they are done."""
    first = ("ranking", "findings", "weights", "robustness")
    sections: dict[str, list[Block]] = {title_of(section, lang): [] for section in first}
    blocks: list[Block] = []
    for block in outcome.reports[lang].blocks:
        if isinstance(block, Heading) and block.level == 1:
            blocks = sections.setdefault(block.text, [])
        else:
            blocks.append(block)
    result = result_of(outcome)
    if outcome.checks is not None:
        # The verdict is the last of the findings.
        found = next(b for b in sections[title_of("findings", lang)] if isinstance(b, Bullets))
        sections[title_of("robustness", lang)].insert(0, Paragraph(found.items[-1]))
    if result.spec.dimensions and (of_stages := sections.get(title_of("components", lang))):
        of_stages += _stage_figures(result, lang)
    return sections


def figure_file(title: str, suffix: Any, lang: Lang, outcome: Outcome) -> list[Upload]:
    result_of(outcome)
    for blocks in sections_of(outcome, lang).values():
        for block in blocks:
            if isinstance(block, Figure) and block.title == title:
                return [Upload(f"{outcome.study.stem}-{title}.{suffix}", block.draw(suffix))]
    raise DataError("app.figure_gone")


def _stage_figures(result: Result, lang: Lang) -> Iterator[Figure]:
    """A report has no room for these, and so they have no number."""
    from pcarank.plots import render
    from pcarank.plots.stages import ACROSS, stages_of

    for name in list(stages_of(result.labelled))[:_MOST_STAGES_DRAWN]:
        stage = say("report.across", lang) if name == ACROSS else name
        for kind in ("scree", "loadings"):
            figure = say(f"report_captions.figure_{kind}", lang)
            title = say("app.of_stage", lang, figure=figure, stage=stage)
            draw = partial(render, result, kind, lang=lang, dimension=name)
            yield Figure(Reference("figure", "", 0), title, (), draw)
