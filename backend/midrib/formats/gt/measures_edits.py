"""Reads the splits and labels in a GT folder's `measures.csv`, which people may have edited."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.importing.label_table import (
    LabelRow,
    NameMatcher,
    left_out_notes,
    read_label_table,
)

TargetLabels = dict[int | None, str]  # by target; the key None is for all the other targets

_CellValue = TypeVar("_CellValue")


@dataclass
class StatedValues:
    """The values by item name. An empty cell means no value, and a missing row changes nothing."""

    splits: dict[str, Split | None] = field(default_factory=dict)
    labels: dict[str, TargetLabels] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # about the rows that match no item


def read_measures(
    data: bytes, names: Sequence[str], has_target: Callable[[str, int], bool]
) -> StatedValues:
    """A bad row for an existing item is an error, since skipping it could train on test data."""
    matcher, faults = NameMatcher(enumerate(names)), list[tuple[int, str]]()
    rows_of = defaultdict[int, list[LabelRow]](list)
    for row in read_label_table(data):
        try:
            rows_of[matcher.find(row.cells["name"])].append(row)
        except InputError as error:
            faults.append((row.number, str(error)))

    stated = StatedValues()
    for index, rows in rows_of.items():
        name = names[index]
        targets = [_read_cell(row, lambda row: row.target) for row in rows]
        lookalikes = [other for other in matcher.differing_in_zeros(name) if other not in rows_of]
        if lookalikes and max(Counter(targets).values()) > 1:
            raise InputError(
                f"Rows {rows[0].number} and {rows[-1].number} are both called {name}, and one may "
                f"be {names[lookalikes[0]]} without its leading zeros. Format names as text."
            )
        by_target = defaultdict[int | None, list[LabelRow]](list)
        for row, target in zip(rows, targets, strict=True):
            if target is None or has_target(name, target):
                by_target[target].append(row)
            else:
                faults.append((row.number, f"{name} has no target {target}. They count from 0."))
        usable = [row for group in by_target.values() for row in group]
        if usable and "split" in rows[0].cells:
            clash = f"the targets of {name} in different splits. Give them all the same."
            stated.splits[name] = _common_value(usable, lambda row: row.split, f"put {clash}")
        if "label" in rows[0].cells:
            clash = f"give {name} different labels. Say which is meant in the column target."
            stated.labels[name] = {
                target: _common_value(group, lambda row: row.label, clash) or ""
                for target, group in by_target.items()
            }
    stated.notes = left_out_notes(faults)
    return stated


def _common_value(
    rows: list[LabelRow], cell: Callable[[LabelRow], _CellValue], clash: str
) -> _CellValue:
    value = _read_cell(rows[0], cell)
    for row in rows[1:]:
        if _read_cell(row, cell) != value:
            raise InputError(f"Rows {rows[0].number} and {row.number} {clash}")
    return value


def _read_cell(row: LabelRow, cell: Callable[[LabelRow], _CellValue]) -> _CellValue:
    try:
        return cell(row)
    except InputError as error:
        raise InputError(f"Row {row.number}: {error}") from error
