"""The named levels of a pandas index: they label rows, and are never indicators."""

from collections.abc import Collection, Sequence

from pcarank.infer.headers import may_be_period_header
from pcarank.table.table import Table


def roles_of_levels(table: Table, free: Sequence[int], given: Collection[str]) -> dict[str, int]:
    """Of the `free` levels, one gives the period and one names the rows, unless those are given."""
    kinds = {level: table.labels(level).dtype.kind for level in free}
    roles = {}
    if "time" not in given and free:
        timelike = [p for p in free if may_be_period_header(table.names[p]) or kinds[p] == "M"]
        # (unit, number) is how panels are usually indexed.
        if not timelike and kinds[free[-1]] in "iuf" and table.distinct(free[-1]) < table.n_rows:
            timelike = [free[-1]]
        if timelike and (len(free) > 1 or "id" in given):
            roles["time"] = timelike[0]
    units = [level for level in free if level != roles.get("time")]
    if "id" not in given and units:
        roles["id"] = max(units, key=table.distinct)
    return roles
