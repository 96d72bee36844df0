"""The tables of a dataset's own models, and of the finished regions that they learn from."""

from typing import Literal

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

ModelState = Literal[
    "training",
    "failed",
    "cancelled",
    "candidate",  # it waits to be compared with the current one
    "current",
    "replaced",
    "rejected",  # it did worse than the current one
    "skipped",  # a later one came before it could be compared
    "withdrawn",  # one of its pictures is in the test split now, or a manager discarded it
]


class DatasetModel(BaseTable):
    """One training, or a model that the dataset was given. It changes under the dataset's lock."""

    __tablename__ = "dataset_models"
    __table_args__ = (NEVER_REUSE_IDS,)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    state: Mapped[ModelState] = mapped_column(Keyword)
    failure: Mapped[str | None]
    is_given: Mapped[bool] = mapped_column(server_default=false())
    file: Mapped[str | None]  # the digest of its zip, for as long as it may be used
    size: Mapped[int] = mapped_column(server_default="0")
    pictures: Mapped[int] = mapped_column(server_default="0")  # with those of its warm starts
    # The keys of those pictures. They go when its file does.
    picture_keys: Mapped[list[str] | None] = mapped_column(NullableJson, deferred=True)
    # Of the latest training: by each finished item's id, the key of the truth that it then had.
    truth_keys: Mapped[dict[str, str] | None] = mapped_column(NullableJson, deferred=True)
    # On pictures that it had not trained on: by the item's id, the key of its truth and the score.
    picture_scores: Mapped[dict[str, tuple[str, float]]] = mapped_column(
        NullableJson, server_default="{}", deferred=True
    )
    score: Mapped[float | None]  # their mean
    scored_pictures: Mapped[int] = mapped_column(server_default="0")
    # The means of it and its rival, on the pictures that settled which of them is used.
    compared_score: Mapped[float | None]
    rival_score: Mapped[float | None]
    compared_pictures: Mapped[int] = mapped_column(server_default="0")


class FinishedRegion(BaseTable):
    """The boxes in which an outline is complete, while its task is not submitted."""

    __tablename__ = "finished_regions"

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), unique=True)
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    boxes: Mapped[list[tuple[int, int, int, int]]] = mapped_column(NullableJson)
    outlines: Mapped[str]  # a digest
