"""`pcarank rank` and `pcarank score`."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from pcarank.api import fit_study
from pcarank.cli.console import tell, tell_notes
from pcarank.cli.options import for_columns
from pcarank.export import summary
from pcarank.export.formats import FORMATS, SCORE_FORMATS, check_rows, format_of, write_ranking
from pcarank.export.grids import Block, as_text
from pcarank.load import Opened, input_paths, open_data, with_sheet
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import Note
from pcarank.model import load_model
from pcarank.result import Result
from pcarank.robustness import Robustness
from pcarank.spec import Spec
from pcarank.spec.names import ColumnFinder
from pcarank.support.atomic import check_target, expanded, replacing

_CONNECT_SECONDS = 10


def rank(
    data: Any,
    options: dict[str, Any],
    lang: Lang,
    *,
    outputs: Sequence[Path],
    spec: Path | None,
    figures: Path | None,
    save_model: Path | None,
    save_spec: Path | None,
    scheduler: str | None,
    show: int | None,
) -> None:
    formats = [format_of(path, FORMATS) for path in outputs]
    check_targets(
        [*outputs, save_model, save_spec],
        [*input_paths(data), *input_paths(options.get("indicators")), spec],
    )
    with _cluster(scheduler) as client:
        opened, checked = open_study(data, options, client)
        for file_format in formats:
            check_rows(file_format, opened.table.n_rows)
        result = Result(fit_study(opened, checked))
        with error_source(opened.origin.name):
            blocks, notes = list(summary.summary(result, lang, show)), result.notes
            checks = None
            if checked.robustness is not None:
                checks = result.robustness()
                blocks += summary.robustness_summary(checks, lang, show)
                notes += checks.notes
        with _showing(blocks, notes, lang) as written:
            for path in outputs:
                result.save(path, lang, checks or False)
                written.append(path)
            if save_model is not None:
                result.model.save(save_model)
                written.append(save_model)
            if save_spec is not None:
                _save_spec(result, checks, save_spec)
                written.append(save_spec)
            if figures is not None:
                result.save_figures(figures, lang, checks or False)
                written.append(figures)


def score(
    data: Any,
    options: dict[str, Any],
    lang: Lang,
    *,
    model: Path,
    outputs: Sequence[Path],
    scheduler: str | None,
    show: int | None,
) -> None:
    formats = [format_of(path, SCORE_FORMATS) for path in outputs]
    check_targets(outputs, [*input_paths(data), model])
    loaded = load_model(model)
    del options["flagged_directions"]
    with _cluster(scheduler) as client:
        ranking, notes, variables = loaded.score_with_notes(data, options, client)
    for file_format in formats:
        check_rows(file_format, len(ranking))
    with _showing([summary.ranking_grid(ranking, lang, show)], notes, lang) as written:
        for path, file_format in zip(outputs, formats, strict=True):
            with replacing(path) as file:
                write_ranking(ranking, file, file_format, variables)
            written.append(path)


def open_study(data: Any, options: dict[str, Any], client: Any = None) -> tuple[Opened, Spec]:
    # Bad options are refused before a large file is read.
    early = Spec.of(**{key: value for key, value in options.items() if key != "flagged_directions"})
    Spec.of(directions=dict(options["flagged_directions"]))
    early = with_sheet(early)
    options = {**options, "indicators": early.indicators}
    # Lists are not yet split at their commas, and directions not yet merged.
    named = [*early.named_indicators, *(name for name, _ in options["flagged_directions"])]
    hints = [part.strip() for name in named for part in (str(name), *re.split("[,，]", str(name)))]
    opened = open_data(data, replace(early, columns=tuple(hints)), client)
    with error_source(opened.origin.name):
        return opened, Spec.of(**for_columns(options, ColumnFinder(opened.table.names)))


def _save_spec(result: Result, checks: Robustness | None, path: Path) -> None:
    try:
        content = result.to_toml(expanded(path).parent, checks).encode()
    except UnicodeEncodeError:
        raise DataError("errors.name_not_utf8", path=path) from None
    with replacing(path) as file:
        file.write(content)


def check_targets(targets: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    protected, seen = [path for path in inputs if path is not None], set()
    for path in filter(None, targets):
        if (target := check_target(path, protected)) in seen:
            raise DataError("errors.same_output", path=path)
        seen.add(target)


@contextmanager
def _showing(blocks: list[Block], notes: Sequence[Note], lang: Lang) -> Iterator[list[Path]]:
    """Print once the files are written, so that a closed pipe (`| head`) cannot lose them."""
    written: list[Path] = []
    try:
        yield written
        try:
            click.echo(as_text(blocks))
        finally:
            if notes or written:
                tell("")
            tell_notes(notes, lang)
    finally:
        for path in written:
            tell(say("summary.wrote", lang, path=path))


@contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise DataError("errors.missing_extra", extra="dask")
    from distributed import Client

    # It would log tracebacks beside the error that says the same.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise DataError("errors.no_scheduler", address=address, reason=str(error)) from None
    with client:
        yield client
