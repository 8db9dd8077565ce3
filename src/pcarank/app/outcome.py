"""What a study comes to: its table, then a result or a question. All of it may be slow."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pcarank.api import fit_dataset
from pcarank.app.arrivals import model_in
from pcarank.app.options import respelled, without
from pcarank.app.reading import (
    Preview,
    Reader,
    absence_notice,
    best_preview,
    dataset_of,
    with_sheet_applied,
)
from pcarank.app.study import Study
from pcarank.messages import Lang
from pcarank.messages.errors import DataError
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy
from pcarank.model.scoring import Scored
from pcarank.report.document import Report
from pcarank.report.draft import SIZE_LIMITS
from pcarank.report.sections import compose
from pcarank.result import Result
from pcarank.robustness import Robustness
from pcarank.spec.decisions import Decisions, notes_of

# The browser is sent one page of a table at a time, so no row need be left out.
_LIMITS = replace(SIZE_LIMITS["html"], rows=sys.maxsize)


@dataclass
class Outcome:
    study: Study
    """With its options as the table has left them."""
    preview: Preview | None = None
    absent: Note | None = None
    """On the settings for columns that the table does not have."""
    error: DataError | None = None
    result: Result | None = None
    decisions: Decisions = ()
    notes: tuple[Note, ...] = ()
    checks: Robustness | None = None
    reports: dict[Lang, Report] = field(default_factory=dict)
    scored: Scored | None = None
    scoring_error: DataError | None = None

    @property
    def lacks_checks(self) -> bool:
        is_asked = "robustness" in self.study.options
        return is_asked and self.result is not None and self.checks is None


def work_out(study: Study, reader: Reader, last: Outcome, languages: Collection[Lang]) -> Outcome:
    """All but the robustness checks. What `last` has, and is still true, is not done again."""
    if last.result is not None and _have_same_fit(study, last.study):
        outcome = replace(last, study=study, scored=None, scoring_error=None)
        if last.checks and study.options.get("robustness") != last.study.options["robustness"]:
            outcome.checks, outcome.reports = None, {}
    else:
        outcome = Outcome(study)
        if study.files:
            with _asking(outcome):
                _fit(outcome, reader)
    with _asking(outcome):
        _compose(outcome, languages)
    _score(outcome)
    return outcome


def with_checks(last: Outcome, languages: Collection[Lang]) -> Outcome:
    assert last.result is not None
    outcome, settings = replace(last, reports={}), last.study.options["robustness"]
    with _asking(outcome, Remedy("app.without_checks", {"robustness": None})):
        outcome.checks = last.result.robustness(**({} if settings is True else settings))
        _compose(outcome, languages)
    return outcome


def _have_same_fit(one: Study, other: Study) -> bool:
    # By `repr`, since 1 component is not 1.0 of the variance.
    first, second = (
        (of.files, of.sheet, of.has_new_files, repr(without(of.options, ["robustness"])))
        for of in (one, other)
    )
    return first == second


def _fit(outcome: Outcome, reader: Reader) -> None:
    if outcome.study.has_new_files:
        outcome.study = reader.following_content(outcome.study)
    opened = reader.open(outcome.study)
    names = tuple(opened.table.names)
    options, absent = respelled(outcome.study.options, names)
    outcome.study = study = outcome.study.with_table(options, names)
    try:
        dataset = dataset_of(opened, study, absent)
    except DataError:
        outcome.preview = best_preview(opened, study, absent)
        raise
    else:
        outcome.study = with_sheet_applied(study, dataset)
        outcome.preview = Preview(opened, dataset)
    finally:
        if (preview := outcome.preview) is not None:
            _ = preview.overview
            outcome.decisions = preview.dataset.decisions()
            asked = {question.message.key for question in preview.dataset.questions}
            outcome.notes = tuple(n for n in notes_of(outcome.decisions) if n.key not in asked)
            if absent and preview.dataset.refusal is None:
                outcome.absent = absence_notice(outcome.study, absent)
    outcome.result = Result(fit_dataset(dataset))
    outcome.notes = outcome.result.notes


def _compose(outcome: Outcome, languages: Collection[Lang]) -> None:
    if (result := outcome.result) is not None:
        new = (lang for lang in languages if lang not in outcome.reports)
        composed = {lang: compose(result, outcome.checks, lang, _LIMITS) for lang in new}
        outcome.reports = outcome.reports | composed


def _score(outcome: Outcome) -> None:
    study, result = outcome.study, outcome.result
    if not study.new_rows:
        return
    try:
        model = model_in(study.model) if study.model else result.model if result else None
        if model is not None:
            outcome.scored = model.score_with_notes(list(study.new_rows), dict(study.scoring))
    except DataError as error:
        outcome.scoring_error = error


@contextmanager
def _asking(outcome: Outcome, *remedies: Remedy) -> Iterator[None]:
    """An error takes the place of the result."""
    try:
        yield
    except (DataError, MemoryError) as error:
        outcome.error = error if isinstance(error, DataError) else DataError("errors.out_of_memory")
        outcome.error.remedies += remedies
        outcome.result, outcome.checks, outcome.reports = None, None, {}
