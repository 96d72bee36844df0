import csv
import io

import numpy as np
from playwright.sync_api import expect

from tests.support.browsing import EditorPage
from tests.support.geometry.tracings import NEURON_SWC
from tests.support.grid_browsing import GridPage
from tests.support.shapes import png
from tests.support.traced_items import PLANT_FILES, TRACED


def test_a_traced_neuron_shows_its_own_sizes_and_is_pruned_and_relabelled(server, visit):
    files = {"item0.png": png(np.zeros((160, 200), bool)), "item0.swc": NEURON_SWC}
    settings = {"source": "image_and_shape", "structure": "tree", "labels": ["apical"]}
    manager = server.admin().with_dataset(files, votes_needed=1, **settings)
    manager.ok("PATCH", "~", {"labels": ["apical"]})
    person = manager.invite(name := f"person{manager.dataset}")
    task = person.next_task()
    editor = EditorPage(visit(f"/datasets/{manager.dataset}/prune", name), task["targets"][0])
    editor.person, editor.task = person, task
    editor.expect_item("item0")
    editor.hover((135, 115))
    expect(editor.figure("Length")).to_have_text("75 px")
    expect(editor.figure("Label")).to_have_text("axon")  # which the list lacks
    expect(editor.figure("Width")).to_have_text("\N{EN DASH}")
    editor.hover((100, 40))
    expect(editor.figure("Length")).to_have_text("90 px")  # of which the picture shows 80
    editor.press("1")
    expect(editor.figure("Label")).to_have_text("apical")
    editor.click((135, 115))
    editor.press("Delete")
    editor.submit()

    manager.progress()
    table = manager.export(include="branches").text("branches.csv")
    rows = csv.DictReader(io.StringIO(table))
    assert [(float(row["length"]), row["order"], row["label"]) for row in rows] == [
        (40, "0", "apical"),  # It still starts at the soma, which has lost its other strand.
        (50, "0", "apical"),
        (25, "1", "basal dendrite"),
    ]


def test_traced_plants_in_a_dataset_of_shapes_are_pruned_in_the_grid(server, visit):
    settings = TRACED | {"structure": "shape", "workspace": "grid"}
    manager = server.admin().with_dataset(PLANT_FILES, **settings)
    manager.invite(name := f"person{manager.dataset}")
    grid = GridPage(visit(f"/datasets/{manager.dataset}/prune", name)).look()
    grid.expect_endpoints(1, 3)
    grid.click(1, 1)
    grid.expect_endpoints(1, 2)
    grid.confirm()
    manager.wait_for_jobs(lambda: manager.progress()["submissions"])
    assert manager.export().endpoints("a", 1) == [[90, 150], [150, 10]]
