"""Every table."""

from midrib.server.store.tables.accounts import FailedAttempt, Token, User
from midrib.server.store.tables.datasets import (
    PHOTOGRAPHS,
    Dataset,
    Illustration,
    Invite,
    Member,
    Role,
    Tally,
    TrainingState,
)
from midrib.server.store.tables.decisions import Decision, Drawing, Marks, Review
from midrib.server.store.tables.items import Item, ItemState, Offer, Repair, Stage, Target, TipGroup
from midrib.server.store.tables.jobs import Job, Queue, Service, Worker
from midrib.server.store.tables.publishing import (
    Evaluation,
    EvaluationState,
    Release,
    ReleaseState,
    ReleaseToken,
)
from midrib.server.store.tables.studies import Context, Pick, Sitting
from midrib.server.store.tables.tasks import (
    PLACED,
    WORK,
    ShownKind,
    Submission,
    Task,
    TaskKind,
    TaskState,
)
from midrib.server.store.tables.uploads import UNCONFIRMED, Upload, UploadBatch, UploadState

__all__ = [
    "PHOTOGRAPHS",
    "PLACED",
    "UNCONFIRMED",
    "WORK",
    "Context",
    "Dataset",
    "Decision",
    "Drawing",
    "Evaluation",
    "EvaluationState",
    "FailedAttempt",
    "Illustration",
    "Invite",
    "Item",
    "ItemState",
    "Job",
    "Marks",
    "Member",
    "Offer",
    "Pick",
    "Queue",
    "Release",
    "ReleaseState",
    "ReleaseToken",
    "Repair",
    "Review",
    "Role",
    "Service",
    "ShownKind",
    "Sitting",
    "Stage",
    "Submission",
    "Tally",
    "Target",
    "Task",
    "TaskKind",
    "TaskState",
    "TipGroup",
    "Token",
    "TrainingState",
    "Upload",
    "UploadBatch",
    "UploadState",
    "User",
    "Worker",
]
