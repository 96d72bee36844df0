"""Reads the votes behind a release, and compares its control group with its other items."""

from collections.abc import Callable, Iterator, Sequence

from midrib.formats.release.control_group import ControlComparison, DecidedTarget, compare_groups
from midrib.server.core.items.geometry.decide_targets import ItemVotes, read_item_votes
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.site import Site

_PAGE = 100


def read_votes(
    site: Site, decided: Sequence[DecidedItem]
) -> Iterator[tuple[DecidedItem, ItemVotes]]:
    for start in range(0, len(decided), _PAGE):
        page = decided[start : start + _PAGE]
        with site.read() as db:
            item_votes = read_item_votes(db, site.storage, {item.id: item.case for item, _ in page})
        yield from ((each, item_votes.pop(each.item.id)) for each in page)


def compare_with_control(
    site: Site, decided: Sequence[DecidedItem], report: Callable[[int, int], None]
) -> ControlComparison | None:
    """Only targets with a vote count. The others may get their suggestion after the snapshot."""
    targets = []
    for done, (each, votes) in enumerate(read_votes(site, decided)):
        report(done, len(decided))
        if all(target.suggested_by in (None, "default") for target in votes.stored_targets):
            continue  # without reading its axes
        for target, decision in zip(
            votes.stored_targets, votes.decide(each.decision_key), strict=True
        ):
            group, suggested = target.suggested_by, target.suggestion or ()
            if group and group != "default" and decision.choice and decision.votes:
                targets.append(DecidedTarget(group, each.item.id, suggested, decision.choice.tips))
    return compare_groups(targets)
