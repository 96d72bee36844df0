"""What managers decide about an item."""

from midrib.server.core.items.lifecycle import (
    decided_early,
    early_decision_undone,
    flags_dismissed,
    gold_marked,
    more_votes_asked,
    reviewed,
)

__all__ = [
    "decided_early",
    "early_decision_undone",
    "flags_dismissed",
    "gold_marked",
    "more_votes_asked",
    "reviewed",
]
