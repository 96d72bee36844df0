"""Every table.

Where an attribute has a plainer name than its column, `mapped_column` is given the column's name.
Backups, personal data and the parameters of Core statements use the column's name.
"""

from midrib.choices import PHOTOGRAPHS
from midrib.server.store.tables.accounts import FailedAttempt, Token, User
from midrib.server.store.tables.attachments import Attachment
from midrib.server.store.tables.bulk_acceptances import BulkAcceptance, BulkAcceptanceState
from midrib.server.store.tables.curation import (
    Curation,
    CurationChunk,
    CurationState,
    Fingerprint,
    Report,
    ReportState,
)
from midrib.server.store.tables.datasets import (
    CounterChange,
    Dataset,
    EarlyOutcome,
    Illustration,
    Invite,
    Member,
    MemberRole,
    MovedBy,
    ParticipantOutcome,
    TrainingState,
)
from midrib.server.store.tables.decisions import Decision, ManagerOverrides, RenderedItem, Review
from midrib.server.store.tables.fixes import FixProposal, FixRepair
from midrib.server.store.tables.items import (
    OUTLINE,
    PRUNE,
    BrushRepair,
    FlawRepair,
    Guidance,
    Item,
    ItemState,
    NetworkSummary,
    OfferedKind,
    Repair,
    ShapeStage,
    StoredLimb,
    SuggestedBy,
    Target,
    TipGroup,
    TreeCheck,
)
from midrib.server.store.tables.jobs import Job, Queue, Service, Worker
from midrib.server.store.tables.models import DatasetModel, FinishedRegion, ModelState
from midrib.server.store.tables.publishing import (
    Evaluation,
    EvaluationState,
    Release,
    ReleaseState,
    ReleaseToken,
)
from midrib.server.store.tables.ridge_maps import CachedRidgeMap
from midrib.server.store.tables.store import StoreClaim
from midrib.server.store.tables.studies import Pick, StudyContext, StudySession
from midrib.server.store.tables.tasks import (
    WITHDRAWN,
    DeletedWork,
    SpoiledTarget,
    StartedFrom,
    Submission,
    Task,
    TaskState,
)
from midrib.server.store.tables.uploads import UNCONFIRMED, Upload, UploadBatch, UploadState

__all__ = [
    "OUTLINE",
    "PHOTOGRAPHS",
    "PRUNE",
    "UNCONFIRMED",
    "WITHDRAWN",
    "Attachment",
    "BrushRepair",
    "BulkAcceptance",
    "BulkAcceptanceState",
    "CachedRidgeMap",
    "CounterChange",
    "Curation",
    "CurationChunk",
    "CurationState",
    "Dataset",
    "DatasetModel",
    "Decision",
    "DeletedWork",
    "EarlyOutcome",
    "Evaluation",
    "EvaluationState",
    "FailedAttempt",
    "Fingerprint",
    "FinishedRegion",
    "FixProposal",
    "FixRepair",
    "FlawRepair",
    "Guidance",
    "Illustration",
    "Invite",
    "Item",
    "ItemState",
    "Job",
    "ManagerOverrides",
    "Member",
    "MemberRole",
    "ModelState",
    "MovedBy",
    "NetworkSummary",
    "OfferedKind",
    "ParticipantOutcome",
    "Pick",
    "Queue",
    "Release",
    "ReleaseState",
    "ReleaseToken",
    "RenderedItem",
    "Repair",
    "Report",
    "ReportState",
    "Review",
    "Service",
    "ShapeStage",
    "SpoiledTarget",
    "StartedFrom",
    "StoreClaim",
    "StoredLimb",
    "StudyContext",
    "StudySession",
    "Submission",
    "SuggestedBy",
    "Target",
    "Task",
    "TaskState",
    "TipGroup",
    "Token",
    "TrainingState",
    "TreeCheck",
    "Upload",
    "UploadBatch",
    "UploadState",
    "User",
    "Worker",
]
