"""The `pcarank` command. It parses, calls and shows; heavy imports wait until a command runs."""

from pathlib import Path
from typing import Any

import click

from pcarank.cli import flags
from pcarank.cli.console import reporting
from pcarank.cli.options import gather
from pcarank.messages import Lang
from pcarank.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="pcarank")
def main() -> None:
    """Weights, scores and a ranking from a table of indicators, by principal components."""


@main.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@flags.output("Write the ranking (.csv, .parquet, .dta, .sav) or all (.json, .xlsx, .html, .docx).")
@flags.study
@flags.reading
@flags.robustness
@click.option("--figures", type=Path, metavar="DIR", help="Write each figure as PNG, SVG and PDF.")
@click.option("--save-model", type=Path, metavar="FILE", help="Write a model for `pcarank score`.")
@click.option(
    "--save-spec", type=Path, metavar="FILE", help="Write the TOML that repeats this run."
)
@flags.showing
def rank(lang: Lang, **arguments: Any) -> None:
    """Weigh the indicators in FILE, and score and rank its rows.

    Several files, or a folder or glob of them, are stacked or joined. --spec may name them too.

    \b
    pcarank rank rivers.csv --cost germ --target PH=7 --interval nutrient=10:20 -o report.docx
    """
    with reporting(lang):
        data, options = gather(arguments)
        from pcarank.cli import commands

        commands.rank(data, options, lang, **arguments)


@main.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@flags.output(
    "Write the table as read (.csv, .parquet, .xlsx), or a sheet to edit: indicators.xlsx."
)
@flags.study
@flags.reading
@flags.language
def inspect(lang: Lang, **arguments: Any) -> None:
    """Show how FILE is read, and print a starter TOML to edit."""
    with reporting(lang):
        data, options = gather(arguments)
        from pcarank.cli import inspection

        inspection.inspect(data, options, lang, **arguments)


@main.command()
@click.argument("model", type=Path)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@flags.output("Write the scores as .csv, .parquet, .dta, .sav, .xlsx or .json.")
@flags.scoring
@flags.reading
@flags.showing
def score(lang: Lang, **arguments: Any) -> None:
    """Score the rows of FILE with a MODEL that --save-model wrote."""
    with reporting(lang):
        data, options = gather(arguments)
        from pcarank.cli import commands

        commands.score(data, options, lang, **arguments)


@main.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port on 127.0.0.1.  [default: 8501]"
)
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@flags.language
def app(port: int | None, no_browser: bool, lang: Lang) -> None:
    """Open the browser page, on this computer only."""
    with reporting(lang):
        from pcarank.app.launch import launch

        launch(port, open_browser=not no_browser, lang=lang)
