"""The replies about the store of files."""

from pydantic import Field

from midrib.server.core.fields import Schema
from midrib.server.core.reports import ReportView


class DatasetUsage(Schema):
    id: int
    name: str
    is_deleted: bool = Field(description="It is in the bin.")
    is_purged: bool = Field(description="Its rows are being deleted.")
    bytes: int
    release_bytes: int = Field(description="The part that its releases and their results take.")
    shared_bytes: int = Field(description="The part that another dataset uses too.")


class Usage(Schema):
    bytes: int
    unused_bytes: int = Field(description="In files that no dataset has, which a sweep frees.")
    foreign_bytes: int = Field(
        0, description="In files that may be another database's, which no sweep frees."
    )
    datasets: list[DatasetUsage] = Field(description="The largest first.")


class UsageReport(ReportView[Usage]):
    pass


class Freeing(Schema):
    """The purges and the sweeps that are under way."""

    jobs: int
    progress: float
