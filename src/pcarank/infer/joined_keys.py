"""Eurostat's first column, which holds several keys joined by commas."""

import re

import pandas as pd

from pcarank.table.relabelled import Labels
from pcarank.table.table import Table


def separated_keys(table: Table) -> list[Labels]:
    """Under the header `unit,geo\\time`, the cell `PC,AT` gives a unit and a country."""
    header = re.fullmatch(r"(\w+(?:,\w+)*)\\\w+", str(table.names[0])) if table.names else None
    if header is None or not table.n_rows:
        return []
    names = header[1].split(",")
    cells = pd.Series(table.labels(0)).str.split(",", expand=True)
    if cells.shape[1] != len(names) or len({*names, *table.names}) < len(names) + len(table.names):
        return []
    return [Labels(name, pd.Index(cells[number])) for number, name in enumerate(names)]
