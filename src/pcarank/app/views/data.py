"""The pane of the files: the table as it was read, and the way to read it."""

from functools import partial

from nicegui import ui

from pcarank.app.paging import Selection
from pcarank.app.reading import Preview
from pcarank.app.tables import preview_grid, preview_rows, reason_at, toggling
from pcarank.app.views.form import Form
from pcarank.app.views.parts import Region, Same, box, button, file_button, hint
from pcarank.app.views.reading import ReadingControls
from pcarank.app.views.tab import Tab
from pcarank.app.views.table import DataTable
from pcarank.load import Opened, Upload
from pcarank.spec.decisions import Decisions


class DataPane:
    def __init__(self, tab: Tab) -> None:
        self._tab, self._selections = tab, dict[str, Selection]()
        self._files, self._table = Region("buttons"), Region("preview")
        self._form = Form(tab, lambda: tab.options, tab.edit)
        ReadingControls(self._form, self._opened, self._decisions)

    def redraw(self) -> None:
        bench = self._tab.bench
        self._files.show(self._show_files, Same(bench.study.files))
        self._table.show(self._show_table, Same(bench.outcome.preview))
        self._form.redraw()

    def _opened(self) -> Opened | None:
        preview = self._tab.bench.outcome.preview
        return preview.opened if preview else None

    def _decisions(self) -> Decisions:
        return self._tab.bench.outcome.decisions

    def _show_files(self) -> None:
        tab = self._tab
        for file in tab.bench.study.files:
            with box("file"):
                ui.label(file.name)
                remove = button(
                    "", partial(self._remove, file), "flat dense round size=sm", "close"
                )
                remove.props["aria-label"] = tab.say("remove", name=file.name)
        file_button(tab, "replace_files", "data", "flat dense")
        file_button(tab, "add_files", "more", "flat dense")

    def _remove(self, file: Upload) -> None:
        study = self._tab.bench.study
        self._tab.bench.change(study.with_files(tuple(f for f in study.files if f is not file)))

    def _show_table(self) -> None:
        tab, preview = self._tab, self._tab.bench.outcome.preview
        if preview is None:
            hint(tab.say("settings_kept"))
            return
        if titles := preview.opened.titles:
            hint(tab.say("titles_skipped", titles=titles))
        rows = preview_rows(preview)
        DataTable(
            tab,
            preview_grid(preview, tab.lang),
            pick=lambda place: self._toggle(preview, int(rows[place])),
            remark=lambda place: reason_at(preview, tab.lang, int(rows[place])),
            action=(tab.say("drop_row"), tab.say("keep_row")),
            selections=self._selections,
        )

    def _toggle(self, preview: Preview, row: int) -> None:
        with self._tab.refusing():
            self._tab.edit(toggling(preview, self._tab.options, row))
