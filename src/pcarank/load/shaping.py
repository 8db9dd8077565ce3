"""From the parts as they were saved to one table: each is put upright, narrowed and reshaped."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace

from pcarank.infer.blank_labels import filled_labels
from pcarank.infer.headers import is_header_of
from pcarank.infer.joined_keys import separated_keys
from pcarank.infer.orientation import UPRIGHT, settles_orientation
from pcarank.infer.sample import Sample
from pcarank.infer.shapes import AS_IT_STANDS, infer_shape
from pcarank.infer.shapes.columns import Columns
from pcarank.infer.shapes.transposed import plainly_transposed
from pcarank.load.assembly import assemble
from pcarank.load.cells import Shaped
from pcarank.load.narrowing import (
    keeping,
    series_of_two,
    totals_to_take,
    with_series_column,
    without_last_total,
    without_splits,
)
from pcarank.load.opened import Opened, Origin, merged_decisions
from pcarank.load.transposing import transposed
from pcarank.messages import Text
from pcarank.messages.errors import DataError, error_source
from pcarank.messages.notes import LeftOut, Note
from pcarank.spec import READING, Spec
from pcarank.spec.decisions import Decision
from pcarank.spec.names import ColumnFinder
from pcarank.table.cells import Mark
from pcarank.table.relabelled import RelabelledTable
from pcarank.table.tally import Kind

_NOTED_MARKS = {
    Mark.FLAGGED: "flags",
    Mark.MULTIPLIED: "multipliers",
    Mark.PER_MILLE: "per_mille",
    Mark.PERCENT: "percents",
    Mark.YES_NO: "yes_no",
}


def one_table(parts: Sequence[Opened], origin: Origin, spec: Spec) -> Opened:
    """`where` applies to each part that has its column, and unless all do, to the whole too."""
    parts, decisions = _with_numbers(parts, spec)
    options, are_several = spec.reading, len(parts) > 1
    shaped = []
    uses: Counter[Hashable] = Counter()
    for part in parts:
        with error_source(part.origin.name):
            part = with_series_column(_upright(part, spec, are_several), options.series)
            finder = ColumnFinder(part.table.names)
            own = {name: at for name in options.where if (at := finder.get(name)) is not None}
            # A level need not be in every part, so that is checked on the whole.
            if wanted := {at: options.where[name] for name, at in own.items()}:
                part = replace(part, table=keeping(part.table, wanted, not are_several))
            uses.update(own.keys())
            if part.table.n_rows or not are_several:
                shaped.append(_shaped(part, spec, are_several))
    if not shaped:
        raise DataError("errors.nothing_where")
    for key in ("series", "values"):
        if (name := getattr(options, key)) is not None and not any(
            part.has(name) for part in shaped
        ):
            ColumnFinder(shaped[0].opened.table.names).find(name, key)
    pending = [name for name in options.where if uses[name] < len(parts)]
    if are_several or shaped[0].shape.kind != "table":
        opened = assemble([replace(part, chosen_by=pending) for part in shaped], origin, spec)
    else:
        opened = replace(shaped[0].opened, origin=origin)
    if options.where:
        decisions.append(Decision("where", options.where))
    if len(origin.parts) > 1:
        decisions.append(Decision("parts", list(origin.parts), Text("reasons.parts")))
    opened = _narrowed(opened, {name: options.where[name] for name in pending}, uses)
    return replace(opened, decisions=(*opened.decisions, *decisions))


def _narrowed(
    opened: Opened, where: Mapping[Hashable, Sequence[Hashable]], used: Collection[Hashable]
) -> Opened:
    """A column that was `used` in some part may be gone, as that of the indicators is."""
    names, wanted = opened.table.names, {}
    finder = ColumnFinder(names)
    # Any word for a period means the column of periods that was made, whatever it is called.
    made = next((p for p, own in enumerate(names[:4]) if is_header_of("period", own)), None)
    for name, labels in where.items():
        if finder.get(name) is None and made is not None and is_header_of("period", name):
            wanted[made] = labels
        elif finder.get(name) is not None or name not in used:
            wanted[finder.find(name, "where")] = labels
    if not wanted:
        return opened
    table, levels = keeping(opened.table, wanted), opened.levels
    is_one_period = levels[1:] and table.distinct(finder.find(levels[1], "time")) == 1
    return replace(opened, table=table, levels=levels[:1] if is_one_period else levels)


def _with_numbers(parts: Sequence[Opened], spec: Spec) -> tuple[Sequence[Opened], list[Decision]]:
    """Without codebooks and the like, unless an option names a column that only they have."""
    measured = [part for part in parts if (part.table.kinds == Kind.NUMBER).any()]
    if len(measured) in (0, len(parts)):
        return parts, []
    named = [
        *spec.carry,
        *spec.reading.where,
        spec.group,
        *spec.grade_weights,
        *spec.named_indicators,
    ]
    named = [
        n for n in named if not any(ColumnFinder(p.table.names).has_any([n]) for p in measured)
    ]
    kept, skipped = [], []
    for part in parts:
        if any(part is other for other in measured) or ColumnFinder(part.table.names).has_any(
            named
        ):
            kept.append(part)
        else:
            skipped.append(part)
    names, reason = [part.origin.name for part in skipped], Text("reasons.skipped_part")
    note = LeftOut("reading.parts_without_numbers", parts=names)
    # A saved study fixes a header row or an encoding only if every file can be read so.
    formats = {(d.subject, repr(d.value)) for part in kept for d in part.decisions}
    differing = [
        replace(decision, reason=reason)
        for decision in merged_decisions(part.decisions for part in skipped)
        if decision.subject in READING and (decision.subject, repr(decision.value)) not in formats
    ]
    return kept, [Decision("parts_without_numbers", names, note), *differing] if skipped else []


def _upright(part: Opened, spec: Spec, is_one_of_several: bool) -> Opened:
    part = _with_labels_mended(part)
    found = None
    if spec.reading.transpose is None and not settles_orientation(spec, part.table):
        found = plainly_transposed(part.table, is_one_of_several)
    if spec.reading.transpose or found:
        part = _with_labels_mended(transposed(part))
    elif is_one_of_several and spec.reading.transpose is None:
        found = UPRIGHT
    table, decisions = part.table, [*part.decisions, *filter(None, [found])]
    has_marks = table.tally.counts[:, Mark.FLAGGED : Mark.ALMOST].any()
    for mark, key in _NOTED_MARKS.items() if has_marks else ():
        if columns := [table.names[position] for position in table.tally.numeric_with(mark)]:
            decisions.append(Decision(key, columns, Note(f"reading.{key}", columns=columns)))
    return replace(part, decisions=tuple(decisions))


def _with_labels_mended(part: Opened) -> Opened:
    table, decisions = part.table, list(part.decisions)
    if columns := separated_keys(table):
        decisions.append(Decision("separated_keys", table.names[0], Text("reasons.separated_keys")))
        table = RelabelledTable(table, [*columns, *range(1, len(table.names))])
    if filled := filled_labels(table):
        names = [table.names[position] for position in filled]
        decisions.append(
            Decision("filled_labels", names, Note("reading.filled_labels", column=names[0]))
        )
        table = RelabelledTable.replacing(table, filled)
    return part if table is part.table else replace(part, table=table, decisions=tuple(decisions))


def _shaped(
    part: Opened, spec: Spec, is_one_of_several: bool, why_series: Text | None = None
) -> Shaped:
    """`why_series` is the reason for a `series` of `spec` that the user did not give."""
    columns = Columns(Sample.of(part.table), spec, part.variables)
    shape, keys = infer_shape(columns, spec, is_one_of_several), columns.keys
    if shape.kind != "table" and (shorter := without_last_total(part, shape, keys)):
        return _shaped(shorter, spec, is_one_of_several, why_series)
    totals = totals_to_take(shape, keys, spec.reading)
    if shape.splits and (shape.kind != "table" or shape.period is not None or totals):
        settled = without_splits(part, shape, keys, totals)
        if isinstance(settled, Opened):
            return _shaped(settled, spec, is_one_of_several, why_series)
        if spec.reading.series is None and (found := series_of_two(part, shape, keys)):
            name, why_series = found
            spec = replace(spec, reading=replace(spec.reading, series=name))
            return _shaped(with_series_column(part, name), spec, is_one_of_several, why_series)
        if shape.kind != "table" or is_one_of_several:
            raise settled
        part = replace(part, refusal=settled)
    names, reason = part.table.names, Text("reasons.as_it_stands")
    if shape.kind != "table":
        remedies = [AS_IT_STANDS] if shape.kind != "long" and not is_one_of_several else []
        reason = Note(f"reading.shape_{shape.kind.replace('-', '_')}", *remedies)
    decisions = [
        Decision("shape", shape.kind, *([] if spec.reading.shape == shape.kind else [reason]))
    ]
    values = shape.values[0] if shape.kind == "long" else None
    for key, position in {"series": shape.series, "values": values}.items():
        if position is not None:
            why = [] if getattr(spec.reading, key) is not None else [Text(f"reasons.{key}")]
            why = [why_series] if key == "series" and why_series else why
            decisions.append(Decision(key, names[position], *why))
    return Shaped(replace(part, decisions=(*part.decisions, *decisions)), shape, keys)
