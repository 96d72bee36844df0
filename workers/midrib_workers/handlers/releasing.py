"""The release job: a dataset's decisions become one zip that never changes."""

import tempfile

from sqlalchemy import select, update

from midrib.formats.archives import stream_zip
from midrib.formats.card import Card
from midrib.formats.folder import Contents, folder_files
from midrib.server.datasets.tables import Dataset
from midrib.server.exports.actions import decided_items, stated_settings
from midrib.server.guidelines.tables import Illustration
from midrib.server.releases.tables import Release
from midrib.server.site import Site
from midrib_workers.running import Handler


def build_release(site: Site, release_id: int) -> None:
    with site.read() as db:
        release = db.get_one(Release, release_id)
        dataset = db.get_one(Dataset, release.dataset_id)
        settings = stated_settings(db, dataset)
        pictures = db.scalars(select(Illustration).filter_by(dataset_id=dataset.id)).all()
    if release.state != "building":
        return
    card = Card(
        dataset=dataset.name,
        release=release.name,
        date=release.created_at.date().isoformat(),
        guidelines=dataset.guidelines,
        simulated_votes=settings["simulated_votes"],
    )

    def card_files() -> dict[str, bytes]:
        as_json = card.model_dump_json(indent=1)
        shown = {p.path: site.storage.read(p.digest) for p in pictures if p.path in card.guidelines}
        return shown | {"README.md": card.as_markdown().encode(), "card.json": as_json.encode()}

    contents = Contents(tuple(release.include), release.dilate)
    items = card.counting(decided_items(site, dataset, contents))
    with tempfile.TemporaryFile() as archive:
        archive.writelines(stream_zip(folder_files(items, "voted", settings, contents, card_files)))
        size, digest = archive.tell(), site.storage.put_file(archive)
    with site.write() as db:
        # Should two attempts both get here, the first one's bytes stand.
        unbuilt = update(Release).filter_by(id=release_id, state="building")
        db.execute(unbuilt.values(state="ready", sha256=digest, size=size, card=card.model_dump()))


HANDLER = Handler.singly(build_release)
