"""The stored pictures job stretches the deep photographs that an earlier version left dark."""

from contextlib import suppress

from sqlalchemy import delete, select

from midrib.errors import InputError
from midrib.formats.files.pictures import for_browsers, is_deep, open_picture
from midrib.formats.files.thumbnails import encode_preview
from midrib.server.core.items import lifecycle
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Fingerprint, Item


def stretch_stored_pictures(job: JobRun[Subject]) -> None:
    """It changes only what is shown, so every shape and vote stays."""
    storage = job.site.storage
    query = select(Item.id, Item.files).filter_by(dataset_id=job.payload.id)
    with job.site.read() as db:
        rows = db.execute(query.where(Item.preview.is_not(None)).order_by(Item.id)).all()
    for done, (item_id, files) in enumerate(rows):
        job.report(done, len(rows))
        # An item may be deleted meanwhile. One that cannot be read keeps the picture that it has.
        with suppress(InputError, FileNotFoundError):
            if not is_deep(uploaded := storage.read(files["picture"])):
                continue
            picture, _ = for_browsers(uploaded)
            digests = storage.put(picture), storage.put(encode_preview(open_picture(picture)))
            with job.writing() as db:
                lifecycle.lock_items(db, [item_id])
                if item := db.get(Item, item_id):
                    item.set_pictures(*digests)
                    db.execute(delete(Fingerprint).filter_by(item_id=item_id))
