"""What the pages tell those who run the server."""

from contextlib import closing

from playwright.sync_api import expect

from midrib.server.jobs.presence import announce_worker
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store import ownership
from tests.support.shapes import stars


def test_a_stalled_worker_and_another_databases_files_are_shown(server, data_dir, visit):
    manager = server.admin().with_dataset(stars(1))
    manager.vote()
    with closing(Site(Settings(data_dir=data_dir))) as site:
        with announce_worker(site.database, ["cpu"], lambda: ["cpu"]):
            page = visit(f"/datasets/{manager.dataset}", "admin")
            expect(page.get_by_text("is running, but takes no jobs")).to_be_visible()
            expect(page.get_by_text("takes no jobs", exact=True)).to_be_visible()
        ownership.claim(site.database, site.storage, [site.storage.put(b"theirs")])
    page.goto("/storage")
    expect(page.get_by_text("midrib claim-store --free-foreign")).to_be_visible()
