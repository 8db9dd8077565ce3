"""Dropped files: which is data, a saved study, an indicator sheet or a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from pcarank.app.options import Options, Replacement, changed, without
from pcarank.app.study import Study
from pcarank.load import Upload, open_data, sheet_in, with_sheet
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import Note
from pcarank.model import Model
from pcarank.model.storage import from_json
from pcarank.spec import DESCRIPTIONS, Spec, from_toml
from pcarank.spec.sheet import IndicatorSheet

MOST_MEGABYTES = 200
_SET_BY_A_SHEET = (
    *("columns", "exclude", "directions", "dimensions", "dimension_weights", "per", "transform"),
    *DESCRIPTIONS,
)


@dataclass
class Arrivals:
    tables: list[Upload] = field(default_factory=list)
    saved: Study | None = None
    sheet: IndicatorSheet | None = None
    model: Upload | None = None


def sort_files(uploads: Sequence[Upload], is_sheet: bool = False) -> Arrivals:
    """`is_sheet` where the user has said so, as a list of names alone does not show it."""
    found = Arrivals()
    for upload in uploads:
        suffix = PurePath(upload.name).suffix.lower()
        if suffix == ".toml":
            found.saved = _saved_study(upload)
        elif suffix == ".json":
            model_in(upload)
            found.model = upload
        elif is_sheet:
            found.sheet = with_sheet(Spec(indicators=upload)).indicators
        elif (sheet := sheet_in(upload)) is None:
            found.tables.append(upload)
        else:
            found.sheet = sheet
            found.tables += [upload] * _has_its_data(upload, sheet)
    # A saved study names its sheet, whatever that looks like.
    named = found.saved and found.saved.options.get("indicators")
    if named and found.sheet is None:
        for upload in [table for table in found.tables if table.name == named]:
            found.sheet = with_sheet(Spec(indicators=upload)).indicators
            found.tables.remove(upload)
    return found


def received(study: Study, arrivals: Arrivals, purpose: str = "data") -> Study:
    """Tables replace the "data", are "more" of it, or are "new_rows" to score."""
    tables = tuple(arrivals.tables)
    if (saved := arrivals.saved) is not None:
        kept = replace(saved, model=study.model, new_rows=study.new_rows, scoring=study.scoring)
        study = kept if tables else kept.with_files(study.files)
    if arrivals.model is not None:
        study = replace(study, model=arrivals.model)
    if tables and purpose == "new_rows":
        study = replace(study, new_rows=tables, scoring={})
    elif tables:
        names = {table.name for table in tables}
        others = [file for file in study.files if purpose == "more" and file.name not in names]
        replaced = [f.name for f in study.files if f not in (*others, *tables)]
        study = study.with_files((*others, *tables))
        if purpose == "more" and replaced:
            study = study.with_notice(Note("app.files_replaced", names=replaced))
    if (sheet := arrivals.sheet) is not None:
        # The options of a saved study override its own sheet; any other sheet is the later word.
        is_awaited = "indicators" in study.options and study.sheet is None
        options = study.options if is_awaited else without(study.options, _SET_BY_A_SHEET)
        if options != study.options:
            before = {key: study.options.get(key) for key in (*_SET_BY_A_SHEET, "indicators")}
            restore = Replacement("app.restore_settings", before)
            study = study.with_notice(Note("app.settings_replaced", restore))
        study = replace(study, options=changed(options, {"indicators": sheet.source}), sheet=sheet)
    return study


def model_in(upload: Upload) -> Model:
    with error_source(upload.name):
        return Model(from_json(upload.content))


def _saved_study(upload: Upload) -> Study:
    """Its paths are only names to ask for: the page opens no file by itself."""
    with error_source(upload.name):
        given, data, inferred = from_toml(upload.content)
    options: Options = Spec.of(**given).options()
    if "indicators" in options:
        options = {**options, "indicators": PurePath(options["indicators"]).name}
    paths = [data] if isinstance(data, str) else data or []
    names = tuple(PurePath(path).name for path in paths)
    return Study(changed({}, options), names=names, inferred=tuple(map(str, inferred)))


def _has_its_data(upload: Upload, sheet: IndicatorSheet) -> bool:
    """As a workbook of `pcarank inspect` has."""
    try:
        sheet.applied(Spec(), open_data(upload, Spec()).table.names)
    except DataError:
        return False
    return True
