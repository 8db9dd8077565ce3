"""The two languages stay in step, with each other and with the code."""

import re
from string import Formatter

import pytest
from tables import ROOT

from pcarank.messages import LANGUAGES, catalogue, say

SOURCE = ROOT / "src/pcarank"
AREAS = sorted(path.stem for path in (SOURCE / "messages").glob("*.toml"))


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


@pytest.mark.parametrize("area", AREAS)
def test_every_message_has_both_languages_with_the_same_fields(area):
    for key, entry in catalogue(area).items():
        assert set(entry) == set(LANGUAGES), key
        assert fields(entry["en"]) == fields(entry["zh"]), key


def test_every_key_in_the_code_is_in_the_catalogue():
    code = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    keys = set(
        re.findall(rf'(?:say|Text|Note|LeftOut|DataError)\(\s*"({"|".join(AREAS)})\.(\w+)"', code)
    )
    assert len(keys) > 100
    assert [f"{area}.{key}" for area, key in keys if key not in catalogue(area)] == []


def test_long_lists_are_shortened_and_braces_in_names_stay():
    names = ["{x}", *"abcdefghijk"]
    assert say("notes.text_columns", "en", columns=names).endswith(
        "{x}, a, b, c, d, e, f, g, h, i, … (12 in all)."
    )
    assert "{x}、a、b" in say("notes.text_columns", "zh", columns=names)
