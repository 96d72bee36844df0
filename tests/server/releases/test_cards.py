import csv
import io
import random
from dataclasses import replace

import pytest
import yaml
from PIL import Image
from pyarrow.parquet import read_table

from midrib.evaluation.detection.pixel_matching import match_pixels
from midrib.evaluation.detection.scoring import ScoringProtocol
from midrib.evaluation.kernels.thinning import thin
from tests.support.outside import read_by_outside_tools
from tests.support.people import keeping
from tests.support.photographs import with_three_targets
from tests.support.shapes import burr, png, star, stars

CREDITS = {
    "authors": [
        {"name": "Lab & Co: {R}", "affiliation": "Nowhere"},
        {"name": "M\u00fcller", "given_names": "No", "orcid": "0000-0002-1825-0097"},
    ],
    "license": "cc by 4.0",
    "description": "Stars, *drawn* by code.\n---\n<b>",
    "sources": "Drawn for this test.",
    "url": "https://example.org/stars",
}


def names(groups):
    return {key: group["names"] for key, group in groups.items()}


def test_the_outlook_and_the_card_say_what_is_left_out_added_changed_and_removed(admin):
    manager = admin.with_dataset(stars(9), votes_needed=1)
    voter = manager.invite("voter")
    for _ in range(8):
        voter.vote(keeping(4))
    assert manager.release("1.0")[0]["card"]["changes"] is None
    ids = [item["id"] for item in manager.items().values()]
    manager.review(3, 0), manager.review(4, 7)
    manager.curate("label", ids[1:3], label="a|b")
    manager.curate("split", ids[2:4], split="test")
    manager.ok("POST", f"/items/{ids[4]}/prepare", {"foreground": "dark"})
    manager.curate("aside", [ids[5]]), manager.curate("delete", [ids[6]])
    manager.curate("first", [ids[8]]), manager.vote()
    manager.upload({"noise.png": png(star(3))})

    outlook = manager.report("~/release-outlook")
    view, export = manager.release("1.1")
    assert {name: view["card"][name] for name in outlook} == outlook
    changes = outlook["changes"]
    assert (changes["since"], changes["added"]["names"]) == ("1.0", ["star8"])
    assert names(changes["changed"]) == {
        "skeleton": ["star0"],
        "label": ["star1", "star2"],
        "split": ["star2", "star3"],
    }
    assert names(changes["removed"]) == {
        "votes": ["star4"],
        "aside": ["star5"],
        "deleted": ["star6"],
    }
    assert names(outlook["left_out"]) == {"votes": ["noise", "star4"], "aside": ["star5"]}
    assert outlook["labels"] == {"": {"": 3, "test": 1}, "a|b": {"": 1, "test": 1}}
    assert (outlook["items"], outlook["voters"]) == (6, 2)
    assert ["star6", "removed", "deleted"] in csv.reader(io.StringIO(export.text("changes.csv")))
    assert "- Removed (set aside), 1: star5" in export.text("README.md")
    assert "| a\\|b | 1 | 1 |" in export.text("README.md")


def test_a_release_has_the_labels_of_its_moment(admin):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    manager.finish()
    manager.ok("POST", "~/releases", {"name": "1"})
    manager.curate("label", label="later")
    assert manager.ok("GET", "/releases/1")["card"]["labels"] == {"": {"": 1}}


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("name", "credits"), [("1.10", CREDITS), ("1e3", {})])
def test_outside_tools_accept_and_load_a_release(admin, outside_tools, tmp_path, name, credits):
    manager = admin.with_dataset(
        stars(3) | {"b/\u00e9 1.png": png(star(4))}, name='08: "Stars"', votes_needed=1
    )
    manager.finish()
    manager.curate_from(b"name,split,label\nstar0,val,a\nstar1,test,\nstar2,train,")
    _, export = manager.release(name, include=["parquet"], **credits)
    found = read_by_outside_tools(outside_tools, export, tmp_path)
    assert {split: sorted(rows) for split, rows in found["rows"].items()} == {
        "train": ["star2"],
        "unassigned": ["b/\u00e9 1"],
        "validation": ["star0"],
        "test": ["star1"],
    }
    assert found["rows"]["validation"]["star0"] == [
        ["a"],
        [121, 121],
        export.mask("skeleton/star0.png").sum(),
    ]
    assert found["records"] == {"targets": 4, "train": 1, "val": 1, "test": 1, "unassigned": 1}
    assert found["files"].count("shape/b/\u00e9 1.png") == 1
    assert f"(version {name})" in found["citation"]


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_mlcroissant_reads_names_as_text_and_finds_every_file(admin, outside_tools, tmp_path):
    manager = admin.with_dataset({f"00{n}.png": png(star(n + 2)) for n in (1, 2)}, votes_needed=1)
    manager.finish()
    manager.curate("label", label="NA")
    _, export = manager.release("1", include=["parquet"])
    found = read_by_outside_tools(outside_tools, export, tmp_path)
    assert found["targets"] == [["001", "NA"], ["002", "NA"]]
    folders = ("shape/", "skeleton/", "graph/")
    assert sorted(found["files"]) == sorted(p for p in export.namelist() if p.startswith(folders))


def test_credits_reach_each_file_as_text_and_a_link_reads_the_page(admin):
    manager = with_three_targets(admin, votes_needed=1)
    manager.finish()
    view, export = manager.release("1.0", **CREDITS)
    citation = yaml.safe_load(export.text("CITATION.cff"))
    assert (citation["license"], citation["version"]) == ("CC-BY-4.0", "1.0")
    assert citation["authors"][1]["orcid"] == "https://orcid.org/0000-0002-1825-0097"
    assert export.json("croissant.json")["creditText"] == CREDITS["sources"]
    assert r"{Lab \& Co: \textbraceleft{}R\textbraceright{}} and M" in view["bibtex"]
    assert "<b>" not in export.text("README.md")
    for wrong in ({"authors": [{"name": " "}]}, {"url": "javascript:a()"}):
        assert manager.call("POST", "~/releases", {"name": "2", **wrong}).status_code == 422

    def colours(release):
        token = manager.ok("POST", f"/releases/{release['id']}/tokens", {})["page_url"].split("#")[
            1
        ]
        reader, path = replace(manager, token=token), f"/releases/{release['id']}/gallery"
        assert reader.ok("GET", path) == [
            {"name": "stars", "split": None, "labels": ["five", "six", "seven"]}
        ]
        picture = Image.open(io.BytesIO(reader.call("GET", f"{path}/0").content))
        return len(picture.getcolors(10**6))

    # Only a release that holds the photograph shows it.
    assert 10 * colours(view) < colours(manager.release("1.1", include=["image"])[0])


def test_an_export_has_parquet_too_and_a_release_can_be_imported(admin):
    manager = admin.with_dataset(stars(2), votes_needed=1)
    export = manager.finish(include="parquet")
    rows = read_table(io.BytesIO(export.read("data/train.parquet"))).to_pylist()
    assert [row["skeleton"]["bytes"] for row in rows] == [
        export.read(f"skeleton/star{n}.png") for n in (0, 1)
    ]
    assert "alpha" not in export.json("manifest.json")
    manager.release("1", include=["parquet"])
    data = manager.call("GET", "/releases/1/download").content
    report = admin.with_dataset(source="skeleton").upload({"release.zip": data})
    assert (report["imported"], report["rejected"]) == (2, [])


def card_after(admin, files, choose):
    manager = admin.with_dataset(files, learns=False)
    for voter in map(manager.invite, "abc"):
        while voter.vote(choose):
            pass
    view, export = manager.release("1")
    assert export.json("manifest.json")["alpha"] == view["card"]["alpha"]
    return view["card"]


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
@pytest.mark.full
def test_random_voters_agree_by_the_old_measure_and_score_near_0(admin, real_data):
    chance, shapes = random.Random(0), sorted((real_data / "kimia216").glob("*.png"))[::3]
    card = card_after(
        admin,
        {path.name: path.read_bytes() for path in shapes},
        lambda target: chance.sample(target["suggested"], len(target["suggested"]) - 1),
    )
    low, high = card["alpha_interval"]
    assert card["agreement"] > 0.85
    assert -0.15 < low < 0 < high < 0.15
    assert (low < card["alpha"] < high, card["unchanged_share"]) == (True, 0)


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("choose", "figures"),
    [
        (lambda target: target["suggested"][1:], (1, 0, 1)),
        (lambda target: target["suggested"], (None, 1, 1)),
    ],
)
def test_alike_votes_score_1_unless_none_changed_anything(admin, choose, figures):
    card = card_after(admin, {f"{n}.png": png(burr(n)) for n in range(4)}, choose)
    assert (card["alpha"], card["unchanged_share"], card["human_f1"]) == figures


def test_peoples_f1_is_what_one_of_them_would_score_as_a_detector(admin):
    def skeleton(size):
        manager = admin.with_dataset({"star.png": png(star())}, votes_needed=1)
        manager.vote(keeping(size))
        return thin(manager.export().mask("skeleton/star.png"))

    one, other = skeleton(3), skeleton(6)
    matched = match_pixels(one, other, ScoringProtocol().tolerance)[0].sum()
    manager = admin.with_dataset({"star.png": png(star())}, votes_needed=2)
    manager.vote(keeping(3)), manager.invite("other").vote(keeping(6))
    expected = 2 * matched / (one.sum() + other.sum())
    assert manager.release("1")[0]["card"]["human_f1"] == pytest.approx(expected, abs=1e-4)
    assert 0.5 < expected < 0.9
