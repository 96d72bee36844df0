"""Encodes `history/NAME.json`: every submission to an item, under pseudonyms."""

import json
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.errors import InputError
from midrib.formats.stored.axis import StoredAxis, read_axis
from midrib.server.core.snapshots.decisions import unusable_targets
from midrib.server.core.snapshots.snapshot import SnapshotItem
from midrib.server.site import Site
from midrib.server.store.tables import Member, Submission, Target, Task, User
from midrib.skeleton.choice import Choice


def pseudonyms_in(db: Session, dataset_id: int) -> dict[int, str]:
    """Return the pseudonyms by user. Members are never deleted, so each keeps theirs."""
    members = select(Member.user_id).filter_by(dataset_id=dataset_id).order_by(Member.id)
    return {user: f"annotator-{number}" for number, user in enumerate(db.scalars(members), 1)}


def encode_history(site: Site, item: SnapshotItem, pseudonyms: dict[int, str]) -> bytes:
    """Dates are left out, since they could identify a person."""
    with site.read() as db:
        query = select(Target).where(
            Target.item_id == item.id, Target.revision <= item.last_revision
        )
        targets = db.scalars(query.order_by(Target.revision, Target.position)).all()
        rows = db.execute(
            select(Submission, Task.revision, User)
            .join(Task, Submission.task_id == Task.id)
            .join(User)
            .where(Submission.id.in_(item.submissions))
            .order_by(Submission.id)
        ).all()
    if len(rows) < len(item.submissions) or len(targets) < item.case.target_count:
        raise InputError("An item or a vote of it was deleted meanwhile.")
    axes = {t.id: read_axis(site.storage.read(t.axis)) for t in targets}
    unusable = {(item.case.revision, position) for position in unusable_targets(item)}
    document = {
        "format_version": 1,
        "axes": [
            {"revision": t.revision, "target": t.position, "tips": axes[t.id].tip_points()}
            | ({"unusable": True} if (t.revision, t.position) in unusable else {})
            for t in targets
        ],
        "submissions": [
            {
                "annotator": pseudonyms[user.id],
                "simulated": user.is_simulated,
                "counts": submission.id in item.case.votes,
                "revision": revision,
                "active_ms": None if user.is_erased else submission.answer["active_ms"],
                **{key: submission.answer[key] for key in ["made_in"] if key in submission.answer},
                "targets": [
                    _target(position, answer, axes[answer["id"]], submission.suggestion)
                    for position, answer in enumerate(submission.answer["targets"])
                ],
            }
            for submission, revision, user in rows
        ],
    }
    return json.dumps(document, separators=(",", ":")).encode()


def _target(
    position: int, answer: dict[str, Any], axis: StoredAxis, suggestion: list[list[int] | None]
) -> dict[str, Any]:
    history = [
        step | {"rung": axis.rung_tips(step["method"], step["parameter"])}
        for step in answer["history"]
    ]
    fields = {key: answer[key] for key in ("tips", "method", "parameter", "step")}
    fields |= Choice.read(answer).markup
    # The fields above keep their order, which PostgreSQL does not store. Any others follow them.
    fields |= {
        key: answer[key] for key in sorted(answer.keys() - {"id", "history", *Choice._fields})
    }
    if "flag" in fields:  # its reason is free text, which could identify a person
        fields["flag"] = {"point": fields["flag"]["point"]}
    return {"target": position, "opening": suggestion[position], **fields, "history": history}
