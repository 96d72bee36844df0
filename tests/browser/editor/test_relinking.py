import csv
import io

import numpy as np
from playwright.sync_api import expect

from tests.support.browsing import EditorPage, button
from tests.support.geometry.tracings import NEURON_SWC
from tests.support.shapes import png


def test_a_volunteer_cuts_a_branch_off_and_bridges_it_to_another_parent(server, visit):
    files = {"item0.png": png(np.zeros((160, 200), bool)), "item0.swc": NEURON_SWC}
    settings = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}
    manager = server.admin().with_dataset(files, **settings)
    manager.invite(name := f"person{manager.dataset}")
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name), None)
    editor.expect_item("item0")
    editor.press("k")
    expect(editor.hint).to_contain_text("Drag across a strand")
    editor.drag((103, 54), (103, 66))
    expect(editor.hint).to_contain_text("has no parent now")
    editor.press("l")
    editor.drag((105, 60), (130, 115))
    expect(editor.hint).to_contain_text("The shape is fixed")
    expect(editor.button("Make the last bridge wider")).to_have_count(0)
    editor.press("Escape", "Enter")

    manager.wait_for_jobs(lambda: manager.progress()["submissions"])
    rows = list(
        csv.DictReader(io.StringIO(manager.export(include="branches").text("branches.csv")))
    )
    (child,) = (row for row in rows if row["order"] == "1")
    assert {row["label"] for row in rows if row["strand"] == child["parent"]} == {"axon"}
    assert child["label"] == "basal dendrite"

    page = visit(f"/items/{manager.item()['id']}", "admin")
    button(page, "Mend").click()
    expect(page.get_by_role("dialog")).to_contain_text("Erase across a strand")
    for only_for_masks in ("Outline again", "Prepare again"):
        expect(page.get_by_text(only_for_masks)).to_have_count(0)
