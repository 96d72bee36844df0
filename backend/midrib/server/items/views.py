"""Items as a manager sees them."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.stored_axis import StoredAxis
from midrib.server.accounts.tables import User
from midrib.server.decisions.actions import latest_sketches, view_decisions, view_votes
from midrib.server.items.actions import current_targets
from midrib.server.items.schemas import (
    FlagView,
    FlawView,
    ItemFacts,
    ItemSummary,
    ItemView,
    Sketch,
    TargetView,
)
from midrib.server.items.tables import Item, Target
from midrib.server.storage import Storage
from midrib.server.tasks.tables import Task


def summarize_items(db: Session, items: Sequence[Item]) -> list[ItemSummary]:
    targets = current_targets(db, items)
    decided = latest_sketches(
        db, [t for item in items if item.decided_at for t in targets[item.id]]
    )
    return [
        ItemSummary(
            **ItemFacts.model_validate(item).model_dump(),
            holes_filled=sum(target.holes_filled for target in targets[item.id]),
            specks_dropped=sum(target.specks_dropped for target in targets[item.id]),
            sketches=[_sketch(target, decided) for target in targets[item.id]],
        )
        for item in items
    ]


def view_item(db: Session, storage: Storage, item: Item) -> ItemView:
    targets = current_targets(db, [item])[item.id]
    decided = latest_sketches(db, targets if item.decided_at else [])
    votes, decisions = view_votes(db, item), view_decisions(db, targets)
    return ItemView(
        **ItemFacts.model_validate(item).model_dump(),
        dataset_id=item.dataset_id,
        is_outlined_by_model=item.is_outlined_by_model,
        repair_count=len(item.repairs or []),
        masks=item.masks if "mask" in item.files and "classes" not in item.files else None,
        holes=item.holes,
        foreground=item.foreground,
        flags=_flags(db, item) if item.is_flagged else [],
        targets=[
            TargetView(
                id=target.id,
                label=target.label,
                holes_filled=target.holes_filled,
                specks_dropped=target.specks_dropped,
                sketch=_sketch(target, decided),
                axis=StoredAxis.model_validate_json(storage.read(target.axis)),
                flaws=[FlawView.model_validate(flaw) for flaw in target.flaws],
                votes=votes[target.id],
                decision=decisions[target.id][0] if target.id in decided else None,
                decisions=decisions[target.id],
            )
            for target in targets
        ],
    )


def _sketch(target: Target, decided: dict[int, str]) -> Sketch:
    sketch = Sketch.model_validate(target.sketch)
    sketch.skeleton = decided.get(target.id, sketch.skeleton)
    return sketch


def _flags(db: Session, item: Item) -> list[FlagView]:
    flags = (
        select(User.username, Task.flag_reason.label("reason"))
        .join(Task)
        .where(Task.item_id == item.id, Task.revision == item.revision, Task.state == "flagged")
        .order_by(Task.id)
    )
    return [FlagView.model_validate(flag) for flag in db.execute(flags)]
