"""The one error that bad data or options raise."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pcarank.messages import Lang, Text, say
from pcarank.messages.remedies import KEYWORDS, Remedy, Spelling, remedy_lines


class DataError(ValueError):
    """Bad data or options, or a table that can be read in two ways.

    Attributes:
        remedies: Changes of options that get past it, best first. There are none where only the
            file can be mended.
    """

    def __init__(self, key: str, /, *remedies: Remedy, **params: object) -> None:
        super().__init__(key)
        self.message = Text(key, **params)
        self.remedies = list(remedies)
        self.source: str | None = None

    @property
    def code(self) -> str:
        """A stable name for the cause."""
        return self.message.key.split(".", 1)[1]

    @property
    def questions(self) -> Sequence["DataError"]:
        """The errors to show one by one, each with its own remedies."""
        return (self,)

    def text(self, lang: Lang = "en", spelling: Spelling = KEYWORDS) -> str:
        """Each cause and its remedies, in English ("en") or Chinese ("zh")."""
        lines = []
        for question in self.questions:
            lines.append(question.message.text(lang, spelling.name))
            lines += remedy_lines(question.remedies, lang, spelling)
        text = "\n".join(line.rstrip() for line in lines)
        if self.source is None:
            return text
        return say("common.in_source", lang, source=self.source, message=text)

    def __str__(self) -> str:
        return self.text()


@contextmanager
def error_source(source: str | None) -> Iterator[None]:
    """Name the file `source` in any `DataError` that does not name one yet."""
    try:
        yield
    except DataError as error:
        error.source = error.source or source
        raise


@contextmanager
def remedies_after(
    given: Mapping[str, Any], accepted: Collection[str] | None = None
) -> Iterator[None]:
    """Fit an error's remedies to a call that had the options `given`, and takes the `accepted`."""
    try:
        yield
    except DataError as error:
        for question in {error, *error.questions}:
            question.remedies = [
                remedy.after(given)
                for remedy in question.remedies
                if accepted is None or all(option in accepted for option in remedy.options)
            ]
        raise


def nearest(typed: object, choices: Iterable[object]) -> str | None:
    """The choice most like what was typed, if any is much like it."""
    by_folded = {str(choice).casefold(): str(choice) for choice in choices}
    folded = str(typed).casefold()
    alike = difflib.get_close_matches(folded, by_folded, n=1, cutoff=0.5)
    alike += [choice for choice in by_folded if folded and folded in choice]
    return by_folded[alike[0]] if alike else None


def suggestion(typed: object, choices: Collection[object]) -> Text:
    """The nearest choice or, where none is near, all of them."""
    near = nearest(typed, choices)
    if near is None:
        return Text("common.choose_from", choices=list(choices))
    return Text("common.did_you_mean", nearest=near)


class Questions(DataError):
    """Several open questions. Each remedy answers them all, the first in the likeliest way."""

    def __init__(self, questions: Sequence[DataError]) -> None:
        likeliest = [question.remedies[0] for question in questions]
        choices = [likeliest] + [
            [*likeliest[:number], other, *likeliest[number + 1 :]]
            for number, question in enumerate(questions)
            for other in question.remedies[1:]
        ]
        super().__init__("errors.several_questions", *map(_together, choices))
        self._questions = questions

    @property
    def questions(self) -> Sequence[DataError]:
        return self._questions

    def __reduce__(self) -> tuple[Any, ...]:
        return Questions, (self._questions,), vars(self)


def ask(questions: Sequence[DataError]) -> None:
    if questions:
        raise questions[0] if len(questions) == 1 else Questions(questions)


def _together(remedies: Sequence[Remedy]) -> Remedy:
    options: dict[str, Any] = {}
    for remedy in remedies:
        options |= remedy.after(options).options
    return Remedy("remedies.together", options, remedies=list(remedies))
