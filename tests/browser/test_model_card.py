"""The card about the dataset's model, on Overview."""

from contextlib import closing

from playwright.sync_api import expect

from midrib.server.settings import Settings
from midrib.server.site import Site
from tests.support.browsing import PHONE, accessibility_faults, button
from tests.support.given_models import model_proposes
from tests.support.shapes import star, stars


def test_a_manager_accepts_the_rest_and_undoes_it(server, data_dir, visit):
    manager = server.admin().with_dataset(stars(3), source="image", structure="network")
    page = visit(f"/datasets/{manager.dataset}", "admin", PHONE)
    card = page.get_by_role("region", name="The dataset's model")
    card.get_by_role("switch", name="Learn from finished pictures").click()
    expect(card).to_contain_text("pip install '.[models]'")

    with closing(Site(Settings(data_dir=data_dir))) as site:
        model_proposes(site, manager, [[star()], [star()], []])
    page.reload()
    button(page, "Accept the rest…").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 picture in which the model found nothing")
    button(page, "Accept 2 pictures").click()
    expect(card).to_contain_text("Final and unchecked: 2")
    assert accessibility_faults(page) == []
    button(card, "Show them").click()
    expect(page.locator(".tile")).to_have_count(2)

    button(card, "Undo").click()
    button(page.get_by_role("dialog"), "Undo").click()
    expect(card).to_contain_text("2 pictures went back to be outlined")
    assert manager.progress()["outlining"] == 3
