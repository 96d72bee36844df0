"""Assigns items to splits by shares. It stratifies by label, and keeps duplicates together."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from midrib.choices import Split
from midrib.formats.files.names import name_key


class SplitItem(NamedTuple):
    name: str
    labels: Collection[str]
    group: int  # Duplicates have the same number.


def assign_splits(
    items: Sequence[SplitItem], shares: Mapping[Split, float], seed: int, fixed: Mapping[int, Split]
) -> list[Split]:
    """Returns each item's split. It depends on the names and the seed, not on the items' order.

    A group counts under the rarest of its labels. `fixed` holds the groups that already have a
    split.
    """
    frequency = Counter(label for item in items for label in set(item.labels))
    groups = defaultdict[int, list[SplitItem]](list)
    for item in items:
        groups[item.group].append(item)
    strata = defaultdict[tuple[int, str], list[list[SplitItem]]](list)
    for group in groups.values():
        labels = ((frequency[label], label) for item in group for label in item.labels)
        strata[min(labels, default=(len(items), ""))].append(group)

    def processing_order(group: list[SplitItem]) -> tuple[bool, int, bytes]:
        """Small groups come last, since they can even out what the others leave."""
        shuffle_key = hashlib.sha256(
            f"{seed}/{min(name_key(item.name) for item in group)}".encode()
        )
        return group[0].group not in fixed, -len(group), shuffle_key.digest()

    splits, assigned = dict(fixed), Counter[Split]()
    for _, stratum in sorted(strata.items()):
        remaining = _quotas(sum(map(len, stratum)), shares, assigned)
        for group in sorted(stratum, key=processing_order):
            split = splits.setdefault(group[0].group, max(remaining, key=remaining.__getitem__))
            assigned[split] += len(group)
            if split in remaining:
                remaining[split] -= len(group)
    return [splits[item.group] for item in items]


def _quotas(size: int, shares: Mapping[Split, float], assigned: Counter[Split]) -> dict[Split, int]:
    """Divides `size` by the shares. The remainder goes to the splits that are furthest behind."""
    parts = {split: share / sum(shares.values()) for split, share in shares.items() if share}
    quotas = {split: int(size * part + 1e-9) for split, part in parts.items()}
    total = assigned.total() + size
    short = (split for split in parts if size * parts[split] > quotas[split] + 1e-9)
    behind = sorted(short, key=lambda split: assigned[split] + quotas[split] - total * parts[split])
    for split in behind[: size - sum(quotas.values())]:
        quotas[split] += 1
    return quotas
