"""Which part of the page an error or a note is about, and its words there."""

from collections.abc import Sequence

from pcarank.app.options import OF_COLUMNS, Options, Replacement
from pcarank.messages import Lang, Text, catalogue, say
from pcarank.messages.errors import DataError
from pcarank.messages.remedies import Remedy
from pcarank.spec import READING

_OF_ROWS = ("errors.unknown_level", "errors.nothing_where")
_NAMING_OPTIONS = {"two_roles": ("first", "second")}


def pane_of(message: Text, remedies: Sequence[Remedy]) -> str:
    options = {key for remedy in remedies[:1] for key in remedy.changes}
    options.add(str(message.params.get("option")))
    area = message.key.partition(".")[0]
    if area == "reading" or message.key in _OF_ROWS or options & set(READING):
        return "data"
    is_of_dimensions = area == "sheet" or "dimension" in message.key
    if columns_of(message) or options & {*OF_COLUMNS, "indicators"}:
        return "indicators"
    return "indicators" if is_of_dimensions and "weight" not in message.key else "method"


def columns_of(message: Text, remedies: Sequence[Remedy] = ()) -> list[str]:
    named = message.params.get("columns", message.params.get("column", ()))
    listed = [*named] if isinstance(named, list | tuple) else [named]
    listed += [name for remedy in remedies for name in remedy.changes.get("exclude", ())]
    return [name for name in listed if isinstance(name, str)]


def remedies_of(error: DataError, options: Options) -> list[Remedy]:
    """A setting that an error blames can always be cleared."""
    option = error.message.params.get("option")
    if error.remedies or option not in options or option in OF_COLUMNS:
        return error.remedies
    return [Replacement("app.clear_setting", {str(option): None}, option=_label(str(option)))]


def in_words(message: Text, lang: Lang) -> str:
    """With options under the labels that their controls have."""

    def named(option: object) -> str:
        return say("options.named", lang, name=_label(str(option)))

    code = message.key.partition(".")[2]
    fields = [key for key in _NAMING_OPTIONS.get(code, ("option",)) if key in message.params]
    params = message.params | {
        key: named(value) for key in fields if isinstance(value := message.params[key], str)
    }
    key = f"app.{code}" if code == "not_a_model" else message.key
    return Text(key, **params).text(lang, named).rstrip()


def _label(option: str) -> Text | str:
    return Text(f"app.option_{option}") if f"option_{option}" in catalogue("app") else option
