"""How the measures of a dataset's final items are spread.

An item keeps its three bins in one number, since counting those in an index needs no sorting.
"""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item

# Stored `bins` depend on these.
WIDTHS = {"reconstruction_error": 0.005, "simplicity": 0.025, "agreement": 0.05}
_BINS = 20  # the last is open-ended
_BASE = 100  # a measure has two digits: 0 if the item lacks it, or else its bin, from 1


def bins_of(measures: Mapping[str, Any]) -> int:
    bins = 0
    for name, width in WIDTHS.items():
        value = measures[name]
        # The small term keeps a value on a bin's edge, such as 0.15, out of the bin below.
        bins = _BASE * bins + (0 if value is None else min(int(value / width + 1e-9) + 1, _BINS))
    return bins


def count_bins(db: Session, dataset_id: int) -> dict[str, list[int]]:
    final = select(Item.bins, func.count()).filter_by(dataset_id=dataset_id, state="final")
    counts = {name: [0] * (1 + _BINS) for name in WIDTHS}
    for bins, count in execute_core(db, final.group_by(Item.bins)):
        for name in reversed(WIDTHS):
            bins, own = divmod(bins, _BASE)
            counts[name][own] += count
    return {name: own[1:] for name, own in counts.items()}
