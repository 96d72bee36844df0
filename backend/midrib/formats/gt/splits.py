"""The one rule for items that have no split."""

from collections.abc import Iterable

from midrib.choices import Split

# The name of the table or list for items that have no split while others do.
UNASSIGNED = "unassigned"


def default_split(splits: Iterable[Split | None]) -> Split | None:
    """Return the split of an item that has none, given the splits of all the items.

    If no item has a split, all are for training. Otherwise it belongs to no split, because it could
    be a test picture that nobody has marked yet.
    """
    return None if any(splits) else "train"


def left_out_note(count: int) -> str:
    items, are = ("1 item has", "it is") if count == 1 else (f"{count:,} items have", "they are")
    return f"{items} no split while others do, so {are} left out of train, val and test."
