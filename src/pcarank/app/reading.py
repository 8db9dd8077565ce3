"""A study's files as a table, with the options brought into line with it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from pcarank.app.options import (
    OF_COLUMNS,
    SINGLE_ROLES,
    Options,
    Replacement,
    applicable,
    only,
    renamed,
    without,
)
from pcarank.app.study import Study
from pcarank.load import Dataset, Opened, Upload, interpret, open_data
from pcarank.messages import Text
from pcarank.messages.errors import DataError, nearest
from pcarank.messages.notes import Note
from pcarank.messages.remedies import Remedy
from pcarank.prepare.overview import overview
from pcarank.spec import READING, Spec

_OF_OPENING = {*READING, "id", "time"} - {"keep_totals", "drop_rows", "keep_rows", "missing_codes"}
_OF_THE_FILE = {*READING} - {"missing_codes"}
_MOST_RENAMINGS = 3


@dataclass(frozen=True)
class Preview:
    opened: Opened
    dataset: Dataset

    @cached_property
    def overview(self) -> pd.DataFrame:
        return overview(self.dataset)


class Reader:
    """Reads the files again only when they change, or the way to read them does."""

    def __init__(self) -> None:
        self._latest: tuple[Sequence[Upload], Options, Opened] | None = None

    def open(self, study: Study) -> Opened:
        options = only(study.options, _OF_OPENING)
        if self._latest is None or self._latest[:2] != (study.files, options):
            spec = Spec.of(**options, indicators=study.sheet)
            # The names of indicators help to recognise a shape.
            with suppress(DataError):
                spec = spec_of(study)
            self._latest = study.files, options, open_data(list(study.files), spec)
        return self._latest[2]

    def following_content(self, study: Study) -> Study:
        """New files are read as the last ones were only if that gives much the same columns."""
        carried = [key for key in study.options if key in _OF_THE_FILE]
        afresh = replace(study, options=without(study.options, carried), has_new_files=False)
        if not carried or not study.columns:
            return replace(study, has_new_files=False)
        with suppress(DataError):
            shared = {*self.open(study).table.names} & {*study.columns}
            if 2 * len(shared) > len(study.columns):
                return replace(study, has_new_files=False)
        # A file that cannot be read in either way costs no setting.
        self.open(afresh)
        again = Replacement("app.read_as_before", only(study.options, carried))
        names = [Text(f"app.option_{key}") for key in carried]
        return afresh.with_notice(Note("app.read_afresh", again, options=names))


def spec_of(study: Study, absent: Sequence[str] = ()) -> Spec:
    options = without(applicable(study.options, absent), ["indicators", "robustness"])
    return Spec.of(**options, indicators=study.sheet)


def dataset_of(opened: Opened, study: Study, absent: Sequence[str]) -> Dataset:
    go_on = Remedy("app.without_sheet", {"indicators": None})
    if "indicators" in study.options and study.sheet is None:
        raise DataError("app.sheet_wanted", go_on, name=study.options["indicators"])
    try:
        return interpret(opened, spec_of(study, absent))
    except DataError as error:
        error.remedies += [go_on] * (study.sheet is not None)
        raise


def with_sheet_applied(study: Study, dataset: Dataset) -> Study:
    """What the sheet says becomes options, which the page can edit and the browser can keep."""
    if study.sheet is None or dataset.refusal is not None:
        return study
    stated = only(dataset.spec.options(), [*OF_COLUMNS, "dimension_weights"])
    applied = study.with_options({**stated, "indicators": None})
    return replace(applied, notices=(*study.notices, *study.sheet.notes))


def best_preview(opened: Opened, study: Study, absent: Sequence[str]) -> Preview | None:
    """Where the options are at fault, the table under as many of them as it takes."""
    options = study.options
    for tried in (
        without(options, ["dimensions", "indicators"]),
        only(options, [*READING, *SINGLE_ROLES, "exclude", "columns"]),
        only(options, _OF_OPENING),
    ):
        with suppress(DataError):
            return Preview(opened, interpret(opened, spec_of(Study(tried), absent)))
    return None


def absence_notice(study: Study, absent: Sequence[str]) -> Note:
    """With a way to give each column's settings to a new one of a like name."""

    def replacing(key: str, new_names: dict[str, str | None], **params: object) -> Remedy:
        options = renamed(study.options, lambda name: new_names.get(name, name))
        return Replacement(key, {option: options.get(option) for option in OF_COLUMNS}, **params)

    taken = study.options.get("directions", ())
    free = [name for name in study.new_columns if name not in taken]
    remedies = [
        replacing("app.give_settings", {old: new}, old=old, new=new)
        for old in absent[:_MOST_RENAMINGS]
        if (new := free[0] if len(free) == len(absent) == 1 else nearest(old, free))
    ]
    forget = replacing("app.forget_settings", dict.fromkeys(absent))
    return Note("app.absent_columns", *remedies, forget, columns=list(absent))
