"""Histograms of the measures of a dataset's final items.

An item stores the bin of each measure, so that the database can count the bins in an index.
"""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item

# The stored bins depend on these numbers, so changing one takes a migration.
WIDTHS = {"reconstruction_error": 0.005, "simplicity": 0.025, "agreement": 0.05}
BIN_COUNT = 20  # the last bin has no upper limit


def bins_of(measures: Mapping[str, Any]) -> dict[str, int | None]:
    """The values for an item's columns of bins. A measure that it lacks has no bin."""
    return {f"{name}_bin": _bin_of(measures[name], width) for name, width in WIDTHS.items()}


def count_bins(db: Session, dataset_id: int) -> dict[str, list[int]]:
    """For each measure, the number of final items in each bin."""
    bins = [getattr(Item, f"{name}_bin").label(name) for name in WIDTHS]
    final = select(func.count().label("item_count"), *bins).group_by(*bins)
    final = final.where(Item.dataset_id == dataset_id, Item.state == "final")
    counts = {name: [0] * BIN_COUNT for name in WIDTHS}
    for item_count, *indices in execute_core(db, final):
        for name, index in zip(WIDTHS, indices, strict=True):
            if index is not None:
                counts[name][index] += item_count
    return counts


def _bin_of(value: float | None, width: float) -> int | None:
    # The small term keeps a value on a bin's edge, such as 0.15, out of the bin below.
    return None if value is None else min(int(value / width + 1e-9), BIN_COUNT - 1)
