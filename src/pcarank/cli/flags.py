"""The flags that commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from pcarank.messages import LANGUAGES
from pcarank.spec import CHOICES, EVERY_COLUMN, SHAPES

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _choice(name: str, text: str) -> Callable[[Any], Any]:
    choices = click.Choice(CHOICES[name], case_sensitive=False)
    return click.option(f"--{name}", type=choices, help=f"{text}  [default: {CHOICES[name][0]}]")


def _columns(name: str, text: str) -> Callable[[Any], Any]:
    return click.option(f"--{name}", multiple=True, metavar="C[,C...]", help=text)


def _targets(_: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> list[Any]:
    """`C=7` or `C=10:20`. A column's name may itself hold an equals sign."""
    found = []
    for item in typed:
        column, _equals, value = item.replace("＝", "=").rpartition("=")
        try:
            numbers = [float(part) for part in re.split("[:：]", value)]
        except ValueError:
            numbers = []
        if not column or len(numbers) != (2 if flag.name == "interval" else 1):
            raise click.BadParameter(f'"{item}" is not of the form {flag.metavar}.')
        found.append((column, numbers if len(numbers) > 1 else numbers[0]))
    return found


def _factors(context: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> Any:
    return dict(_targets(context, flag, typed))


def _codes(_: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> Any:
    codes: dict[str, list[float]] = {}
    for item in typed:
        column, _equals, numbers = item.replace("＝", "=").rpartition("=")
        try:
            found = [float(code) for code in re.split("[,，]", numbers) if code.strip()]
        except ValueError:
            raise click.BadParameter(f'"{item}" is not of the form {flag.metavar}.') from None
        codes.setdefault(column or EVERY_COLUMN, []).extend(found)
    return codes


def _levels(_: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> Any:
    levels: dict[str, list[str]] = {}
    for item in typed:
        column, *level = re.split("[=＝]", item, maxsplit=1)
        if not column or not level:
            raise click.BadParameter(f'"{item}" is not of the form {flag.metavar}.')
        levels.setdefault(column, []).extend(level)
    return levels


def _pairs(context: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> Any:
    return {column: levels[-1] for column, levels in _levels(context, flag, typed).items()}


def _labels(_: click.Context, flag: click.Parameter, typed: str | None) -> Any:
    return None if typed is None else [label.strip() for label in re.split("[,，、]", typed)]


def _orders(context: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> Any:
    pairs = (re.split("[=＝]", item, maxsplit=1) for item in typed)
    return {
        column: _labels(context, flag, levels[0]) if levels else [] for column, *levels in pairs
    }


def _varied(context: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> Any:
    found: dict[str, Any] = {}
    for choices, values in _orders(context, flag, typed).items():
        if choices == "dimension_weights" and values:
            values = _targets(context, flag, (f"{choices}={','.join(values)}",))[0][1]
        found |= dict.fromkeys(_labels(context, flag, choices), values or True)
    return found


def _header_row(_: click.Context, flag: click.Parameter, typed: str | None) -> Any:
    if typed is None:
        return None
    if not (rows := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", typed.strip())):
        raise click.BadParameter(f'"{typed}" is neither a row like 3 nor rows like 3-4.')
    return int(rows[1]) if rows[2] is None else [int(rows[1]), int(rows[2])]


def _grades(_: click.Context, flag: click.Parameter, typed: str | None) -> Any:
    if typed is None:
        return None
    try:
        if typed.isdecimal():
            return int(typed)
        return [float(cut) for cut in re.split("[,，]", typed) if cut.strip()]
    except ValueError:
        raise click.BadParameter(
            f'"{typed}" is neither a number like 5 nor cuts like 60,80.'
        ) from None


def output(text: str) -> Callable[[Command], Command]:
    return click.option(
        "-o", "--output", "outputs", type=Path, multiple=True, metavar="OUT", help=text
    )


study = _together(
    click.option(
        "--spec", type=Path, metavar="TOML", help="A study's options; flags override them."
    ),
    click.option(
        "--indicators", type=Path, metavar="SHEET", help="The indicator system, a row for each."
    ),
    click.option("--id", metavar="C", help="The column that names the rows."),
    _columns("columns", "The indicators.  [default: all other numeric columns]"),
    _columns("exclude", "Columns that are not indicators."),
    _columns("carry", "Columns to copy into the ranking."),
    _columns("cost", "Smaller is better."),
    _columns("benefit", "Larger is better, as it is by default."),
    click.option(
        "--target", multiple=True, callback=_targets, metavar="C=7", help="Best at a value."
    ),
    click.option(
        "--interval",
        multiple=True,
        callback=_targets,
        metavar="C=10:20",
        help="Best within a range.",
    ),
    _columns("categorical", "Columns of categories, which become dummies such as floor=tile."),
    click.option(
        "--ordinal",
        multiple=True,
        callback=_orders,
        metavar="C[,C...][=LOW,...,HIGH]",
        help="Ordered levels; without a list, in the order of their codes.",
    ),
    _choice("correlation", "Polychoric suits ordinal and yes/no indicators."),
    click.option(
        "--per", multiple=True, callback=_pairs, metavar="C[,C...]=D", help="Divide by column D."
    ),
    _columns("log", "Take ln x."),
    _columns("log1p", "Take ln(1 + x)."),
    _columns("no-log", "Take no logarithm, whatever the sheet or TOML says."),
    click.option("--winsorize", metavar="SHARE|jrc", help="Clip outliers, as at 0.01 of each end."),
    _choice("scaling", "The values that a score sums."),
    _columns("unscaled", "Centre these, but do not divide them by their sd."),
    click.option("--covariance", is_flag=True, help="Leave all columns unscaled."),
    _choice("method", "How components become a score."),
    click.option(
        "--components",
        metavar="RULE",
        help="A number, a share, kaiser, elbow, parallel or all.  [default: 85%]",
    ),
    click.option(
        "--component-names", multiple=True, metavar="A,B,...", help="A name per kept component."
    ),
    _choice("rotation", "Rotation of the kept components."),
    _choice("convention", "Whose details to follow."),
    _choice("missing", "What to do about missing values."),
    click.option("--group", metavar="C|cn-regions", help="The column that groups the rows."),
    click.option("--clusters", type=int, metavar="N", help="Form N clusters by Ward's method."),
    click.option("--time", metavar="C", help="The period column of a panel."),
    click.option(
        "--rescale-dimensions/--no-rescale-dimensions",
        default=None,
        help="Scale a dimension's score before it is weighed.  [default: yes]",
    ),
    click.option("--row-weights", metavar="C", help="A column of survey weights."),
    click.option(
        "--grades",
        callback=_grades,
        metavar="N|CUTS",
        help="Classes (5), or cuts on 0-100 (60,80).",
    ),
    _columns("grade-weights", "Columns whose product weighs the grades, but not the fit."),
    click.option(
        "--grade-labels",
        callback=_labels,
        metavar="A,B,...",
        help="A label per grade, highest first.",
    ),
    click.option("--seed", type=int, help="Random seed.  [default: 0]"),
)
reading = _together(
    click.option("--sheet", multiple=True, help="A sheet's name, its number from 1, or * for all."),
    click.option(
        "--header-row",
        callback=_header_row,
        metavar="N[-M]",
        help="The header's rows, from 1; 0 for none.",
    ),
    click.option("--transpose/--no-transpose", default=None, help="Indicators are in rows."),
    click.option("--encoding", help="Such as gbk or utf-8.  [default: detected]"),
    click.option("--delimiter", help="Such as ; or \\t.  [default: detected]"),
    click.option("--decimal", type=click.Choice([".", ","]), help="[default: detected]"),
    click.option("--shape", type=click.Choice(SHAPES), help="[default: detected]"),
    click.option("--series", metavar="C", help="The column that names each row's indicator."),
    click.option("--values", metavar="C", help="The column of values in a long table."),
    click.option(
        "--where",
        multiple=True,
        callback=_levels,
        metavar="C=V[,V...]",
        help="Keep only these rows.",
    ),
    click.option("--keep-totals", is_flag=True, default=None, help="Rank rows such as Total too."),
    click.option(
        "--drop-rows",
        multiple=True,
        metavar="R[,R...]",
        help="Leave out the rows with these labels.",
    ),
    click.option(
        "--keep-rows",
        multiple=True,
        metavar="R[,R...]",
        help="Rank these, though they look like totals.",
    ),
    click.option(
        "--missing-codes",
        multiple=True,
        callback=_codes,
        metavar="[C=]98,99",
        help='Numbers that mean "no answer".',
    ),
)
robustness = _together(
    click.option(
        "--robustness/--no-robustness",
        default=None,
        help="Say which ranks are stable when the sample and all choices are varied.",
    ),
    click.option("--draws", type=int, help="How many; implies --robustness.  [default: 1000]"),
    click.option(
        "--vary",
        multiple=True,
        callback=_varied,
        metavar="CHOICE[=V,V...]",
        help="Vary only these, as in method=abs,oecd; implies --robustness.",
    ),
)
scoring = _together(
    click.option("--id", metavar="C", help="The column that names the rows, if it was renamed."),
    click.option("--time", metavar="C", help="The period column, if it was renamed."),
    click.option(
        "--rescale",
        multiple=True,
        callback=_factors,
        metavar="C=0.01",
        help="Multiply a column that is in other units.",
    ),
)
language = click.option(
    "--lang", type=click.Choice(LANGUAGES), default="en", help="The language of all output."
)
showing = _together(
    click.option("--scheduler", metavar="ADDRESS", help="Run on an existing Dask cluster."),
    click.option(
        "--show", type=click.IntRange(1), metavar="N", help="Print up to N rows per table."
    ),
    language,
)
