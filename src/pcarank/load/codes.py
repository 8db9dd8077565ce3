"""Which numbers are read as missing values: those that the options name, and those found so."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pcarank.formats.variables import Variable
from pcarank.infer.missing_codes import infer_missing_codes
from pcarank.infer.roles import Roles
from pcarank.infer.sample import Sample
from pcarank.messages import Text
from pcarank.messages.errors import DataError
from pcarank.messages.notes import LeftOut
from pcarank.messages.remedies import Remedy
from pcarank.spec import EVERY_COLUMN, ReadOptions
from pcarank.spec.decisions import Decision
from pcarank.spec.names import ColumnFinder


class CodeChoice(NamedTuple):
    codes: dict[int, list[float]]
    decisions: list[Decision]
    questions: list[DataError]


def choose_codes(
    sample: Sample,
    roles: Roles,
    variables: Mapping[Any, Variable],
    options: ReadOptions,
    remembered: ReadOptions,
    may_infer: bool,
) -> CodeChoice:
    """Nothing is inferred about a column that has its own list, even an empty one."""
    names, finder = sample.table.names, ColumnFinder(sample.table.names)
    known = {
        c: of
        for c, of in remembered.missing_codes.items()
        if c == EVERY_COLUMN or finder.get(c) is not None
    }
    given = {**known, **options.missing_codes}
    shared = given.pop(EVERY_COLUMN, ())
    own = {finder.find(column, "missing_codes"): list(of) for column, of in given.items()}
    decisions = [Decision("missing_codes", options.missing_codes)] if options.missing_codes else []
    questions = []
    if may_infer:
        open_columns = (
            roles.measured[~np.isin(roles.measured, list(own))] if own else roles.measured
        )
        certain, doubtful = (
            {p: new for p, codes in found.items() if (new := [c for c in codes if c not in shared])}
            for found in infer_missing_codes(sample, open_columns, variables)
        )
        for found in filter(None, (certain, doubtful)):
            by_name = {names[position]: codes for position, codes in sorted(found.items())}
            shown = [
                Text("common.codes", column=name, codes=codes) for name, codes in by_name.items()
            ]
            keep = Remedy(
                "remedies.keep_numbers", {"missing_codes": {name: [] for name in by_name}}
            )
            if found is certain:
                note = LeftOut("reading.missing_codes", keep, columns=shown)
                decisions.append(Decision("missing_codes", by_name, note))
            else:
                drop = Remedy("remedies.missing_codes", {"missing_codes": by_name})
                questions.append(
                    DataError("questions.possible_missing_codes", drop, keep, columns=shown)
                )
        own |= certain | doubtful
    for position in roles.measured.tolist() if shared else ():
        own[position] = [*own.get(position, ()), *shared]
    return CodeChoice({p: codes for p, codes in own.items() if codes}, decisions, questions)
