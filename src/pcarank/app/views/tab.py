"""One browser tab: its language, what it has open, and its ways to act on the workbench."""

import asyncio
import secrets
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from nicegui import ui

from pcarank.app.arrivals import sort_files
from pcarank.app.options import Options, changed
from pcarank.app.outcome import Outcome
from pcarank.app.workbench import Stopped, Workbench
from pcarank.load import Upload
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError


class Tab:
    def __init__(self, bench: Workbench, lang: Lang) -> None:
        self.bench, self.lang = bench, lang
        self.key = secrets.token_urlsafe()
        self.pane = "indicators"
        self.seeks_question = True
        """Whether the next outcome's question, if any, is to open the pane of its cause."""
        self.figures: dict[int, Callable[[], bytes]] = {}
        self.redraw: Callable[[], None] = lambda: None
        self._refusals: dict[Hashable, tuple[object, DataError]] = {}
        self._client = ui.context.client

    @property
    def options(self) -> Options:
        return self.bench.study.options

    @property
    def refusal(self) -> DataError | None:
        """Of something that was typed or dropped here, and is still wrong."""
        return next(filter(None, map(self.refusal_at, self._refusals)), None)

    def refusal_at(self, field: Hashable) -> DataError | None:
        state, error = self._refusals.get(field, (None, None))
        return error if state == self._state(field) else None

    def _state(self, field: Hashable) -> object:
        """A field's text stays wrong while other things are edited; any other refusal lapses."""
        return self.bench.revision if field is None else self.bench.study.files

    def say(self, key: str, /, **params: object) -> str:
        return say(key if "." in key else f"app.{key}", self.lang, **params)

    def open_pane(self, pane: str) -> None:
        if pane != self.pane:
            self.pane = pane
            self.redraw()

    def edit(self, changes: Options) -> None:
        self.bench.change(self.bench.study.with_options(changes))

    def edit_scoring(self, changes: Options) -> None:
        study = self.bench.study
        self.bench.change(replace(study, scoring=changed(study.scoring, changes)))

    @contextmanager
    def refusing(self, field: Hashable = None) -> Iterator[None]:
        if field is not None:
            self._refusals.pop(field, None)
        try:
            yield
        except DataError as error:
            self._refusals[field] = self._state(field), error
            self.redraw()

    def dismiss_refusal(self) -> None:
        self._refusals.clear()
        self.redraw()

    async def receive(self, uploads: Sequence[Upload], purpose: str) -> None:
        """A table that was only "dropped" is new rows where those are asked for."""
        with self.refusing():
            arrivals = await asyncio.to_thread(sort_files, uploads, purpose == "sheet")
            if arrivals.model is not None:
                self.pane = "scoring"
            elif arrivals.saved is not None or arrivals.sheet is not None:
                self.pane = "indicators"
            if purpose == "dropped":
                purpose = "new_rows" if self.pane == "scoring" else "data"
            self.seeks_question = self.pane != "scoring"
            self.bench.receive(arrivals, purpose)

    async def download(self, make: Callable[[Outcome], list[Upload]]) -> None:
        if self.refusal is None:
            with self.refusing(), suppress(Stopped):
                for file in await self.bench.build(make):
                    self._client.download(file.content, file.name)
