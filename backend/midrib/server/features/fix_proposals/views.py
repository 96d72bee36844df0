"""Lists who has fixed what in an item, and which fixes wait for a manager."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from sqlalchemy.orm import Session

from midrib.choices import FixTool
from midrib.server.core.fixing.open_proposals import open_proposals
from midrib.server.core.items.labels import kept_positions
from midrib.server.core.items.mending import FixStroke, read_fix_strokes
from midrib.server.core.items.targets import latest_decisions, targets_of
from midrib.server.core.sketch import Sketch
from midrib.server.features.fix_proposals.schemas import AppliedFix, FixProposalView, ItemFixes
from midrib.server.store.tables import Item, User


def view_fixes(db: Session, item: Item) -> ItemFixes:
    return ItemFixes(proposals=list(_proposals(db, item)), applied=list(_applied(db, item)))


def _proposals(db: Session, item: Item) -> Iterator[FixProposalView]:
    for proposal, target in open_proposals(db, item):
        before, strokes = Sketch.model_validate(target.sketch), read_fix_strokes(proposal.strokes)
        if item.state == "final" and (decided := latest_decisions(db, [target.id])):
            before.skeleton = decided[target.id].sketch
        yield FixProposalView(
            id=proposal.id,
            target_id=target.id,
            username=db.get_one(User, proposal.user_id).username,
            created_at=proposal.created_at,
            tools=_tools(strokes),
            strokes=strokes,
            before=before,
            after=Sketch.model_validate(proposal.sketch),
            ends_review=item.is_reviewed,
        )


def _applied(db: Session, item: Item) -> Iterator[AppliedFix]:
    def name_of(user_id: int | None) -> str | None:
        user = db.get(User, user_id) if user_id else None
        return user.username if user and not user.is_erased else None

    current = targets_of(db, item.id, item.revision)
    targets = dict(zip(kept_positions(item.dropped_targets), current, strict=False))
    for repair in item.repairs or []:
        if repair["kind"] == "fix":
            target = targets.get(repair["target"])
            yield AppliedFix(
                target_id=target.id if target else None,
                label=target.label if target else "",
                username=name_of(repair["user_id"]),
                accepted_by=name_of(repair["accepted_by"]),
                at=datetime.fromisoformat(repair["at"]),
                tools=_tools(read_fix_strokes(repair["strokes"])),
            )


def _tools(strokes: Iterable[FixStroke]) -> list[FixTool]:
    return list(dict.fromkeys(stroke.tool for stroke in strokes))
