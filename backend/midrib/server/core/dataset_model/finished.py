"""Says which items a dataset's model may learn from, and which it may propose for."""

from sqlalchemy import ColumnElement, exists, func, select

from midrib.server.core.items.replacements import IS_REPLACED_SINCE
from midrib.server.core.items.status import HAS_DECISION, IS_BY_MEMBER
from midrib.server.store.tables import OUTLINE, PRUNE, FinishedRegion, Item, Member, Task

_IS_ANSWER = (Task.item_id == Item.id) & (Task.state == "submitted")
# A vote that was only moved to an uploaded shape is of someone who has not seen that shape.
_HAS_BEEN_SEEN = exists().where(
    _IS_ANSWER, Task.kind == PRUNE, ~Task.is_carried, ~IS_REPLACED_SINCE
)
# Until the decision, what voters pruned or called unusable would still count as true.
_IS_CHECKED = Item.is_reviewed | (
    Item.state.in_(HAS_DECISION) & ~Item.is_unchecked & (Item.votes > 0) & _HAS_BEEN_SEEN
)
_OUTLINER_IS_EXCLUDED = (
    select(Member.is_excluded)
    .join_from(Task, Member, IS_BY_MEMBER)
    .where(_IS_ANSWER, Task.kind == OUTLINE)
    .order_by(Task.revision.desc())
    .limit(1)
    .correlate(Item)
    .scalar_subquery()
)
_IS_BY_A_PERSON = ~Item.is_outlined_by_model & _OUTLINER_IS_EXCLUDED.is_not(True)

IS_FINISHED = (
    (Item.stage == "shaped")
    & Item.failure.is_(None)
    & ~Item.is_set_aside
    & ~Item.is_flagged
    & (_IS_BY_A_PERSON | _IS_CHECKED)
)

AWAITS_OUTLINE = Item.state == "outlining"

# The id of the item's latest region that counts. Skipping a task does not undo finished work.
REGION_ID = (
    select(func.max(FinishedRegion.id))
    .join_from(FinishedRegion, Task)
    .join(Member, IS_BY_MEMBER)
    .where(FinishedRegion.item_id == Item.id, Task.revision == Item.revision, AWAITS_OUTLINE)
    .where(Task.state != "flagged", ~Member.is_excluded)
    .correlate(Item)
    .scalar_subquery()
)

IS_FINISHED_OR_HAS_REGION = IS_FINISHED | REGION_ID.is_not(None)


def lacks_proposals_of(model_id: int) -> ColumnElement[bool]:
    return (
        AWAITS_OUTLINE
        & Item.proposed_by.is_distinct_from("upload")
        & Item.proposing_model_id.is_distinct_from(model_id)
    )
