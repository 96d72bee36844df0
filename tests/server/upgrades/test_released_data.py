"""A site and a backup that release 09558e9 wrote. `tests/released/scripts/make.py` made them."""

import hashlib
import json
import zipfile
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from midrib.formats.gt.graph import decode_graph
from midrib.server.features.releases.jobs import BASELINE
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.migrate import migrate
from midrib.server.store.ownership import claim_if_free
from midrib.server.store.tables import Release
from midrib_workers.runner import claim_next, run_waiting_jobs
from tests.support.databases import new_database, postgres_server_url
from tests.support.people import PASSWORD, Person, keeping
from tests.support.photographs import LABELS
from tests.support.shapes import png, star
from tests.support.sites import serving_in_process
from tests.support.traced_items import rows_in
from tests.support.voting.lifecycle_model import released

FOLDER = Path(__file__).parents[2] / "released/sites"
OLD = json.loads((FOLDER / "answers.json").read_text())
RIGHT = ["ordinary", "qualifying", "photographs", "study", "disputed", "deleted", "frozen", "busy"]
WAYS = ["site", "backup into sqlite", "backup into postgresql"]


@contextmanager
def upgraded(way, folder):
    """Gives a manager for each dataset, once the jobs have run. All use the admin's old token."""
    with ExitStack() as stack:
        url = None
        if way == "site":
            with zipfile.ZipFile(FOLDER / "site.zip") as archive:
                archive.extractall(folder)
        elif way == "backup into postgresql":
            url = stack.enter_context(new_database(postgres_server_url()))
        site = stack.enter_context(closing(Site(Settings(data_dir=folder, database_url=url))))
        if way != "site":
            restore_backup(site.database, site.storage, FOLDER / "backup.zip")
        migrate(site.database)
        claim_if_free(site.database, site.storage)

        def wait_for_jobs(condition):
            run_waiting_jobs(site)
            assert condition()

        admin = Person(stack.enter_context(serving_in_process(site)), OLD["token"], wait_for_jobs)
        managers = {name: replace(admin, dataset=d["id"]) for name, d in OLD["datasets"].items()}
        assert managers["deleted"].call("GET", "~").status_code == 404
        run_waiting_jobs(site)
        managers["deleted"].ok("POST", "~/restore")
        run_waiting_jobs(site)
        yield managers


@pytest.fixture(scope="module", params=WAYS)
def managers(request, tmp_path_factory):
    """For the tests that change nothing."""
    with upgraded(request.param, tmp_path_factory.mktemp("released")) as managers:
        yield managers


def in_shape_of(old, new):
    """`new`, without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: in_shape_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [in_shape_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def without(keys, value):
    if isinstance(value, dict):
        return {key: without(keys, part) for key, part in value.items() if key not in keys}
    return [without(keys, part) for part in value] if isinstance(value, list) else value


def read_item(managers, dataset, name="star"):
    old = OLD["datasets"][dataset]["items"][name]
    if dataset == "busy":  # its import runs only now, and a restore leaves a gap in the ids
        old = old | {"id": managers[dataset].items()[name]["id"]}
    return old, managers[dataset].ok("GET", f"/items/{old['id']}")


@pytest.mark.parametrize("name", RIGHT)
def test_a_dataset_that_was_right_answers_as_before(managers, name):
    for route, old in OLD["datasets"][name]["routes"].items():
        if name == "frozen":  # its release is built only now
            old = without({"sha256", "size"}, old)
        if route.endswith("/evaluations"):  # AEP left out the missing predictions
            old = without({"aep", "aep_reverse"}, old)
        assert in_shape_of(old, managers[name].ok("GET", route)) == old, route


def test_a_result_with_missing_predictions_is_scored_again(managers):
    partial, whole = managers["ordinary"].ok("GET", "/releases/1/evaluations")
    one_scored, seven_missing = 8.0335, 7 * 161 * 2**0.5
    assert partial["scores"]["aep"] == pytest.approx((one_scored + seven_missing) / 8)
    assert (partial["state"], whole["scores"]["aep"]) == ("done", 0)


@pytest.mark.parametrize("name", RIGHT)
def test_items_that_were_right_keep_their_decisions_and_gain_none(managers, name):
    for item in OLD["datasets"][name]["items"]:
        old, new = read_item(managers, name, item)
        if item == "asked":  # an item that has a decision is final, even while it wants votes
            old = old | {"state": "final", "votes_wanted": 4}
        if name == "busy":  # its jobs run only now
            old = old | {"targets": without({"id", "created_at"}, old["targets"])}
        assert in_shape_of(old, new) == old, item


def assert_same_files(export, digests):
    """A PNG's bytes depend on Pillow's version. Its pixels follow from the item's graph."""
    assert set(export.namelist()) == {*digests, "manifest.json"}
    for path, digest in digests.items():
        if hashlib.sha256(export.read(path)).hexdigest() != digest:
            part, name = path.removesuffix(".png").split("/", 1)
            assert part in ("shape", "skeleton"), path
            targets = decode_graph(export.read(f"graph/{name}.json"))
            assert (export.mask(path) == np.any([getattr(t, part) for t in targets], axis=0)).all()


@pytest.mark.parametrize("name", RIGHT)
def test_items_that_were_right_export_the_same_files(managers, name):
    old, export = OLD["datasets"][name]["manifest"], managers[name].export(include="history")
    assert_same_files(export, old["files"])
    manifest = export.json("manifest.json") | {"files": old["files"]}
    assert in_shape_of(old, manifest) == old


@pytest.mark.parametrize(
    ("name", "decision", "votes", "wanted"),
    [
        ("one excluded", None, 4, 5),
        ("both excluded", (7, "median"), 3, 3),
        ("rule changed", (7, "majority"), 3, 3),
        ("review dropped", (5, "review"), 2, 4),
        ("review and decision dropped", (5, "review"), 1, 3),
        ("vote ignored", (3, "hints"), 3, 4),
    ],
)
def test_an_item_that_was_left_wrong_is_decided_again_and_keeps_its_history(
    managers, name, decision, votes, wanted
):
    (old, new), rows = read_item(managers, name), managers[name].export().rows
    assert [(int(row["endpoints"]), row["rule"]) for row in rows.values()] == (
        [decision] if decision else []
    )
    assert (new["state"], new["is_reviewed"], new["votes"], new["votes_wanted"]) == (
        "final" if decision else "open",
        decision == (5, "review"),
        votes,
        wanted,
    )
    earlier, (target,) = old["targets"][0]["decisions"], new["targets"]
    assert in_shape_of(earlier, target["decisions"][-len(earlier) :]) == earlier
    shown = target["decision"]
    assert (shown and (len(shown["tips"]), shown["rule"])) == decision


def test_a_repair_that_was_undone_gives_the_old_revision_back(managers):
    before, (left, new) = OLD["before_repair"], read_item(managers, "repair undone")
    assert (left["votes"], before["item"]["votes"], before["item"]["is_reviewed"]) == (0, 2, True)
    assert in_shape_of(before["item"], new) == before["item"]
    assert_same_files(managers["repair undone"].export(), before["files"])


def test_answers_to_gold_that_was_corrected_are_scored_again(managers):
    old = OLD["datasets"]["gold corrected"]["routes"]["~/members"][-1]
    new = managers["gold corrected"].member("learner")
    scores = [(member["training_score"], member["gold_score"]) for member in (old, new)]
    assert scores == [(1, 0.8571), (0.8571, 1)]


def test_no_release_changes_not_even_a_wrong_one(managers):
    lists = (dataset["routes"]["~/releases"] for dataset in OLD["datasets"].values())
    ready = [
        release for releases in lists for release in releases if release["id"] != OLD["building"]
    ]
    assert len(ready) == 4
    for old in ready:
        path = f"/releases/{old['id']}"
        assert in_shape_of(old, managers["ordinary"].ok("GET", path)) == old
        data = managers["ordinary"].call("GET", f"{path}/download").content
        assert hashlib.sha256(data).hexdigest() == old["sha256"]


def test_a_release_that_was_still_building_is_finished(managers):
    files = released(managers["frozen"], OLD["building"]).json("manifest.json")["files"]
    old = without({"history/star.json"}, OLD["datasets"]["frozen"]["manifest"]["files"])
    assert in_shape_of(old, files) == old


def test_accounts_links_and_pictures_still_work(managers):
    manager = managers["ordinary"]
    assert in_shape_of(OLD["users"], manager.ok("GET", "/users")) == OLD["users"]
    for username in ("admin", "ada"):
        person = Person.signed_in(manager.http, username, manager.wait_for_jobs)
        assert person.ok("GET", "/me")["username"] == username
    reader = replace(manager, token=OLD["shared"]["token"])
    assert reader.call("GET", f"/releases/{OLD['shared']['id']}/download").status_code == 200
    assert manager.call("GET", f"~/{OLD['illustration']}").content.startswith(b"\x89PNG")


@pytest.mark.parametrize("way", WAYS)
def test_work_goes_on(way, tmp_path):
    with upgraded(way, tmp_path) as managers:
        manager, old = managers["ordinary"], OLD["draft"]["task"]
        account = {"username": "newcomer", "password": PASSWORD}
        joined = manager.ok("POST", f"/invites/{OLD['invite']}/accept", account)
        newcomer = replace(manager, token=joined["token"])
        manager.upload({"new.png": png(star())})
        names = [task["item"]["name"] for task in iter(newcomer.vote, None)]
        # A vote and a live lease fill the slots of the item that has a draft.
        assert sorted(names) == ["asked", "dismissed", "flagged", "new", "untouched"]

        holder = replace(manager, token=OLD["draft"]["token"])
        task = holder.next_task()
        old = without({"leased_until"}, old)
        assert in_shape_of(old, task) == old
        assert list(task["targets"][0]["axis"]["ladders"]) == ["autoske", "dce", "bpr"]
        # A script may name a method that this axis has no ladder of.
        task["saved"]["targets"][0]["history"].append({"method": "grafting", "parameter": 6.3})
        holder.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"] | {"version": 1})
        export = manager.export(include="history")
        assert export.rows["drafted"]["hints"] == "2"
        answer = export.json("history/drafted.json")["submissions"][-1]["targets"][0]
        assert answer["history"][-1]["rung"] is None
        manager.change_member("careless", is_excluded=False)
        release = manager.ok("POST", "~/releases", {"name": "2.0"})["id"]
        manager.wait_for_jobs(lambda: True)
        rows = released(manager, release).rows
        votes = {name: rows[name]["votes"] for name in ("replaced", "asked", "flagged", "early")}
        assert (len(rows), votes) == (
            10,
            {"replaced": "3", "asked": "3", "flagged": "2", "early": "1"},
        )

        for name, size, decision in [
            ("one excluded", 7, ("7", "hints")),
            ("review dropped", 3, ("5", "review")),
            ("review dropped", 3, ("3", "hints")),
        ]:
            turn = len(managers[name].ok("GET", "~/members"))
            assert managers[name].invite(f"voter{turn}").vote(keeping(size))
            row = managers[name].export().rows["star"]
            assert (row["endpoints"], row["rule"]) == decision

        outliner = managers["photographs"].invite("outliner")
        assert outliner.outline(star(5, 61)).status_code == 200
        managers["photographs"].progress()
        assert "photo2" in managers["photographs"].finish().rows


def test_the_dashboards_histograms_are_those_of_the_decisions(managers):
    board, rows = managers["ordinary"].ok("GET", "~/dashboard"), managers["ordinary"].export().rows
    for name in ("reconstruction_error", "simplicity", "agreement"):
        values = [float(row[name]) for row in rows.values() if row[name]]
        bins = Counter(min(int(value / board[name]["width"] + 1e-9), 19) for value in values)
        assert values
        assert board[name]["counts"] == [bins[index] for index in range(20)]


def test_a_release_is_built_from_a_snapshot_of_version_1(site, manager, voters):
    for voter, size in zip(voters, (3, 3, 5), strict=True):
        voter.vote(keeping(size))
    manager.review(6)  # which came after that snapshot
    release_id = manager.ok("POST", "~/releases", {"name": "v1"})["id"]
    snapshot = site.storage.put((FOLDER.parent / "formats/snapshot-1.json").read_bytes())
    with site.write() as db:
        db.get_one(Release, release_id).snapshot = snapshot
    run_waiting_jobs(site)
    row = released(manager, release_id).rows["star"]
    assert (row["endpoints"], row["votes"], row["hints"]) == ("3", "3", "2")


def check_branches(rows, old_rows):
    """A brush has mended one branch. Its widths now come from the rest of it."""
    (mended,) = (row for row in rows if row["measured_length"] != row["length"])
    for row, old in zip(rows, old_rows, strict=True):
        changed = {name for name in old if row[name] != old[name]}
        assert changed == ({"mean_width", "min_width"} if row is mended else set())


@pytest.mark.parametrize("version", [2, 3, 4, 5, 6, 7, 14])
@pytest.mark.sql
def test_a_backup_of_a_later_version_opens_whole(database_url, tmp_path, version):
    old = json.loads((FOLDER / f"answers-{version}.json").read_text())
    with closing(Site(Settings(data_dir=tmp_path, database_url=database_url))) as site:
        restore_backup(site.database, site.storage, FOLDER / f"backup-{version}.zip")
        migrate(site.database)
        with serving_in_process(site) as http:
            manager = Person(http, old["token"], lambda _: run_waiting_jobs(site), old["dataset"])
            assert manager.export(include="history").json("manifest.json")["files"] == old["files"]
            assert manager.item(1)["is_gold"]
            assert not manager.ok("GET", "~")["shows_outcomes"]
            ada = replace(manager, token=old["correction"]["token"])
            task = ada.ok("GET", f"/tasks/{old['correction']['task']}")
            assert task["saved"]["targets"][0]["tips"] == old["correction"]["tips"]
            if network := old.get("network"):
                export = replace(manager, dataset=network["dataset"]).export(include="branches")
                check_branches(rows_in(export.text("branches.csv")), rows_in(network["branches"]))
            if curated := old.get("curated"):
                check_curated(replace(manager, dataset=curated["dataset"]), curated)
            if baseline := old.get("baseline"):
                (result,) = manager.ok("GET", f"{baseline['release']}/evaluations")
                assert in_shape_of(baseline["result"], result) == baseline["result"]
                assert BASELINE.payload_of(claim_next(site, "gpu")).id == result["id"]


def check_curated(manager, old):
    release = manager.ok("GET", f"/releases/{old['release']['id']}")
    assert in_shape_of(old["release"], release) == old["release"]
    assert manager.call("GET", f"/releases/{release['id']}/gallery/0").status_code == 200
    workload = replace(manager, token=old["participant"]).ok("GET", "~/workload")
    assert workload["completion"]["code"] == "C0DE"
    manager.undo(old["curation"])
    item = manager.item()
    manager.ok("POST", f"/items/{item['id']}/targets/{item['dropped_targets'][0]['id']}/restore")
    item = manager.item()
    assert ([target["label"] for target in item["targets"]], item["state"]) == (LABELS, "final")
