"""What one browser tab remembers from one click to the next."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from pcarank.api import evaluate
from pcarank.app.examples import load_example
from pcarank.app.outcome import Outcome
from pcarank.app.settings import Settings
from pcarank.load import Dataset, Opened, Upload, interpret, open_data
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError, error_source, remedies_after
from pcarank.messages.remedies import Remedy
from pcarank.prepare.overview import overview
from pcarank.spec import Column, ReadOptions, Spec


@dataclass
class Preview:
    """A file as it was read, with the `overview` of its columns and its latest outcome."""

    opened: Opened
    dataset: Dataset
    overview: pd.DataFrame
    latest: tuple[dict[str, Any], Outcome] | None = None

    @cached_property
    def guesses(self) -> dict[Column, str]:
        return self.overview["role"].to_dict()

    @cached_property
    def dummies(self) -> list[Column]:
        return [self.dataset.table.names[position] for position in self.dataset.roles.dummies]

    def outcome(self, options: dict[str, Any]) -> Outcome:
        if self.latest is None or self.latest[0] != options:
            self.latest = options, Outcome(evaluate(self.opened, **options))
        return self.latest[1]


class Source:
    """A file, which is read again only when the way to read it changes."""

    def __init__(self, upload: Upload, reading: dict[str, Any]) -> None:
        self.upload, self.reading = upload, reading
        self.sheets: tuple[str, ...] = ()
        self._latest: tuple[dict[str, Any], Preview | DataError] | None = None

    def open(self) -> Preview | DataError:
        if self._latest is None or self._latest[0] != self.reading:
            reading = dict(self.reading)
            self._latest = reading, self._read(reading)
        return self._latest[1]

    def _read(self, reading: dict[str, Any]) -> Preview | DataError:
        try:
            with error_source(self.upload.name), remedies_after(reading):
                spec = Spec.of(**reading)
                opened = open_data(self.upload, spec)
                self.sheets, dataset = opened.origin.sheets, interpret(opened, spec)
                return Preview(opened, dataset, overview(dataset))
        except DataError as error:
            return error


class Session:
    """Each example has settings of its own, so that its options never reach the user's data."""

    def __init__(self, lang: Lang) -> None:
        self.lang = lang
        self.source: Source | None = None
        self.example: str | None = None
        self.redraws: defaultdict[str, int] = defaultdict(int)
        """By group of controls: a new count gives them new keys, and so the values kept here."""
        self._settings: dict[str | None, Settings] = {None: Settings(Spec())}
        self._readings: dict[str, dict[str, Any]] = {}

    @property
    def settings(self) -> Settings:
        return self._settings[self.example]

    def say(self, key: str, /, **params: object) -> str:
        return say(key if "." in key else f"app.{key}", self.lang, **params)

    def key(self, name: str, group: str = "controls") -> str:
        return f"{name}-{self.redraws[group]}"

    def switch_language(self, lang: Lang) -> None:
        self.lang = lang
        self.redraws["controls"] += 1

    def apply(self, remedy: Remedy) -> None:
        """Set the controls as a remedy says."""
        assert self.source is not None
        for option, value in remedy.after(self.source.reading).options.items():
            if option in self.source.reading:
                self.source.reading[option] = value
            else:
                self.settings.apply(option, remedy.changes[option])
        self.redraws["controls"] += 1

    def undo_answers(self) -> None:
        """Those that no control shows."""
        assert self.source is not None
        self.source.reading |= {"where": {}, "missing_codes": {}}

    def use_upload(self, upload: Upload | None) -> None:
        self.example, self.source = None, None
        self.redraws["controls"] += 1
        if upload is not None:
            reading = self._readings.setdefault(upload.name, asdict(ReadOptions()))
            self.source = Source(upload, reading)

    def use_example(self, name: str) -> None:
        upload, spec = load_example(name)
        self._settings.setdefault(name, Settings(spec))
        self.example, self.source = name, Source(upload, asdict(spec.reading))
        self.redraws["controls"] += 1
        self.redraws["uploader"] += 1
