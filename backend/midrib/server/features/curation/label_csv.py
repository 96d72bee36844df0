"""Plans a curation from a CSV of labels and splits."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select

from midrib.errors import InputError
from midrib.formats.importing.label_table import (
    LabelRow,
    NameMatcher,
    left_out_notes,
    read_label_table,
)
from midrib.limits import MAX_CSV_BYTES
from midrib.server.core.items.labels import IS_CURRENT_TARGET, source_position
from midrib.server.features.curation.chunks import CurationPlan
from midrib.server.site import Site
from midrib.server.store.tables import Item, Target

_CsvField = tuple[int, str, int | None]  # an item, `label` or `split`, and perhaps a target


def plan_from_csv(site: Site, dataset_id: int, digest: str) -> tuple[CurationPlan, list[str]]:
    """Returns the plan, and a note on each row that is left out."""
    if len(data := site.storage.read_range(digest, 0, MAX_CSV_BYTES + 1)) > MAX_CSV_BYTES:
        raise InputError(f"It is over the limit of {MAX_CSV_BYTES >> 20} MB for a CSV.")
    rows, labels = read_label_table(data), defaultdict[int, list[str]](list)
    in_dataset = Item.dataset_id == dataset_id
    of_items = select(Item.id, Item.name, Item.target_labels, Item.dropped_targets).where(
        in_dataset
    )
    of_targets = select(Item.id, Target.label).join(Target, IS_CURRENT_TARGET).where(in_dataset)
    with site.read() as db:
        items = {row.id: row for row in db.execute(of_items)}
        for item_id, label in db.execute(of_targets.order_by(Target.position)):
            labels[item_id].append(label)
    wanted, faults = _read_values(
        rows, NameMatcher((row.id, row.name) for row in items.values()), labels
    )
    plan = defaultdict[int, dict[str, Any]](dict)
    # A whole item's label first, so that one of its targets can differ from it.
    for (item_id, column, target), value in sorted(
        wanted.items(), key=lambda entry: entry[0][2] is not None
    ):
        values, item = plan[item_id], items[item_id]
        if column == "split":
            values["split"] = value
        elif target is None:
            if set(labels[item_id]) != {value}:
                values |= {"given_label": value, "target_labels": None}
        elif "given_label" in values or labels[item_id][target] != value:
            earlier = values.get("target_labels", item.target_labels) or {}
            position = source_position(item.dropped_targets, target)
            values["target_labels"] = earlier | {str(position): value}
    return plan, left_out_notes(faults)


def _read_values(
    rows: list[LabelRow], names: NameMatcher, labels: dict[int, list[str]]
) -> tuple[dict[_CsvField, str], list[tuple[int, str]]]:
    """Returns the values to set, and each faulty row's error.

    Contradicting rows are all left out.
    """
    faults, cells_of = dict[int, str](), dict[int, dict[_CsvField, str]]()
    first_rows = defaultdict[_CsvField, dict[str, int]](dict)  # by the value that they give
    for row in rows:
        try:
            item_id, target = names.find(row.cells["name"]), row.target
            if target is not None and target >= len(labels[item_id]):
                raise InputError(f"Its item has no target {target}. They count from 0.")
            cells = {(item_id, "label", target): row.label, (item_id, "split", None): row.split}
        except InputError as error:
            faults[row.number] = str(error)
            continue
        cells_of[row.number] = {cell: value for cell, value in cells.items() if value}
        for cell, value in cells_of[row.number].items():
            first_rows[cell].setdefault(value, row.number)
    wanted: dict[_CsvField, str] = {}
    for number, given in cells_of.items():
        clashes = (
            f"Row {other} gives its item another {cell[1]}."
            for cell, value in given.items()
            for other_value, other in first_rows[cell].items()
            if other_value != value
        )
        if clash := next(clashes, None):
            faults[number] = clash
        else:
            wanted |= given
    return wanted, list(faults.items())
