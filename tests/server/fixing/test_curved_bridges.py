"""Bridges that follow the photograph, and so have a path and radii."""

import numpy as np
import pytest

from tests.support.fixing import fix, send_fix
from tests.support.shapes import png, strokes

HALVES = [(10, 60, 50, 60), (90, 60, 120, 60)]
ARCH = {
    "tool": "bridge",
    "points": [[50, 60], [60, 40], [80, 40], [90, 60]],
    "radii": [None, 4, 4, None],
    "radius": 1.5,
}


def with_halves(admin, source="shape"):
    files = {"shape/a.png": png(strokes(*HALVES))}
    if source == "skeleton":
        files["skeleton/a.png"] = png(strokes(*HALVES, width=1))
    return admin.with_dataset(files, source=source, structure="network", votes_needed=1)


@pytest.mark.parametrize("source", ["shape", "skeleton"])
def test_a_bridge_keeps_its_path_and_widths_when_the_item_is_prepared_again(admin, source):
    manager = with_halves(admin, source)
    task = fix(manager, manager.next_task(), 0, [ARCH])
    assert task["fixes"][0]["strokes"] == [ARCH]
    manager.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"])
    manager.ok("POST", f"/items/{manager.item()['id']}/prepare", {})
    export = manager.export()
    (name,) = export.rows
    assert len(export.endpoints(name)) == 2
    assert np.flatnonzero(export.mask(f"skeleton/{name}.png")[:, 70]).tolist() == [40]
    assert np.flatnonzero(export.mask(f"shape/{name}.png")[:, 70]).tolist() == list(range(36, 45))


def test_radii_that_do_not_fit_their_stroke_are_refused(admin):
    manager = with_halves(admin)
    task = manager.next_task()
    for wrong in ({"radii": [4]}, {"radii": []}, {"radii": [0, 1, 1, 1]}, {"tool": "knife"}):
        assert send_fix(manager, task, 0, [ARCH | wrong]).status_code == 422
