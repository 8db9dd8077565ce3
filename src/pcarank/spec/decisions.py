"""The one record of how an input was understood. Notes, saved studies and models derive from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pcarank.messages import Text
from pcarank.messages.notes import Note

_GIVEN = Text("reasons.given")


@dataclass(frozen=True)
class Decision:
    subject: str
    """The option that would give this value or, where there is none, a name of its own."""
    value: Any
    reason: Text = _GIVEN
    """A `Note` where the user should hear of it unasked."""

    @property
    def source(self) -> str:
        return "given" if self.reason.key == _GIVEN.key else "inferred"


Decisions = tuple[Decision, ...]


def value_of(decisions: Iterable[Decision], subject: str) -> Any:
    """`None` if nothing was decided, or if the files of one table were read differently."""
    values = [decision.value for decision in decisions if decision.subject == subject]
    return values[0] if values and values.count(values[0]) == len(values) else None


def joined_values(decisions: Iterable[Decision], subject: str) -> list[Any]:
    """For a subject whose values are lists, with a decision for each reason."""
    return [item for each in decisions if each.subject == subject for item in each.value]


def merged_values(decisions: Iterable[Decision], subject: str) -> dict[Any, Any]:
    """For a subject whose values are mappings."""
    return {k: v for each in decisions if each.subject == subject for k, v in each.value.items()}


def notes_of(decisions: Iterable[Decision]) -> list[Note]:
    """Where several files or blocks give the same note, the first stands for all."""
    first: dict[str, Note] = {}
    for decision in decisions:
        if isinstance(decision.reason, Note):
            first.setdefault(decision.reason.key, decision.reason)
    return list(first.values())
