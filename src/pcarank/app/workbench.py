"""One browser's study, which all its tabs show, and the work on it in the background."""

import asyncio
import json
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from threading import Event
from typing import TypeVar

from pcarank.app.arrivals import Arrivals, received
from pcarank.app.examples import EXAMPLES, load_example
from pcarank.app.outcome import Outcome, with_checks, work_out
from pcarank.app.reading import Reader
from pcarank.app.study import Study
from pcarank.messages import Lang
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.support.parallel import progress_listener

Found = TypeVar("Found")
_MOST_UNDONE = 50
_AGAIN = Remedy("app.try_again", {})


class Stopped(Exception):
    """The user has stopped the work, or changed what it was for."""


class Workbench:
    def __init__(self, saved: str | None = None) -> None:
        self.study, self.own = _restored(saved)
        """While an example is open, `own` is the user's study, which its options never reach."""
        self.outcome = Outcome(Study())
        self.history: deque[tuple[Study, Study | None]] = deque(maxlen=_MOST_UNDONE)
        self.watchers: dict[Callable[[], None], Lang] = {}
        """What each tab does on a change, and its language."""
        self.progress: tuple[str, float | None] | None = None
        """The activity under way, and the share of it that is done."""
        self.revision = 0
        self._reader, self._thread, self._halt = Reader(), ThreadPoolExecutor(1), Event()
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()

    @property
    def is_settled(self) -> bool:
        return self._settled.is_set()

    @property
    def is_shown(self) -> bool:
        """Whether `outcome` is that of the study, though it may yet lack its checks."""
        return self.outcome.study is self.study

    def watch(self, redraw: Callable[[], None], lang: Lang) -> None:
        self.watchers[redraw] = lang
        lacks_report = self.outcome.result is not None and lang not in self.outcome.reports
        if self._task is None or lacks_report:
            self._start()
        else:
            redraw()

    def change(self, study: Study) -> None:
        self._switch(study, self.own)

    def receive(self, arrivals: Arrivals, purpose: str) -> None:
        is_own = arrivals.saved is not None or (arrivals.tables and purpose == "data")
        if self.own is not None and is_own:
            self._switch(received(self.own, arrivals, purpose), None)
        else:
            self.change(received(self.study, arrivals, purpose))

    def open_example(self, name: str) -> None:
        self._switch(load_example(name), self.own or self.study)

    def close_example(self) -> None:
        self._switch(self.own or self.study, None)

    def undo(self) -> None:
        if self.history:
            self.study, self.own = self.history.pop()
            self._start()

    def clear(self) -> None:
        self.study, self.own, self._reader = Study(), None, Reader()
        self.outcome = Outcome(self.study)
        self.history.clear()
        self._start()

    def stop(self) -> None:
        if self.is_settled:
            self.halt()
        elif self.is_shown and self.outcome.lacks_checks:
            self.change(self.study.with_options({"robustness": None}))
        else:
            self.halt()
            self._settle(Outcome(self.study, error=DataError("app.halted", _AGAIN)))

    def halt(self) -> None:
        """A thread ends at its next report of progress."""
        self._halt.set()
        self._halt, self.progress = Event(), None

    def saved(self) -> str:
        own, example = (self.own or self.study).saved(), self.study.example
        shown = {"example": example, "options": self.study.options} if example else {}
        return json.dumps({"own": own, **shown})

    async def build(self, make: Callable[[Outcome], Found]) -> Found:
        """`make` of the outcome that every change so far has led to."""
        while True:
            await self._settled.wait()
            outcome = self.outcome
            try:
                return await self.run("writing", make, outcome)
            except Stopped:
                if self.is_settled and self.outcome is outcome:
                    raise

    async def run(self, activity: str, work: Callable[..., Found], *arguments: object) -> Found:
        halt = self._halt

        def report(activity: str, share: float | None) -> None:
            if halt.is_set():
                raise Stopped
            self.progress = activity, share

        def listened_to() -> Found:
            progress_listener.set(report)
            report(activity, None)
            return work(*arguments)

        self.progress = activity, None
        try:
            found = await asyncio.wrap_future(self._thread.submit(listened_to))
        finally:
            if not halt.is_set():
                self.progress = None
        if halt.is_set():
            raise Stopped
        return found

    def _switch(self, study: Study, own: Study | None) -> None:
        if study != self.study:
            self.history.append((self.study, self.own))
        self.study, self.own = study, own
        self._start()

    def _start(self) -> None:
        self.halt()
        self._settled.clear()
        self.revision += 1
        if self._task is not None:
            self._task.cancel()
        self._task = asyncio.create_task(self._update())
        self._notify()

    async def _update(self) -> None:
        with suppress(Stopped):
            try:
                outcome = await self._worked_out()
            except Stopped:
                raise
            except Exception as error:
                logging.getLogger(__name__).exception(error)
                outcome = Outcome(self.study, error=DataError("app.failed", _AGAIN))
            self._settle(outcome)

    async def _worked_out(self) -> Outcome:
        languages = set(self.watchers.values())
        given = self.study, self._reader, self.outcome, languages
        outcome = await self.run("computing", work_out, *given)
        if outcome.lacks_checks and languages >= set(self.watchers.values()):
            self.outcome, self.study = outcome, outcome.study
            self._notify()
            outcome = await self.run("resampling", with_checks, outcome, languages)
        return outcome

    def _settle(self, outcome: Outcome) -> None:
        self.outcome, self.study = outcome, outcome.study
        if outcome.result is not None and not outcome.reports.keys() >= {*self.watchers.values()}:
            # A tab in another language was opened meanwhile.
            self._start()
        else:
            self._settled.set()
            self._notify()

    def _notify(self) -> None:
        for redraw in list(self.watchers):
            redraw()


def _restored(saved: str | None) -> tuple[Study, Study | None]:
    try:
        kept = json.loads(saved or "")
        own = Study.restored(kept["own"])
        if kept.get("example") in EXAMPLES:
            example = load_example(kept["example"])
            return replace(example, options=dict(kept["options"]), sheet=None), own
    except (ValueError, KeyError, TypeError):
        return Study(), None
    return own, None
