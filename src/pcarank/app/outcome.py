"""One result, with what is slow to make from it."""

from dataclasses import dataclass, field
from functools import cached_property

from pcarank.messages import Lang
from pcarank.plots import render
from pcarank.result import Result
from pcarank.robustness import Robustness

_SCREEN_DPI = 200


@dataclass
class Outcome:
    result: Result
    _figures: dict[tuple[str, Lang], bytes] = field(default_factory=dict)

    @cached_property
    def robustness(self) -> Robustness:
        return self.result.robustness(seed=self.result.spec.seed)

    def figure(self, kind: str, lang: Lang, checks: Robustness | None) -> bytes:
        """A PNG for the screen, drawn once."""
        if (kind, lang) not in self._figures:
            self._figures[kind, lang] = render(
                self.result, kind, "png", lang, dpi=_SCREEN_DPI, robustness=checks
            )
        return self._figures[kind, lang]
