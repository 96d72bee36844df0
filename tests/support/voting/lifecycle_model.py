"""A plain model of an item's life, and the checks that a server agrees with it."""

import hashlib
import io
import os
import secrets
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from statistics import fmean

from hypothesis import HealthCheck, Phase, seed
from hypothesis import settings as hypothesis_settings
from hypothesis.stateful import run_state_machine_as_test

from midrib.formats.stored.axis import StoredAxis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.axis.tree import AxisTree
from tests.support.geometry import votes as integration
from tests.support.people import Export
from tests.support.voting.settling import votes_to_settle

DEFAULTS = {"votes_needed": 3, "extra_votes": 0, "extra_votes_below": 0.9, "rule": "paper"}
DEFAULTS |= {"stop_early": False}


@dataclass
class Dataset:
    settings: dict
    excluded: set = field(default_factory=set)
    items: dict = field(default_factory=dict)  # the current revision of each, by name
    names: dict = field(default_factory=dict)  # the model's for each username, where they differ


@dataclass(eq=False)
class Revision:
    """One shape of an item that has one target, with all that was said about it."""

    dataset: Dataset
    item_id: int
    target: dict
    answers: dict = field(default_factory=dict)  # by person, in the order of their first
    flags: dict = field(default_factory=dict)
    review: tuple | None = None
    gold: bool = False
    accepted: int = 0  # the votes that it had at Decide now
    needed_then: int = 0
    asked: int = 0
    yields: bool = False

    def _repr_pretty_(self, printer, _cycle):
        """Hypothesis would print the whole axis with each step of a failure."""
        printer.text(f"<target {self.target['id']} of item {self.item_id}>")

    @cached_property
    def axis(self):
        return StoredAxis(**self.target["axis"])

    @cached_property
    def tree(self):
        return AxisTree(from_stored(self.axis))

    def counted(self, by_person):
        return {
            name: value for name, value in by_person.items() if name not in self.dataset.excluded
        }

    @property
    def votes(self):
        return list(self.counted(self.answers).values())

    def agreement(self, votes):
        pairs = [integration.agreement(self.tree, *sorted(two)) for two in combinations(votes, 2)]
        return round(fmean(pairs), 6) if pairs else None

    def outcome(self):
        """The verdict or None, and the votes that are wanted."""
        votes, settings = self.votes, self.dataset.settings
        needed = settings["votes_needed"]
        accepted = self.accepted if needed <= self.needed_then else None
        enough, most = min(accepted or needed, needed), needed + settings["extra_votes"]
        if settings["stop_early"]:
            possible = most if needed > 1 and not self.asked else needed
            settled_at = len(votes) + votes_to_settle(votes, possible, settings["rule"])
            enough, most = min(enough, settled_at), min(most, settled_at)
        full = max(enough, self.asked)
        if self.review and not (self.yields and len(votes) >= full):
            verdict = integration.TipConsensus(self.review, "review", votes.count(self.review))
            return verdict, full if self.yields else self.asked
        if len(votes) < enough:
            return None, full
        if not (self.asked or (accepted and len(votes) >= accepted)) and len(votes) < most:
            agreement = self.agreement(votes[:needed])
            if agreement is not None and agreement < settings["extra_votes_below"]:
                return None, most
        preferred = tuple(self.axis.ladders["autoske"].pool)
        return integration.integrate(settings["rule"], self.tree, votes, preferred), full

    @property
    def verdict(self):
        return self.outcome()[0]

    @property
    def missing(self):
        return max(self.outcome()[1] - len(self.votes), 0)

    @property
    def is_reviewed(self):
        return self.verdict is not None and self.verdict.rule == "review"

    def set_review(self, tips):
        self.review, self.asked, self.yields, self.flags = tuple(tips), 0, False, {}

    def mark_gold(self):
        self.gold, self.yields = True, False

    def decide_now(self):
        settings, count = self.dataset.settings, len(self.votes)
        if self.is_reviewed:
            self.asked, self.yields = 0, False
        elif not self.review:
            self.asked = 0
            if count < settings["votes_needed"] + settings["extra_votes"]:
                self.accepted, self.needed_then = count, settings["votes_needed"]

    def ask_for(self, count):
        self.review = self.review if self.is_reviewed else None
        self.asked, self.flags = len(self.votes) + count, {}
        self.yields = self.review is not None and not self.gold


def model_of(manager):
    """Of a dataset that nobody has worked on yet."""
    settings = manager.ok("GET", "~")
    dataset = Dataset({name: settings[name] for name in [*DEFAULTS, "guidelines"]})
    for item in manager.ok("GET", "~/items", params={"limit": 100}):
        (target,) = manager.ok("GET", f"/items/{item['id']}")["targets"]
        dataset.items[item["name"]] = Revision(dataset, item["id"], target)
    return dataset


def ballot(target, number):
    """One of six skeletons. The rules `paper` and `majority` differ on the last three."""
    ranks = [(0, 1), (0, 1, 2, 3, 4), (0, 1, 2, 3), (0, 1, 2), (0, 1, 3), (0, 2, 3)][number % 6]
    return tuple(sorted(target["axis"]["ladders"]["autoske"]["pool"][rank] for rank in ranks))


def check_fields(shown, expected):
    """pytest explains no assertion outside a test's own file."""
    wrong = {key: (shown[key], value) for key, value in expected.items() if shown[key] != value}
    assert not wrong, f"(server, model): {wrong}"


def check_item(item, revision):
    (target,), (verdict, wanted) = item["targets"], revision.outcome()
    decision, flags = target["decision"], revision.counted(revision.flags)

    def name_of(person):
        return revision.dataset.names.get(person["username"], person["username"])

    details = {
        "target": target["id"],
        "answers": {name_of(vote["voter"]): tuple(vote["tips"]) for vote in target["votes"]},
        "decision": decision and (tuple(decision["tips"]), decision["rule"]),
        "flags": {name_of(flag): flag["reason"] for flag in item["flags"]},
    }
    expected = {
        "target": revision.target["id"],
        "answers": revision.counted(revision.answers),
        "decision": verdict and (verdict.tips, verdict.rule),
        "flags": flags,
        "state": "final" if verdict else "open",
        "votes": len(revision.votes),
        "votes_wanted": wanted,
        "is_reviewed": revision.is_reviewed,
        "is_gold": revision.gold,
        "is_flagged": bool(flags),
    }
    check_fields(item | details, expected)


def check_counts(manager, dataset):
    """Once the jobs have run."""
    items = list(dataset.items.values())
    decided = [item for item in items if item.verdict]
    flagged = [item for item in items if item.counted(item.flags)]
    votes, missing = sum(len(item.votes) for item in items), sum(item.missing for item in items)
    progress, board = manager.ok("GET", "~/progress"), manager.ok("GET", "~/dashboard")

    counts = {"items": len(items), "preparing": 0, "deciding": 0, "failed": 0}
    counts |= {"final": len(decided), "submissions": votes, "votes_missing": missing}
    check_fields(progress, counts)
    measures = ("reconstruction_error", "simplicity", "agreement")
    totals = {name: sum(board[name]["counts"]) for name in measures}
    totals["states"] = +Counter(board["states"])
    totals["queue"] = manager.ok("GET", "~/review")["count"]
    to_review = len(
        {*flagged, *(item for item in decided if not (item.is_reviewed or item.missing))}
    )
    expected = {
        "states": +Counter(final=len(decided), open=len(items) - len(decided)),
        "votes_missing": missing,
        "reviewed": sum(item.is_reviewed for item in items),
        "gold": sum(item.gold for item in items),
        "flagged": len(flagged),
        "to_review": to_review,
        "queue": to_review,
        "reconstruction_error": len(decided),
        "simplicity": len(decided),
        "agreement": sum(len(item.votes) > 1 for item in decided),
    }
    check_fields(board | totals, expected)
    if votes or board["timeline"]:
        check_fields(board["timeline"][-1], {"votes": votes, "final": len(decided)})


def check_everything(manager, dataset):
    """Once the jobs have run."""
    for revision in dataset.items.values():
        check_item(manager.ok("GET", f"/items/{revision.item_id}"), revision)
    check_counts(manager, dataset)
    check_fields(contents_of(download(manager)), truth_of(dataset))


def download(manager, path="~/export?include=history"):
    """At once, whatever jobs are waiting."""
    response = manager.call("GET", path)
    assert response.status_code == 200, response.text
    return Export(io.BytesIO(response.content))


def truth_of(dataset, without=()):
    """What an export of this moment must hold."""
    items = {}
    for name, revision in dataset.items.items():
        if name not in without and (verdict := revision.verdict):
            points, votes = revision.axis.tip_points(), revision.votes
            items[name] = {
                "endpoints": sorted(list(points[tip]) for tip in verdict.tips),
                "rule": verdict.rule,
                "hints": verdict.hints,
                "agreement": revision.agreement(votes),
                "votes": sorted(votes),
            }
    return {"settings": dict(dataset.settings), "items": items}


def contents_of(export):
    """In the form of `truth_of`. Its files must agree with each other."""
    manifest, rows, items = export.json("manifest.json"), export.rows, {}
    paths = set(export.namelist()) - {"manifest.json"}
    assert manifest["files"] == {p: hashlib.sha256(export.read(p)).hexdigest() for p in paths}
    for folder in ("shape/", "skeleton/", "graph/", "history/"):
        assert sum(path.startswith(folder) for path in paths) == len(rows)
    for name, row in rows.items():
        submissions = export.json(f"history/{name}.json")["submissions"]
        votes = sorted(
            tuple(answer["targets"][0]["tips"]) for answer in submissions if answer["counts"]
        )
        endpoints, skeleton = export.endpoints(name), export.mask(f"skeleton/{name}.png")
        assert (int(row["votes"]), int(row["endpoints"])) == (len(votes), len(endpoints))
        assert all(skeleton[y, x] for x, y in endpoints)
        items[name] = {
            "endpoints": endpoints,
            "rule": row["rule"],
            "hints": int(row["hints"]),
            "agreement": float(row["agreement"]) if row["agreement"] else None,
            "votes": votes,
        }
    settings = {name: manifest["settings"][name] for name in [*DEFAULTS, "guidelines"]}
    return {"settings": settings, "items": items}


def released(manager, release_id):
    """The zip of a release that is ready. Its checksum and its card must agree with its files."""
    release = manager.ok("GET", f"/releases/{release_id}")
    assert release["state"] == "ready", release
    data = manager.call("GET", f"/releases/{release_id}/download").content
    assert (release["sha256"], release["size"]) == (hashlib.sha256(data).hexdigest(), len(data))
    export = Export(io.BytesIO(data))
    card, rows = export.json("card.json"), export.rows.values()
    assert card == release["card"]
    assert (card["items"], card["votes"]) == (len(rows), sum(int(row["votes"]) for row in rows))
    assert card["rules"] == Counter(row["rule"] for row in rows)
    assert card["guidelines"] == export.json("manifest.json")["settings"]["guidelines"]
    assert card["guidelines"] in export.text("README.md")
    return export


def run_campaigns(new_campaign, site, seeds, request, *, usual):
    """`seeds` is "fixed" or "fresh", and `usual` is the number of examples without `--full`."""
    usual = 8 if request.config.getoption("--full") else usual
    examples = int(os.environ.get("MIDRIB_TEST_EXAMPLES", usual))
    number = 0 if site.database.is_sqlite else 1  # so that the two databases add different cases
    if seeds == "fresh":
        number = int(os.environ.get("MIDRIB_TEST_SEED") or secrets.randbits(32))
        # pytest shows this if the test fails.
        options = f"MIDRIB_TEST_SEED={number} MIDRIB_TEST_EXAMPLES={examples}"
        print(f"To replay: {options} pytest '{request.node.nodeid}'")
    run_state_machine_as_test(
        seed(number)(new_campaign),
        settings=hypothesis_settings(
            max_examples=examples,
            stateful_step_count=30,
            derandomize=False,  # Hypothesis switches that on in CI
            database=None,
            deadline=None,
            phases=[Phase.generate],  # shrinking would take many minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
