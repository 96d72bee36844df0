from collections.abc import Iterable
from typing import IO

from midrib.formats.names import check_name_encoding, normal_path
from midrib.server.jobs.tables import add_job
from midrib.server.site import Site
from midrib.server.uploads.tables import Upload


def create_upload(
    site: Site, dataset_id: int, files: Iterable[tuple[str, IO[bytes]]], zip_encoding: str = "utf-8"
) -> Upload:
    check_name_encoding(zip_encoding)
    stored = [(normal_path(name), site.storage.put_file(file)) for name, file in files]
    with site.write() as db:
        upload = Upload(dataset_id=dataset_id, files=stored, zip_encoding=zip_encoding)
        db.add(upload)
        db.flush()
        add_job(db, "import", upload.id)
    return upload
