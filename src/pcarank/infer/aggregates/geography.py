"""Groups of countries among countries, and a nation among its regions, by ISO 3166."""

import gettext
import re
from collections.abc import Collection, Iterable
from functools import cache

from pcarank.infer.aggregates.names import Names, is_unspaced
from pcarank.infer.words import as_words, words

# fmt: off
_LANGUAGES = (
    "zh_CN", "zh_TW", "ja", "ko", "ru", "uk", "es", "pt", "pt_BR", "fr", "de", "it", "nl", "pl",
    "cs", "hu", "ro", "sv", "tr", "id", "vi", "th", "ar",
)
# fmt: on
_SUFFIXES = re.compile(
    r"(省|市|(壮族|回族|维吾尔)?自治区|特别行政区|[都府県]| sheng| shi| zizhiqu)$"
)


def may_hold_groups(names: Names) -> bool:
    return names.may_hold("rows.groups", "rows.continents", "rows.group_codes")


def are_countries(names: Names) -> bool:
    """Whether a third are countries' names or codes; offices spell many in their own way."""
    plain = names.plain
    found = sum(is_country(label, text) for label, text in plain.items())
    return found >= 3 and 3 * found >= len(plain)


def is_country(label: str, plain: str) -> bool:
    return label in _codes() or plain in _nations()


def is_group(label: str, plain: str) -> bool:
    """For a label among countries that is none itself."""
    tokens, spaced = plain.split(), f" {plain} "
    if label.isupper() and tokens and tokens[0] in words("rows.group_codes"):
        return True
    return any(
        (word in plain if is_unspaced(word) else f" {word} " in spaced)
        for word in (*words("rows.groups"), *words("rows.continents"))
    )


def nation_named(plain: str) -> str | None:
    """Its two-letter code."""
    return _nations().get(plain)


def is_common_nation(plain: str) -> bool:
    return plain in _short_names()


def share_of_regions(plain: Collection[str], nation: str | None) -> float:
    """How many of these are regions of one nation, or for `None` of any."""
    regions = _regions(nation)
    return sum(_SUFFIXES.sub("", name) in regions for name in plain) / max(len(plain), 1)


@cache
def _short_names() -> dict[str, str]:
    return dict(entry.split("=") for entry in words("rows.nations"))


@cache
def _codes() -> frozenset[str]:
    import pycountry

    return frozenset(code for c in pycountry.countries for code in (c.alpha_2, c.alpha_3))


@cache
def _nations() -> dict[str, str]:
    import pycountry

    fields = ("name", "common_name", "official_name")
    names = {getattr(c, f): c.alpha_2 for c in pycountry.countries for f in fields if hasattr(c, f)}
    found: dict[str, str] = {}
    for translated in _translations("iso3166-1", names, _LANGUAGES):
        found.update(zip(translated, names.values(), strict=True))
    return found | _short_names()


@cache
def _regions(nation: str | None) -> frozenset[str]:
    import pycountry

    names = [
        region.name for region in pycountry.subdivisions if nation in (None, region.country_code)
    ]
    languages = ("zh_CN", "ja", "ko", "ru", "en") if nation else ()
    found = (
        name for translated in _translations("iso3166-2", names, languages) for name in translated
    )
    return frozenset(_SUFFIXES.sub("", name) for name in found)


def _translations(domain: str, names: Collection[str], languages: Iterable[str]) -> list[list[str]]:
    """The names as words, as ISO gives them and then in each language."""
    import pycountry

    catalogues = [gettext.NullTranslations()]
    catalogues += [
        gettext.translation(domain, pycountry.LOCALES_DIR, [x], fallback=True) for x in languages
    ]
    texts = (as_words("\n".join(map(catalogue.gettext, names))) for catalogue in catalogues)
    return [[name.strip() for name in text.split("\n")] for text in texts]
