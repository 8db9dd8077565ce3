"""The files that the page hands out, each made from an outcome when it is asked for."""

from io import BytesIO
from pathlib import PurePath

from pcarank.app.outcome import Outcome
from pcarank.export.formats import check_rows, write_ranking
from pcarank.export.table_files import write_tables
from pcarank.load import Upload
from pcarank.messages import Lang, say
from pcarank.messages.errors import DataError
from pcarank.result import Result

REPORTS = ("docx", "xlsx", "html")
# Not .sav, which its library writes only by way of the disk.
RANKINGS = ("csv", "dta", "parquet")
OF_A_STUDY = (*REPORTS, *RANKINGS, "json", "study", "model", "sheet", "data")
OF_NEW_ROWS = ("csv", "xlsx")


def result_of(outcome: Outcome) -> Result:
    if outcome.result is None:
        raise DataError("app.answer_first")
    return outcome.result


def study_files(kind: str, lang: Lang, outcome: Outcome) -> list[Upload]:
    result, stem = result_of(outcome), outcome.study.stem
    if kind == "data":
        return list(outcome.study.files)
    if kind == "study":
        return [Upload(f"{stem}-study.toml", result.to_toml(None, outcome.checks).encode())]
    if kind == "model":
        return [Upload(f"{stem}-model.json", result.model.to_json().encode())]
    if kind == "sheet":
        assert outcome.preview is not None
        write_tables(outcome.preview.dataset, file := BytesIO(), "xlsx", lang, sheet_only=True)
        return [Upload(f"{stem}-{say('sheet.title', lang)}.xlsx", file.getvalue())]
    return [Upload(f"{stem}-pcarank.{kind}", result.to_bytes(kind, lang, outcome.checks or False))]


def score_files(kind: str, outcome: Outcome) -> list[Upload]:
    if (scored := outcome.scored) is None:
        raise DataError("app.answer_first")
    check_rows(kind, len(scored.ranking))
    write_ranking(scored.ranking, file := BytesIO(), kind, scored.variables)
    stem = PurePath(outcome.study.new_rows[0].name).stem
    return [Upload(f"{stem}-scores.{kind}", file.getvalue())]
