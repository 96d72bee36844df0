"""Messages for pages name no field's path, no command-line option and no folder on the server."""

import io

import numpy as np
import pytest

from midrib.server.core.page_wording import without_options, without_paths
from tests.support.shapes import stars


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("The model /srv/models/a.pth is bad.", "The model a.pth is bad."),
        ("No such file: '/home/a b/.cache/x.bin'", "No such file: 'x.bin'"),
        (r"Access is denied: 'C:\Users\a\x.bin'", "Access is denied: 'x.bin'"),
        *[(text, text) for text in ("facebook/sam or a/b.png", "See https://example.org/a/b.")],
    ],
)
def test_a_path_on_the_server_is_cut_to_its_last_name(message, shown):
    assert without_paths(message) == shown


def test_a_sentence_about_an_option_is_left_out_and_a_file_name_is_not():
    assert without_options("a--b.png is grey. --masks labels parts it.") == "a--b.png is grey."
    stored = "All predictions are of the split val. --split val scores it alone."
    assert without_options(stored).endswith(". Choose the split val to score it alone.")
    assert without_options("Rename it, or choose --split.") == "Rename it, or choose the split."
    assert without_options("Choose --split val.") == "Choose the split val."


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_a_form_and_a_result_speak_of_what_is_on_the_page(admin):
    manager = admin.with_dataset(stars(2), votes_needed=1)
    manager.finish()
    authors = [{"name": "A"}, {"name": "B", "orcid": "12"}]
    problem = manager.call("POST", "~/releases", {"name": "1", "authors": authors}).json()
    assert problem["detail"].startswith("ORCID of author 2 must be ")
    assert problem["fields"] == ["authors.1.orcid"]

    manager.curate_from(b"name,split\nstar0,train\nstar1,test")
    view, export = manager.release("1")
    path = f"/releases/{view['id']}/evaluations"
    manager.ok("POST", path, files=[("files", ("star1.png", export.read("skeleton/star1.png")))])
    np.savez(two := io.BytesIO(), a=np.eye(161), b=np.eye(161))
    manager.ok("POST", path, files=[("files", ("star1.npz", two.getvalue()))])
    manager.wait_for_jobs(lambda: manager.ok("GET", path)[0]["state"] == "done")
    results = manager.call("GET", path).text
    assert "Choose the split test" in results
    assert "several arrays" in results
    assert "--" not in results
