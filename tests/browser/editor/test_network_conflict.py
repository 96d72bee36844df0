from playwright.sync_api import expect

from tests.support.geometry.networks import as_opened, axis_of, lattice, segment_at


def test_two_tabs_answers_that_differ_only_in_a_label_can_be_told_apart(open_editor):
    editor = open_editor(lattice(), structure="network", labels=["artery", "vein"])
    segment = segment_at(axis_of(editor.target), *editor.target["tips"][0]["point"])
    theirs = as_opened(editor.target, labels={"artery": [segment]})
    assert editor.person.submit(editor.task, targets=[theirs]).is_success
    editor.press("ArrowRight", "2", "Enter")
    figures = editor.page.get_by_role("dialog").get_by_role("figure")
    expect(figures).to_have_text(["SubmittedOnly here: artery", "This oneOnly here: vein"])
    assert len({path.get_attribute("style") for path in figures.locator("path[style]").all()}) == 2
