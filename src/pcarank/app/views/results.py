"""The report's sections, in tabs."""

from collections.abc import Sequence
from functools import partial

from nicegui import events, ui

from pcarank.app.paging import Selection
from pcarank.app.sections import figure_file, sections_of, title_of
from pcarank.app.tables import line_in_ranking, makeup, names_rows
from pcarank.app.views.parts import Region, Same, box, button, hint
from pcarank.app.views.tab import Tab
from pcarank.app.views.table import DataTable
from pcarank.report.document import Block, Figure, Paragraph, Prose, Table
from pcarank.report.webpage import block_markup
from pcarank.result import Result

_FIGURE_FORMATS = ("png", "svg", "pdf")
_ON_LINK = """(event) => {
    const link = event.target.closest("a[href^='#']");
    if (link) { event.preventDefault(); emit(link.hash.slice(1)); }
}"""


class Results:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._sections: dict[str, list[Block]] = {}
        self._selections: dict[str, Selection] = {}
        self._open = title_of("ranking", tab.lang)
        self._titles = Region()
        self._body = Region("document").props("role=tabpanel")
        self._body.on("click", self._follow_link, js_handler=_ON_LINK)
        with ui.dialog().props(":transition-duration=0") as self._dialog:
            self._explanation = ui.card().classes("explanation")

    def redraw(self) -> None:
        tab, outcome = self._tab, self._tab.bench.outcome
        report = outcome.reports.get(tab.lang)
        self._sections = {} if report is None else sections_of(outcome, tab.lang)
        if self._sections and self._open not in self._sections:
            self._open = title_of("ranking", tab.lang)
        self._titles.show(self._show_titles, list(self._sections))
        self._tabs.set_value(self._open)
        self._body.show(self._show_section, Same(report), self._open, outcome.lacks_checks)

    def _show_titles(self) -> None:
        with ui.tabs().props("dense no-caps align=left").classes("sections") as self._tabs:
            for title in self._sections:
                ui.tab(title)
        self._tabs.set_value(self._open)
        self._tabs.on_value_change(lambda event: self._switch(str(event.value)))

    def _switch(self, title: str) -> None:
        if title != self._open:
            self._open = title
            self.redraw()
            self._body.client.run_javascript(f"getHtmlElement({self._body.id}).scrollTop = 0")

    def _follow_link(self, event: events.GenericEventArguments) -> None:
        for title, blocks in self._sections.items():
            if any(self._holds(block, event.args) for block in blocks):
                self._switch(title)
                self._body.client.run_javascript(f"pcarank.reveal({event.args!r})")

    def _holds(self, block: Block, anchor: str) -> bool:
        if isinstance(block, Table | Figure):
            return block.reference.anchor == anchor
        return f'id="{anchor}"' in block_markup(block, self._tab.lang)

    def _show_section(self) -> None:
        tab = self._tab
        tab.figures.clear()
        self._dialog.close()
        if not self._sections:
            return
        if not (blocks := self._sections[self._open]):
            hint(tab.say("robustness_why"))
            if tab.bench.outcome.lacks_checks:
                ui.label(tab.say("checks_running"))
            else:
                button(tab.say("run_checks"), lambda: tab.edit({"robustness": True}), "unelevated")
        for block in blocks:
            if isinstance(block, Table):
                self._show_table(block)
            elif isinstance(block, Figure):
                self._show_figure(block)
            else:
                # The report's renderer escapes all that the user wrote.
                ui.html(block_markup(block, tab.lang), sanitize=False)

    def _show_table(self, table: Table) -> None:
        tab, result = self._tab, self._tab.bench.outcome.result
        ranking = _first_table(self._sections[title_of("ranking", tab.lang)])
        assert result is not None
        pick = (
            partial(self._explain, result, table, ranking) if names_rows(table, ranking) else None
        )
        with box("exhibit") as block:
            block.props["data-anchor"] = table.reference.anchor
            DataTable(
                tab,
                table,
                number=str(table.reference),
                pick=pick,
                selections=self._selections,
            )
            if table is ranking:
                hint(tab.say("click_a_row"))
            self._show_note(table.note)

    def _show_figure(self, figure: Figure) -> None:
        tab = self._tab
        with box("exhibit", "figure") as block:
            block.props["data-anchor"] = figure.reference.anchor
            tab.figures[block.id] = partial(figure.draw, "svg")
            # Drawn only once it is in view, so that a change of options waits for no figure.
            with box("picture", "q-intersection").props("once"):
                source = f"/tabs/{tab.key}/figures/{block.id}"
                ui.element("img").props.update(src=source, alt=figure.title)
            with box("table-bar"):
                number = figure.reference if figure.reference.number else ""
                ui.label(f"{number} {figure.title}").classes("caption")
                for suffix in _FIGURE_FORMATS:
                    make = partial(figure_file, figure.title, suffix, tab.lang)
                    button(suffix.upper(), partial(tab.download, make), "flat dense size=sm")
            self._show_note(figure.note)

    def _show_note(self, note: Prose) -> None:
        if note:
            ui.html(block_markup(Paragraph(note), self._tab.lang), sanitize=False).classes("hint")

    def _explain(self, result: Result, table: Table, ranking: Table, row: int) -> None:
        tab = self._tab
        if (line := line_in_ranking(table, row, ranking)) is None:
            return
        sentence, grid = makeup(result, line, tab.lang)
        with self._explanation.clear():
            ui.label(sentence)
            if grid is not None:
                DataTable(tab, grid, bars=True)
            button(tab.say("close"), self._dialog.close, "flat").props("autofocus")
        self._dialog.open()


def _first_table(blocks: Sequence[Block]) -> Table:
    return next(block for block in blocks if isinstance(block, Table))
