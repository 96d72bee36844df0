from collections.abc import Collection, Iterator

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from midrib.choices import Part
from midrib.formats.archives import stream_zip
from midrib.formats.folder import FolderItem, folder_files
from midrib.server.accounts.tables import User
from midrib.server.datasets.schemas import NewDataset
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.site import Site
from midrib.server.tasks.tables import Submission, Task

_PAGE = 200


def export_zip(
    site: Site, db: Session, dataset: Dataset, parts: Collection[Part]
) -> Iterator[bytes]:
    """`db` is not used once this has returned."""
    simulated = exists(
        select(Task.id)
        .join(User)
        .join(Submission)
        .where(Task.dataset_id == dataset.id, User.is_simulated, Submission.counts)
    )
    settings = NewDataset.model_validate(dataset).model_dump()
    settings["simulated_votes"] = bool(db.scalar(select(simulated)))
    items = _decided_items(site, dataset.id, parts)
    return stream_zip(folder_files(items, settings, parts, voted=True))


def _decided_items(site: Site, dataset_id: int, parts: Collection[Part]) -> Iterator[FolderItem]:
    """Reads a page at a time, so that a slow download holds no connection."""
    decided = select(Item.id, Item.name, Item.truth).filter_by(dataset_id=dataset_id)
    decided = decided.where(Item.decided_at.is_not(None)).order_by(Item.id).limit(_PAGE)
    last = 0
    while True:
        with site.read() as db:
            page = db.execute(decided.where(Item.id > last)).all()
        if not page:
            return
        last = page[-1].id
        for row in page:
            files = {path: site.storage.read(digest) for path, digest in row.truth["files"].items()}
            yield FolderItem(row.name, files | _further(files, parts), row.truth["measures"])


def _further(files: dict[str, bytes], parts: Collection[Part]) -> dict[str, bytes]:
    if not parts:
        return {}
    # These load numpy and Pillow, which the web process otherwise does without.
    from midrib.formats.graph import decode_graph
    from midrib.formats.parts import GRAPH, further_files

    return further_files(decode_graph(files[GRAPH]), parts)
