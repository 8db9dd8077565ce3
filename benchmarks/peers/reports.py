"""Plain scripts for the tables and figures of a report, with no methods, equations or sentences.

They shorten and leave out long tables as pcarank does.
"""

from base64 import b64encode
from functools import partial
from io import BytesIO

import pandas as pd

_ON_A_PAGE = ["descriptives", "correlation", "adequacy", "communalities", "variance", "loadings"]
_ON_A_PAGE += ["rotated_loadings", "score_coefficients", "weights", "ranking", "component_ranks"]
_MOST_CELLS = 1_000_000
INCHES = {
    "correlation": (6.3, 5.5),
    "scree": (5.5, 3.5),
    "loadings": (5, 5),
    "scores": (5.5, 5),
    "biplot": (5.5, 5),
    "weights": (5.5, 4),
    "ranking": (5.5, 6),
    "contributions": (6.3, 5),
}


def word(result, path):
    import docx
    from docx.shared import Inches

    document = docx.Document()
    for title, frame in _shortened(result, whole=250, head=50, tail=20).items():
        document.add_paragraph(title, "Caption")
        frame = frame.round(3).reset_index()
        grid = document.add_table(0, frame.shape[1], "Table Grid")
        for values in [frame.columns, *frame.itertuples(index=False)]:
            for cell, value in zip(grid.add_row().cells, values, strict=True):
                cell.text = str(value)
    for kind, image in _images(result, "png"):
        document.add_picture(image, Inches(INCHES[kind][0]))
        document.add_paragraph(kind, "Caption")
    document.save(path)


def page(result, path):
    parts = [
        f"<h2>{title}</h2>{frame.to_html(float_format='%.3f')}"
        for title, frame in _shortened(
            result, whole=10_000, head=500, tail=100, whole_ranking=100_000
        ).items()
    ]
    parts += [
        f'<img src="data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}">'
        for _, image in _images(result, "svg")
    ]
    path.write_text("\n".join(parts), encoding="utf-8")


def workbook(result, path):
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        for title, frame in all_tables(result).items():
            frame.to_excel(book, sheet_name=title, freeze_panes=(1, 1))


def json_document(result, path):
    tables = json_tables(result)
    records = (
        f'"{title}": {frame.reset_index().to_json(orient="records", double_precision=15)}'
        for title, frame in tables.items()
    )
    path.write_text(f"{{{','.join(records)}}}", encoding="utf-8")


def figure_files(result, folder):
    folder.mkdir(exist_ok=True)
    for file_format in ("png", "svg", "pdf"):
        for kind, image in _images(result, file_format):
            (folder / f"{kind}.{file_format}").write_bytes(image.getvalue())


def all_tables(result, most_cells=_MOST_CELLS):
    by_row = ("component_scores", "factor_scores", "contributions")
    names = [*_ON_A_PAGE, "eigenvectors"]
    names += [name for name in by_row if getattr(result, name).size <= most_cells]
    return {name: pd.DataFrame(getattr(result, name)) for name in names}


def json_tables(result):
    tables = all_tables(result, 2 * _MOST_CELLS)
    return {name: table for name, table in tables.items() if name != "component_ranks"}


def _shortened(result, whole, head, tail, whole_ranking=0):
    tables = {name: pd.DataFrame(getattr(result, name)) for name in _ON_A_PAGE}
    for name, most in (("ranking", max(whole, whole_ranking)), ("component_ranks", whole)):
        if len(rows := tables[name]) > most:
            tables[name] = pd.concat([rows.head(head), rows.tail(tail)])
    return tables


def _images(result, file_format):
    from peers import figures

    for kind, inches in INCHES.items():
        script, image = getattr(figures, kind), BytesIO()
        if kind in ("scores", "biplot"):
            script = partial(_with_parted_labels, script)
        figures.save(script, inches, image, file_format, result)
        yield kind, image


def _with_parted_labels(script, ax, result):
    """adjustText moves plain texts, so the annotations become those."""
    from adjustText import adjust_text

    script(ax, result)
    labels = []
    for old in list(ax.texts):
        labels.append(ax.text(*getattr(old, "xy", old.get_position()), old.get_text(), size=7))
        old.remove()
    adjust_text(labels, ax=ax)


WRITERS = {
    ".docx": ("python-docx, matplotlib, adjustText", word),
    ".html": ("`to_html`, matplotlib, adjustText", page),
    ".xlsx": ("`to_excel` with XlsxWriter", workbook),
    ".json": ("`to_json`", json_document),
    "": ("matplotlib, adjustText", figure_files),
}
