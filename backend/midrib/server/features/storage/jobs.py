"""The job that measures each dataset's files."""

from midrib.server.core.reports import ReportKind
from midrib.server.features.storage.schemas import UsageReport

STORAGE = ReportKind(
    "storage", UsageReport, handler="midrib.server.features.storage.storage_job:measure_storage"
)
