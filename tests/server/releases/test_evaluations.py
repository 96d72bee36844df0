import io

import numpy as np
import pytest
from scipy.io import savemat

from midrib_workers.runner import run_waiting_jobs
from tests.support.shapes import stars, zipped


@pytest.fixture
def released(site, admin):
    files = {f"{split}/{name}": d for split in ("train", "test") for name, d in stars(2).items()}
    manager = admin.with_dataset(files, votes_needed=1)
    export = manager.finish()
    manager.ok("POST", "~/releases", {"name": "1"})
    run_waiting_jobs(site)
    return manager, {f"run/{name}": export.read(f"skeleton/{name}") for name in files}


def send(site, person, data, **fields):
    person.ok("POST", "/releases/1/evaluations", files={"files": ("Net.zip", data)}, data=fields)
    run_waiting_jobs(site)
    return person.ok("GET", "/releases/1/evaluations")[0]


def test_predictions_are_scored_against_a_release(site, released):
    manager, exact = released
    viewer = manager.invite("researcher", role="viewer")
    result = send(site, viewer, zipped(exact))
    assert (result["name"], result["username"], result["state"]) == ("Net", "researcher", "done")
    assert (result["scores"]["f1"], result["scores"]["aep"]) == (1, 0)

    of_test = zipped({name: data for name, data in exact.items() if "test/" in name})
    scores = send(site, viewer, of_test)["scores"]
    assert (scores["missing"], scores["recall"]) == (["train/star0", "train/star1"], 0.5)
    with_a_stray = zipped(exact | {"run/test/stra0.png": exact["run/test/star0.png"]})
    scores = send(site, viewer, with_a_stray, split="test", name="Test only")["scores"]
    assert (scores["images"], scores["f1"], scores["unmatched"]) == (2, 1, ["run/test/stra0.png"])


def test_a_bad_zip_says_why_and_only_its_sender_or_a_manager_removes_it(site, released):
    manager, _ = released
    sender, other = (manager.invite(name, role="viewer") for name in ("sender", "other"))
    for data, reason, remover in [
        (b"junk", "not a zip", sender),
        (zipped({"a.png": b""}), "One is named a.png", manager),
    ]:
        result = send(site, sender, data)
        assert (result["state"], reason in result["failure"]) == ("failed", True)
        path = f"/releases/1/evaluations/{result['id']}"
        assert other.call("DELETE", path).status_code == 403
        remover.ok("DELETE", path)
    assert manager.ok("GET", "/releases/1/evaluations") == []


def test_a_missing_prediction_has_the_worst_aep_and_no_message_names_an_option(site, released):
    manager, exact = released
    savemat(arrays := io.BytesIO(), {"one": np.eye(121), "other": np.eye(121)})
    files = {"test/star0.mat": arrays.getvalue(), "test/star1.png": exact["run/test/star1.png"]}
    result = send(site, manager, zipped(files))
    assert result["scores"]["aep"] == pytest.approx((121 + 121 + 122) * 2**0.5 / 4)
    assert "several arrays" in result["scores"]["refused"][0]["reason"]
    assert "Choose the split test" in result["scores"]["notes"][0]
    assert "--" not in str(result)
