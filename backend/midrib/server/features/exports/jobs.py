"""The job that writes a download."""

from midrib.formats.gt.folder import FolderContents
from midrib.server.jobs.kinds import LONGEST, JobKind, Subject


class ExportOrder(Subject, frozen=True):
    """Its id is random, so that it names this one download."""

    dataset_id: int
    item_id: int | None
    contents: FolderContents
    stream: str  # the name of the scratch stream; an empty piece ends it


# There is one attempt, because a second would not match the pieces that have already been sent.
EXPORT = JobKind(
    "export",
    ExportOrder,
    handler="midrib.server.features.exports.export_job:export_dataset",
    queue="export",
    time_limit=LONGEST,
    attempts=1,
)
