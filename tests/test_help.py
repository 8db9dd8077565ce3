"""`help()` and an editor explain every public name, and offer the options that exist."""

import inspect
from functools import cached_property
from typing import get_args

import pytest

import pcarank
from pcarank.model.new_rows import ScoreOptions
from pcarank.plots.kinds import KINDS, options_of
from pcarank.plots.options import Kind, PlotOptions
from pcarank.support.lazy import table

MEMBERS = (property, cached_property, table, type(lambda: None))


@pytest.mark.parametrize("name", [name for name in pcarank.__all__ if name != "__version__"])
def test_a_public_name_and_its_members_have_docstrings(name):
    public = getattr(pcarank, name)
    members = inspect.getmembers(public, lambda member: isinstance(member, MEMBERS))
    assert public.__doc__
    assert [key for key, member in members if not key.startswith("_") and not member.__doc__] == []


def test_plot_is_typed_with_its_kinds_and_their_options():
    assert get_args(Kind) == KINDS
    assert set(PlotOptions.__annotations__) == {o for kind in KINDS for o in options_of(kind)}


def test_score_is_typed_with_the_options_of_read():
    reading = inspect.signature(pcarank.read).parameters
    typed = dict(ScoreOptions.__annotations__)
    del typed["rescale"]
    assert typed == {name: found.annotation for name, found in reading.items() if name != "path"}
