"""The jobs that preview the rereading of a dataset's tracings, and that read one item again."""

from midrib.choices import TracingUnit
from midrib.server.core.reports import ReportKind
from midrib.server.features.rereading.schemas import RereadingReport
from midrib.server.jobs.kinds import JobKind, Rank, Subject


class PreviewSubject(Subject, frozen=True):
    tracing_unit: TracingUnit
    item_id: int | None
    after_id: int | None = None


class RereadingSubject(Subject, frozen=True):
    tracing_unit: TracingUnit
    version: str


REREADING_PREVIEW = ReportKind(
    "reread_preview",
    RereadingReport,
    payload=PreviewSubject,
    handler="midrib.server.features.rereading.reread_preview_job:preview_rereading",
)
# If it fails, the item stays as it is.
REREADING = JobKind(
    "rereading",
    RereadingSubject,
    handler="midrib.server.features.rereading.rereading_job:reread_item",
    rank=Rank.BACKLOG,
)
