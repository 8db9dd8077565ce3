"""All that the user has given: files and options. Every edit makes a new `Study`."""

import json
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from pcarank.app.options import Options, Replacement, changed, only, without
from pcarank.load import Upload, is_row_number
from pcarank.messages.notes import Note
from pcarank.spec.sheet import IndicatorSheet

_FORMAT = 1


@dataclass(frozen=True)
class Study:
    options: Options = field(default_factory=dict)
    files: tuple[Upload, ...] = ()
    names: tuple[str, ...] = ()
    """Of the files that the options were chosen for, which may not be at hand."""
    inferred: tuple[str, ...] = ()
    """The options that a saved study found in those files, and that hold for no others."""
    columns: tuple[str, ...] = ()
    """Of the table that was last read."""
    new_columns: tuple[str, ...] = ()
    """Those of them that the table before it did not have."""
    has_new_files: bool = False
    """If so, it is still to be seen whether the options for reading suit them."""
    sheet: IndicatorSheet | None = None
    """Until it has been applied, and what it says is among the options."""
    notices: tuple[Note, ...] = ()
    """On the files that came last."""
    example: str | None = None
    model: Upload | None = None
    new_rows: tuple[Upload, ...] = ()
    scoring: Options = field(default_factory=dict)
    """The options for reading `new_rows`."""

    @property
    def stem(self) -> str:
        return PurePath(self.names[0]).stem if self.names else "pcarank"

    def with_options(self, changes: Options) -> "Study":
        sheet = None if "indicators" in changes else self.sheet
        inferred = tuple(key for key in self.inferred if key not in changes)
        return replace(self, options=changed(self.options, changes), sheet=sheet, inferred=inferred)

    def with_files(self, files: tuple[Upload, ...]) -> "Study":
        if not files:
            return replace(self, files=())
        names = tuple(file.name for file in files)
        outdated = () if set(names) == set(self.names) else self.inferred
        study = replace(
            self,
            options=without(self.options, outdated),
            files=files,
            names=names,
            inferred=(),
            has_new_files=True,
            notices=(),
        )
        is_other = files != self.files if self.files else set(names) != set(self.names)
        return study._without_row_numbers() if is_other else study

    def with_notice(self, notice: Note) -> "Study":
        return replace(self, notices=(*self.notices, notice))

    def _without_row_numbers(self) -> "Study":
        """In another file, a row that was chosen by its number may be another row."""
        chosen = only(self.options, ("drop_rows", "keep_rows"))
        numbered = [row for rows in chosen.values() for row in rows if is_row_number(row)]
        if not numbered:
            return self
        named = {key: [row for row in of if row not in numbered] for key, of in chosen.items()}
        again = Replacement("app.same_row_numbers", chosen)
        return self.with_options(named).with_notice(Note("app.rows_reset", again, rows=numbered))

    def with_table(self, options: Options, columns: tuple[str, ...]) -> "Study":
        if columns == self.columns:
            return replace(self, options=options)
        before = set(self.columns)
        new = tuple(name for name in columns if name not in before)
        study = replace(self, options=options, columns=columns, new_columns=new)
        unlisted = [name for name in new if name not in options.get("columns", new)]
        if before and unlisted:
            return study.with_notice(Note("app.new_columns_unused", columns=unlisted))
        return study

    def saved(self) -> str:
        """What the browser keeps: names and options, but no cell of the data."""
        kept = {key: getattr(self, key) for key in ("options", "names", "inferred", "columns")}
        return json.dumps({"format": _FORMAT, **kept})

    @classmethod
    def restored(cls, saved: str | None) -> "Study":
        try:
            kept = json.loads(saved or "")
            lists = (tuple(map(str, kept[key])) for key in ("names", "inferred", "columns"))
            names, inferred, columns = lists
            options = dict(kept["options"]) if kept["format"] == _FORMAT else {}
        except (ValueError, KeyError, TypeError):
            return cls()
        return cls(options, names=names, inferred=inferred, columns=columns)
