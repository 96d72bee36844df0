"""`history/NAME.json`: every submission to an item, under pseudonyms."""

import json
from typing import Any

from sqlalchemy import select

from midrib.formats.stored_axis import StoredAxis
from midrib.server.accounts.tables import User
from midrib.server.items.tables import Item, Target
from midrib.server.members.tables import Member
from midrib.server.site import Site
from midrib.server.tasks.tables import Submission, Task


def encode_history(site: Site, item: Item) -> bytes:
    """A pseudonym is the same throughout a dataset, and no submission carries a date."""
    with site.read() as db:
        own = select(Target).filter_by(item_id=item.id).order_by(Target.revision, Target.position)
        targets = db.scalars(own).all()
        members = select(Member.user_id).filter_by(dataset_id=item.dataset_id).order_by(Member.id)
        numbers = {user: number for number, user in enumerate(db.scalars(members), 1)}
        rows = db.execute(
            select(Submission, Task.revision, User)
            .join(Task, Submission.task_id == Task.id)
            .join(User)
            .where(Task.item_id == item.id, Task.kind == "prune")
            .order_by(Submission.id)
        ).all()
    axes = {t.id: StoredAxis.model_validate_json(site.storage.read(t.axis)) for t in targets}
    document = {
        "format_version": 1,
        "axes": [
            {"revision": t.revision, "target": t.position, "tips": axes[t.id].tip_points()}
            for t in targets
        ],
        "submissions": [
            {
                "annotator": f"annotator-{numbers[user.id]}",
                "simulated": user.is_simulated,
                "counts": submission.counts,
                "revision": revision,
                "active_ms": submission.answer["active_ms"],
                "targets": [
                    _target(position, answer, axes[answer["id"]], submission.opening)
                    for position, answer in enumerate(submission.answer["targets"])
                ],
            }
            for submission, revision, user in rows
        ],
    }
    return json.dumps(document, separators=(",", ":")).encode()


def _target(
    position: int, answer: dict[str, Any], axis: StoredAxis, opening: list[list[int] | None]
) -> dict[str, Any]:
    history = [
        step | {"rung": axis.rung_tips(step["method"], step["parameter"])}
        for step in answer["history"]
    ]
    given = {key: answer[key] for key in ("tips", "method", "parameter", "step")}
    return {"target": position, "opening": opening[position], **given, "history": history}
