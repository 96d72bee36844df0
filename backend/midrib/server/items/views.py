"""Items as a manager sees them."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.decisions.actions import latest_decisions, view_decision
from midrib.server.decisions.tables import Decision
from midrib.server.items.actions import current_targets
from midrib.server.items.schemas import (
    FlagView,
    ItemFacts,
    ItemSummary,
    ItemView,
    Sketch,
    TargetView,
)
from midrib.server.items.tables import Item, Target
from midrib.server.tasks.tables import Task


def summarize_items(db: Session, items: Sequence[Item]) -> list[ItemSummary]:
    targets = current_targets(db, items)
    decided = [target for item in items if item.decided_at for target in targets[item.id]]
    decisions = latest_decisions(db, decided)
    flags = Counter(flag.item_id for flag in _flags(db, items))
    return [
        ItemSummary(
            **ItemFacts.model_validate(item).model_dump(),
            holes_filled=sum(target.holes_filled for target in targets[item.id]),
            specks_dropped=sum(target.specks_dropped for target in targets[item.id]),
            flags=flags[item.id],
            sketches=[_sketch(target, decisions.get(target.id)) for target in targets[item.id]],
        )
        for item in items
    ]


def view_item(db: Session, item: Item) -> ItemView:
    targets = current_targets(db, [item])[item.id]
    decisions = latest_decisions(db, targets if item.decided_at else [])
    return ItemView(
        **ItemFacts.model_validate(item).model_dump(),
        dataset_id=item.dataset_id,
        is_outlined_by_model=item.is_outlined_by_model,
        masks=item.masks if "mask" in item.files and "classes" not in item.files else None,
        holes=item.holes,
        foreground=item.foreground,
        flags=[FlagView.model_validate(flag) for flag in _flags(db, [item])],
        targets=[
            TargetView(
                id=target.id,
                label=target.label,
                holes_filled=target.holes_filled,
                specks_dropped=target.specks_dropped,
                sketch=_sketch(target, decision := decisions.get(target.id)),
                decision=view_decision(db, decision) if decision else None,
            )
            for target in targets
        ],
    )


def _sketch(target: Target, decision: Decision | None) -> Sketch:
    sketch = Sketch.model_validate(target.sketch)
    if decision:
        sketch.skeleton = decision.candidates[decision.chosen]["skeleton"]
    return sketch


def _flags(db: Session, items: Sequence[Item]) -> Sequence[Row[int, str, str | None]]:
    return db.execute(
        select(Task.item_id, User.username, Task.flag_reason.label("reason"))
        .join(User)
        .join(Item, (Item.id == Task.item_id) & (Item.revision == Task.revision))
        .where(Task.item_id.in_([item.id for item in items]), Task.state == "flagged")
        .order_by(Task.id)
    ).all()
