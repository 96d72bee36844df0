"""The requests and replies of accepting a model's proposals in bulk."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from midrib.server.core.fields import Count, Schema
from midrib.server.store.tables import BulkAcceptanceState

# Why a picture that awaits its outline is left to people. The first that applies is given.
LeftBecause = Literal[
    "sent_back", "flagged", "drafted", "open", "uploaded", "unproposed", "empty", "own"
]


class RestQuery(Schema):
    accepts_empty: bool = Field(
        default=False, description="Also accept, as empty, where the model found nothing."
    )
    accepts_own: bool = Field(
        default=False, description="Also accept what the caller has open, but has not changed."
    )


class Rest(Schema):
    """What accepting would do now."""

    model_id: int
    count: int = Field(description="The pictures that would be accepted.")
    in_test_split: int = Field(description="Of those.")
    left: dict[LeftBecause, int] = Field(description="The others that await an outline.")


class NewBulkAcceptance(RestQuery):
    model_id: Count | None = Field(
        default=None, description="As last read. If another model is in use, the answer is 409."
    )
    count: Count | None = Field(
        default=None, description="As last read. If there are more now, the answer is 409."
    )


class BulkAcceptanceView(Schema):
    id: int
    created_at: datetime
    model_id: int
    state: BulkAcceptanceState
    failure: str | None
    progress: float | None = Field(description="From 0 to 1, while it is running or being undone.")
    accepted: int
    left: dict[LeftBecause, int]
    restored: int = Field(description="The items that undoing it has put back.")
    # The accepted items that no person has taken over since:
    unfinished: int = Field(description="Accepted items whose skeletons are being computed.")
    unchecked: int = Field(description="Accepted items that are final, and still unchecked.")
    no_tree: int = Field(description="Accepted items that are no tree, and so wait for a review.")
    failed: int = Field(description="Accepted items for which no skeleton could be computed.")
    can_undo: bool
