"""Every route, tried by every kind of caller."""

from contextlib import nullcontext
from dataclasses import replace

from midrib.formats.stored.model_card import RunSettings
from midrib.server.core.ridge_maps import order_map
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.tables import BulkAcceptance, Evaluation, FixProposal, Item
from tests.support.fixing import KNIFE
from tests.support.people import answer
from tests.support.shapes import png, star, stars


def routes(text):
    """`~` is a dataset. Several methods or last parts can share a line, between bars."""
    return {
        f"{method} {stem}/{last}".replace("~", "/datasets/{dataset_id}").rstrip("/")
        for line in text.strip().splitlines()
        for methods, path in [line.split()]
        for stem, _, lasts in [path.rpartition("/")]
        for method in methods.split("|")
        for last in lasts.split("|")
    }


ANYONE = routes("""
    GET /health
    POST /tokens|session
    POST /session/exchange|reset
    GET /invites/{code}
    POST /invites/{code}/accept|participate
""")
ANY_ACCOUNT = routes("""
    GET /me|datasets
    PUT /me/password
    GET /me/data|closed-datasets
    POST /me/erasure
    GET|POST /me/tokens
    DELETE /me/tokens/{token_id}
    DELETE /session
    POST /invites/{code}/join
""")
ADMINS = routes("""
    GET /users|metrics
    PATCH /users/{user_id}
    POST /users/{user_id}/reset-link|erasure
    GET /users/{user_id}/data
    GET|POST /storage
    GET|POST /storage/sweep
""")
ANY_MANAGER = routes("POST /datasets")
MEMBERS = routes("""
    GET ~/|progress|figures
    GET ~/illustrations/{illustration_id}.{extension}
    PUT ~/guidelines/read
""")
WORKERS = routes("""
    GET ~/workload|tasks
    POST ~/tasks/next|batch
    POST ~/submissions
    PUT ~/leases
    POST ~/leases/end
    POST ~/training
    DELETE ~/skips
    POST ~/study/sheet
    GET ~/study/round
    GET ~/study/targets/{target_id}/|picture
    PUT ~/study/targets/{target_id}/pick
""")
VIEWERS = routes("""
    GET ~/members|members.csv|items|export|releases|dashboard|review|labels|cover
    GET ~/items/count
    GET /items/{item_id}/|preview|picture|channels|sketches|fixes
    GET /releases/{release_id}/|download|gallery
    GET /releases/{release_id}/gallery/{number}
    GET|POST /releases/{release_id}/evaluations
    DELETE /releases/{release_id}/evaluations/{evaluation_id}
    GET /releases/{release_id}/evaluations/{evaluation_id}/model
    GET ~/model|corrections
    GET ~/model/download|acceptances
    GET ~/learning|standard|control-group
    GET ~/study/report|report.csv
""")
MANAGERS = routes("""
    PATCH|DELETE ~/
    POST ~/restore|members|prepare|releases|illustrations|decide|reviews
    GET ~/review/decided
    GET|POST ~/invites|uploads|proposals
    DELETE ~/invites/{invite_id}
    PUT|DELETE ~/standard
    DELETE ~/model
    GET ~/model/rest
    POST ~/model/acceptances|gifts|upload
    POST ~/model/acceptances/{acceptance_id}/undo
    POST|DELETE ~/model/training
    PUT ~/study/round
    PATCH|DELETE ~/members/{member_id}
    DELETE ~/members/{member_id}/leases
    GET|DELETE ~/members/{member_id}/grid-votes
    GET /uploads/{upload_id}/|preview|replacements
    GET /uploads/{upload_id}/replacements/{item_id}/picture
    DELETE /uploads/{upload_id}
    PUT /uploads/{upload_id}/options
    POST /uploads/{upload_id}/files|confirm|undo
    POST /items/{item_id}/prepare|outline|repairs|reviews|review-task|more-votes|decide
    POST /items/{item_id}/mendings
    POST /items/{item_id}/mendings/outlook
    POST /fix-proposals/{proposal_id}/accept|decline
    PUT /items/{item_id}/scale
    DELETE /items/{item_id}/repairs|flags|decide|held-edit|rereading|replacement
    PUT|DELETE /items/{item_id}/gold
    POST|DELETE /releases/{release_id}/tokens
    PUT|DELETE /releases/{release_id}/withdrawal
    GET|POST /releases/{release_id}/baselines
    DELETE /releases/{release_id}
    GET|POST ~/curations|duplicates|release-outlook|rereading
    GET|POST ~/rereading/preview
    POST ~/curations/sheet
    POST ~/curations/{curation_id}/undo
    POST ~/members/{member_id}/link
    PUT /items/{item_id}/targets/{target_id}/label
    DELETE /items/{item_id}/targets/{target_id}
    POST /items/{item_id}/targets/{target_id}/restore
""")
ITS_HOLDER = routes("""
    GET /tasks/{task_id}/|picture|channels|assistance|feedback
    POST /tasks/{task_id}/proposals|embedding|clicks|preview|advance|outcome|fixes
    PUT|DELETE /tasks/{task_id}/region
    POST /tasks/{task_id}/ridges
    GET /tasks/{task_id}/ridges/{map_id}/proposal
    GET /tasks/{task_id}/ridges/{map_id}/tiles/{column}/{row}
    PUT /tasks/{task_id}/proposals|lease|draft|submission|skip|flag
""")

YES = "admitted"
CALLERS = ["stranger", "outsider", "removed", "viewer", "annotator", "holder", "manager", "admin"]
TABLE = [
    (ADMINS, [401, 403, 403, 403, 403, 403, 403, YES]),
    (ANY_MANAGER, [401, YES, 403, 403, 403, 403, YES, YES]),
    (MEMBERS, [401, 404, 404, YES, YES, YES, YES, YES]),
    (WORKERS, [401, 404, 404, 403, YES, YES, YES, YES]),
    (VIEWERS, [401, 404, 404, YES, 403, 403, YES, YES]),
    (MANAGERS, [401, 404, 404, 403, 403, 403, YES, YES]),
    (ITS_HOLDER, [401, 404, 404, 404, 404, YES, 404, 404]),
]


def test_every_route_is_in_the_table(http):
    paths = http.get("/api/v1/openapi.json").json()["paths"]
    offered = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods
    }
    assert offered == ANYONE.union(ANY_ACCOUNT, *(group for group, _ in TABLE))


def test_no_two_routes_share_a_name(http):
    """A client that is generated from the schema would lose one of them."""
    paths = http.get("/api/v1/openapi.json").json()["paths"]
    names = [route["operationId"] for methods in paths.values() for route in methods.values()]
    assert sorted(names) == sorted(set(names))


def test_each_route_admits_only_those_that_it_should(site, admin):
    owner = admin.with_dataset(stars(2), source="object", votes_needed=1)
    owner.vote()
    owner.progress()
    for name in ("1", "2"):
        owner.ok("POST", "~/releases", {"name": name})
        owner.progress()
    owner.ok("POST", "~/curations", {"action": {"kind": "first"}, "filter": {}})
    owner.progress()
    owner.ok("POST", "~/illustrations", content=png(star()))
    with site.write() as db:
        baseline = {"settings": RunSettings.of("unet").model_dump()}
        db.add(Evaluation(id=2, release_id=1, user_id=1, name="", files=[], baseline=baseline))
        db.add(BulkAcceptance(dataset_id=owner.dataset, model_id=1, last_item_id=0, state="done"))
    callers = {
        "stranger": replace(owner, token="unknown"),
        "outsider": admin.with_dataset().invite("outsider", role="manager"),
        "removed": owner.invite("removed", role="manager"),
        "holder": owner.invite("holder"),
        "admin": owner,
    } | {role: owner.invite(role, role=role) for role in ("viewer", "annotator", "manager")}
    owner.ok("DELETE", f"~/members/{owner.member('removed')['id']}")
    owner.invite("subject")
    task = callers["holder"].next_task()
    with site.write() as db:
        order_map(db, db.get_one(Item, 2))
    owner.progress()
    ids = dict.fromkeys(["upload_id", "item_id", "release_id", "illustration_id", "invite_id"], 1)
    ids |= {"dataset_id": owner.dataset, "task_id": task["id"], "extension": "png"}
    ids |= {
        "member_id": owner.member("subject")["id"],
        "user_id": 1,
        "target_id": 1,
        "evaluation_id": 1,
        "curation_id": 1,
        "acceptance_id": 1,
        "number": 0,
        "proposal_id": 1,
        "map_id": 1,
        "column": 0,
        "row": 0,
    }
    # One body that every route can parse, since a malformed one is refused before it is authorized.
    body = answer(task) | {"name": "A", "username": "holder", "reason": "A hole"}
    body |= {"inside": [[1, 1]], "shape": {"size": [1, 1], "counts": [1]}}
    body |= {"target": 0, "kind": "hole", "point": [0, 0], "new_password": ""}
    body |= {"round": 1, "endpoints": 2, "number": 1, "format_version": 1, "weight": 9}
    body |= {"target_id": 1, "strokes": [KNIFE], "pixel_size": None}
    body |= {"count": 1, "answers": [], "task_ids": []}
    body |= {"to": owner.dataset, "id": "", "boxes": [[0, 0, 1, 1]], "outlines": []}
    body |= {"votes": "keep", "label": "", "action": {"kind": "first"}}

    def outcome(caller, method, path):
        if path == f"/datasets/{owner.dataset}/restore":
            owner.ok("DELETE", "~")
        if path.startswith("/fix-proposals"):  # either answer deletes it
            with site.write() as db:
                target = {"item_id": 2, "target_id": task["targets"][0]["id"]}
                db.merge(
                    FixProposal(id=1, user_id=1, strokes=[], sketch={}, is_hidden=False, **target)
                )
        is_picture = path.endswith("/illustrations")
        options = {"content": b"junk"} if is_picture else {"body": body}
        if path.endswith(("/rereading", f"/datasets/{owner.dataset}/reviews")):
            options = {"body": {"items": []}}  # a curation has other `items`
        with announce_worker(site.database, ["previews"]) if "fix" in path else nullcontext():
            status = caller.call(method, path, **options).status_code
        owner.call("POST", "~/restore")
        return YES if status < 300 or status in (409, 422) else status

    # So that what one route deletes for good is not what another needs.
    spares = {
        "DELETE /releases/{release_id}": {"release_id": 2},
        "GET /releases/{release_id}/evaluations/{evaluation_id}/model": {"evaluation_id": 2},
    }
    for group, expected in TABLE:
        for route in sorted(group):
            method, path = route.format(**ids | spares.get(route, {})).split()
            assert [outcome(callers[name], method, path) for name in CALLERS] == expected, route
    for route in ANY_ACCOUNT:
        method, path = route.format(code="x", token_id=1).split()
        assert callers["stranger"].call(method, path, body).status_code == 401


def test_an_id_from_another_dataset_is_of_no_use(admin):
    mine, other = admin.with_dataset(), admin.with_dataset()
    manager, code = mine.invite("manager", role="manager"), other.ok("POST", "~/invites", {})
    other.invite("theirs")
    other.upload(stars(1))
    theirs = other.ok("POST", "~/curations", {"action": {"kind": "first"}, "filter": {}})
    picture = other.ok("POST", "~/illustrations", content=png(star()))["path"]
    member = f"~/members/{other.member('theirs')['id']}"
    assert manager.call("PATCH", member, {"is_excluded": True}).status_code == 404
    assert manager.call("GET", f"~/{picture}").status_code == 404
    assert manager.call("POST", f"{member}/link").status_code == 404
    assert manager.call("POST", f"~/curations/{theirs['id']}/undo").status_code == 404
    deletion = {"action": {"kind": "delete"}, "items": [other.item()["id"]]}
    assert manager.call("POST", "~/curations", deletion).status_code == 409
    manager.call("DELETE", f"~/invites/{code['id']}")
    assert manager.call("GET", f"/invites/{code['code']}").status_code == 200
