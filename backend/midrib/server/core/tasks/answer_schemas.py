"""The bodies of drafts and submissions."""

from midrib.server.core.schemas import VersionedAnswer

__all__ = ["VersionedAnswer"]
