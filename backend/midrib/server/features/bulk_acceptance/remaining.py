"""Says which of the pictures that await an outline may be accepted unseen."""

from sqlalchemy import ColumnElement, case, exists, false

from midrib.formats.stored.outlines import Proposals
from midrib.server.core.items.lifecycle import FIRST_OUTLINING
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.features.bulk_acceptance.schemas import LeftBecause
from midrib.server.store.database import now
from midrib.server.store.storage import digest_of
from midrib.server.store.tables import FinishedRegion, Item, Task


def why_left(
    model_id: int, accepts_empty: bool, accepts_own: bool, user_id: int
) -> ColumnElement[LeftBecause | None]:
    """A column of an item that awaits an outline. It is null if the item may be accepted."""
    is_held = IS_CURRENT_TASK & (Task.state == "open") & (Task.leased_until > now())
    has_draft = exists().where(IS_CURRENT_TASK, Task.draft.is_not(None))
    nothing = Proposals(proposals=[], made_by="dataset", model_id=model_id)
    conditions: dict[LeftBecause, ColumnElement[bool]] = {
        "sent_back": Item.revision != FIRST_OUTLINING,
        "flagged": Item.is_flagged.is_(True),
        "drafted": has_draft | exists().where(FinishedRegion.item_id == Item.id),
        "open": exists().where(is_held, Task.user_id != user_id),
        "uploaded": Item.proposed_by == "upload",
        "unproposed": Item.proposing_model_id.is_distinct_from(model_id),
        # A file is named by its content, so this needs to read none.
        "empty": false()
        if accepts_empty
        else Item.proposals == digest_of(nothing.model_dump_json().encode()),
        "own": false() if accepts_own else exists().where(is_held),
    }
    return case(*((condition, reason) for reason, condition in conditions.items()))
