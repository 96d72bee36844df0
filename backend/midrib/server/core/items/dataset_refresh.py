"""Refreshes the status of a whole dataset."""

from midrib.server.core.items.lifecycle import SETTLING, rules_changed

__all__ = ["SETTLING", "rules_changed"]
