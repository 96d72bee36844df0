"""Every reply fits the API's description, and no request meets a server error.

One test takes every route to a success, on real rows. In the other, schemathesis makes requests,
valid and not, from the description.
"""

import os

import httpx
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from midrib.formats.files.rle import Rle
from midrib.server.core.worker_calls import WorkerReply
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.tables import Evaluation
from tests.support.attaching import preview
from tests.support.drawn_items import with_drawn_items
from tests.support.fixing import KNIFE, fix, with_wrong_shapes
from tests.support.geometry.networks import as_opened
from tests.support.given_models import model_files, model_proposes, upload_model
from tests.support.invites import invite
from tests.support.people import PASSWORD, answer, keeping
from tests.support.proposals import propose
from tests.support.qualifying import campaign, train
from tests.support.reply_checks import ReplyChecker
from tests.support.shapes import HOLE, PIERCED, png, star, stars, zipped
from tests.support.sites import run_all_jobs

_EXAMPLES = int(os.environ.get("MIDRIB_TEST_EXAMPLES", "4"))
# These would leave the others nothing to act on, or sign the run out. They go in this order.
_LAST = (
    "DELETE /api/v1/releases/{release_id}",
    "POST /api/v1/users/{user_id}/erasure",
    "DELETE /api/v1/datasets/{dataset_id}",
    "DELETE /api/v1/me/tokens/{token_id}",
    "DELETE /api/v1/session",
)


@pytest.fixture
def description(http):
    return http.get("/api/v1/openapi.json").json()


@pytest.fixture
def checker(http, description):
    http.event_hooks["response"].append(checker := ReplyChecker(description))
    return checker


def send_all(person, *calls):
    """Each is `METHOD path`, or that with a body. All must succeed."""
    for call in calls:
        line, body = (call, None) if isinstance(call, str) else call
        response = person.call(*line.split(), body)
        assert response.is_success, f"{line}: {response.text}"
        person.wait_for_jobs(lambda: True)


def use_accounts(admin):
    manager = admin.with_dataset()
    person, terms = manager.invite("person"), {"completion_code": "C0DE", "consent": "Agreed?"}
    credentials = {"username": "person", "password": PASSWORD}
    user, code = f"/users/{person.ok('GET', '/me')['id']}", invite(manager, **terms)
    participant = manager.participate(code, "id", agrees=True)
    member = f"~/members/{manager.ok('GET', '~/members')[-1]['id']}"
    link = manager.ok("POST", f"{member}/link")["url"].partition("#")[2]
    person.ok("POST", "/me/tokens", {"name": "Script"})
    send_all(
        person,
        ("POST /session", credentials),
        ("POST /session/exchange", {"token": link}),
        f"DELETE /me/tokens/{person.ok('GET', '/me/tokens')[0]['id']}",
        ("PUT /me/password", {"current_password": PASSWORD, "new_password": PASSWORD}),
        f"GET /invites/{code}",
        (f"POST /invites/{code}/join", {"agrees": True}),
        "GET /me/data",
        "DELETE /session",
    )
    reset = manager.ok("POST", f"{user}/reset-link")["url"].partition("#")[2]
    send_all(
        manager,
        ("POST /session/reset", {"token": reset, "new_password": PASSWORD}),
        "GET /users",
        f"GET {user}/data",
        (f"PATCH {user}", {"is_disabled": False}),
        ("POST ~/members", {"username": "person"}),
        (f"PATCH {member}", {"cap": 3}),
        f"DELETE {member}/leases",
        f"GET {member}/grid-votes",
        f"DELETE {member}/grid-votes",
        f"DELETE {member}",
        f"DELETE ~/invites/{manager.ok('GET', '~/invites')[0]['id']}",
        (f"POST {user}/erasure", {"votes": "keep"}),
    )
    send_all(participant, "GET /me/closed-datasets", ("POST /me/erasure", {"votes": "keep"}))


def use_uploads(admin):
    manager = admin.with_dataset()
    for last_request in ("DELETE {}", "POST {}/confirm"):
        form = {"files": {"files": ("a.png", png(star()))}, "data": {"preview": True}}
        upload = f"/uploads/{manager.ok('POST', '~/uploads', **form)['id']}"
        manager.ok("POST", f"{upload}/files", files={"files": ("b.txt", b"No picture")})
        send_all(manager, (f"PUT {upload}/options", {}), f"GET {upload}/preview")
        send_all(manager, last_request.format(upload), "GET ~/uploads")
    item = manager.item()["id"]
    for last_request in (f"DELETE /items/{item}/replacement", "POST {}/undo"):
        upload, _ = preview(manager, "replacements", {"a.png": png(star(5))})
        listed = f"GET {upload}/replacements"
        send_all(manager, listed, f"{listed}/{item}/picture", f"POST {upload}/confirm")
        send_all(manager, last_request.format(upload))


def use_tasks(admin):
    """Returns the manager of a dataset with one decided item."""
    manager = admin.with_dataset(stars(4), source="object", votes_needed=1)
    voter = manager.invite("voter")
    first = voter.next_task()
    path = f"/tasks/{first['id']}"
    send_all(
        voter,
        f"PUT {path}/lease",
        (f"PUT {path}/draft", answer(first)),
        f"GET {path}",
        f"GET {path}/picture",
        f"GET {path}/channels",
    )
    second = voter.ok("POST", f"{path}/advance", answer(first))["next"]
    send_all(
        voter,
        f"PUT /tasks/{second['id']}/skip",
        "DELETE ~/skips",
        ("POST ~/tasks/batch", {"count": 1}),
        ("PUT ~/leases", {"task_ids": [second["id"], 0]}),
        ("POST ~/leases/end", {"task_ids": [second["id"]]}),
        ("POST ~/submissions", {"answers": [{"task_id": first["id"], **answer(first)}, {}]}),
        "GET ~/tasks",
        "GET ~/workload",
        "GET ~/figures",
        "PUT ~/guidelines/read",
    )
    send_all(manager, ("PATCH ~", {"shows_outcomes": True}), "GET ~/dashboard", "GET ~/review")
    send_all(voter, f"POST {path}/outcome")
    manager.item()
    return manager


def use_training(admin):
    manager, _ = campaign(admin, gold=2, real=1, training_items=1)
    train(person := manager.invite("trainee"), 1)
    send_all(person, "GET ~/workload", "POST ~/training")


def use_outlining(admin, monkeypatch):
    manager = admin.with_dataset({"a.png": png(PIERCED)}, source="image", holes="keep")
    task, shape = manager.next_task(), Rle.of(PIERCED)
    path = f"/tasks/{task['id']}"
    send_all(
        manager,
        f"GET {path}/assistance",
        f"POST {path}/proposals",
        "GET ~/proposals",
        "POST ~/proposals",
        (f"PUT {path}/region", {"boxes": [[0, 0, 9, 9]], "outlines": []}),
        f"DELETE {path}/region",
        "GET ~/model",
        "POST ~/model/training",
        "DELETE ~/model/training",
        "DELETE ~/model",
        (f"POST {path}/preview", {"shape": shape.model_dump()}),
    )
    newer = propose(admin.http.app.state.site, task["id"], [PIERCED], "upload")
    send_all(manager, (f"PUT {path}/proposals", {"id": newer}))
    with monkeypatch.context() as patch:  # in place of the model
        reply = WorkerReply(shape=shape).model_dump_json().encode()
        patch.setattr(admin.http.app.state.rpc, "answer", lambda _: reply)
        send_all(manager, f"POST {path}/embedding", (f"POST {path}/clicks", {"inside": [[5, 5]]}))
    manager.outline(PIERCED, task=task)
    tracer = admin.with_dataset({"a.png": png(PIERCED)}, source="image", structure="network")
    path = f"/tasks/{tracer.next_task()['id']}/ridges"
    path += f"/{tracer.ok('POST', path, {})['map']['id']}"
    send_all(tracer, f"GET {path}/proposal", f"GET {path}/tiles/0/0")


def use_models(site, admin):
    manager, other = (admin.with_dataset(stars(1), source="image") for _ in range(2))
    model_proposes(site, manager, [[star()]])
    send_all(
        manager,
        "GET ~/corrections",
        "GET ~/model/rest",
        ("POST ~/model/acceptances", {}),
        "GET ~/model/acceptances",
        "POST ~/model/acceptances/1/undo",
        "GET ~/model/download",
        ("POST ~/model/gifts", {"to": other.dataset}),
    )
    assert upload_model(other, model_files("midrib")).is_success


def use_items(manager):
    """The manager has one item that is ready for votes, whose shape has a hole."""
    manager.progress()
    flagger, item = manager.invite("flagger"), manager.item()
    path, target = f"/items/{item['id']}", item["targets"][0]["id"]
    mend = {"target_id": target, "strokes": [{"radius": 3, "points": [[9, 9]]}]}
    manager.vote()
    manager.invite("voter").vote(keeping(3))
    task = flagger.next_task()
    send_all(manager, f"POST {path}/decide", f"DELETE {path}/decide", "POST ~/decide")
    seen = {"id": item["id"], "version": item["version"], "decisions": []}
    send_all(manager, "GET ~/review/decided", ("POST ~/reviews", {"items": [seen]}))
    manager.review(3)
    send_all(flagger, (f"PUT /tasks/{task['id']}/flag", {"reason": "Odd"}))
    send_all(
        manager,
        *(f"GET {path}{part}" for part in ("", "/sketches", "/picture", "/channels", "/preview")),
        *(f"GET ~/{part}" for part in ("review", "labels", "items/count", "members.csv")),
        f"DELETE {path}/flags",
        f"PUT {path}/gold",
        f"DELETE {path}/gold",
        (f"POST {path}/more-votes", {}),
        f"GET /tasks/{manager.ok('POST', f'{path}/review-task')['id']}",
        f"DELETE {path}/held-edit",
        (f"PUT {path}/scale", {"pixel_size": 2, "unit": "mm"}),
        (f"PUT {path}/targets/{target}/label", {"label": "star"}),
        (f"POST {path}/mendings/outlook", mend),
        (f"POST {path}/mendings", mend),
        (f"POST {path}/repairs", HOLE),
        f"DELETE {path}/repairs",
        f"DELETE {path}/targets/{target}",
        f"GET {path}",
        f"POST {path}/targets/{target}/restore",
        (f"POST {path}/prepare", {}),
        ("POST ~/prepare", {}),
        f"POST {path}/outline",
    )


def use_fixes(admin):
    manager = with_wrong_shapes(admin)
    manager.invite("first").vote()
    path = f"/items/{manager.item()['id']}/fixes"
    for answer_to_it in ("decline", "accept"):
        fix(manager, manager.next_task(), 0, [KNIFE])
        (proposal,) = manager.ok("GET", path)["proposals"]
        send_all(manager, f"POST /fix-proposals/{proposal['id']}/{answer_to_it}", f"GET {path}")


def use_rereading(folder, checker):
    with with_drawn_items(folder) as managers:
        manager = managers["tracings"]
        manager.http.event_hooks["response"].append(checker)
        item = manager.items()["neuron"]["id"]
        send_all(
            manager,
            "GET ~/rereading",
            ("POST ~/rereading/preview", {"item_id": item}),
            "GET ~/rereading/preview",
            ("POST ~/rereading", {"items": [{"id": item}]}),
            f"DELETE /items/{item}/rereading",
        )


def use_datasets(manager):
    picture = manager.ok("POST", "~/illustrations", content=png(star()))["path"]
    manager.undo(manager.curate("give", usernames=["voter"]))
    manager.curate_from(b"name,label,split\nstar0,a,val\nstar1,b,train")
    for report in ("~/duplicates", "~/release-outlook", "/storage"):
        manager.report(report)
    send_all(
        manager,
        f"GET ~/{picture}",
        ("PUT ~/standard", {"format_version": 1, "weight": 0.2}),
        "GET ~/cover",
        "GET ~/learning",
        "GET ~/control-group",
        "GET ~/standard",
        "DELETE ~/standard",
        "DELETE ~",
        "POST ~/restore",
        "GET ~",
        "GET /datasets",
        "POST /storage/sweep",
        "GET /storage/sweep",
        "GET /metrics",
        "GET /health",
    )


def use_releases(site, admin):
    manager = admin.with_dataset(stars(5), votes_needed=1)
    ids = [item["id"] for item in manager.items().values()]
    manager.curate("split", ids[:4], split="train"), manager.curate("split", ids[4:], split="val")
    manager.finish()
    view, release = manager.release("1")
    path = f"/releases/{view['id']}"
    predictions = zipped({"star4.png": release.read("skeleton/star4.png")})
    result = manager.ok("POST", f"{path}/evaluations", files={"files": ("a.zip", predictions)})
    baseline = manager.ok("POST", f"{path}/baselines", {})
    with site.write() as db:  # in place of training it
        row = db.get_one(Evaluation, baseline["id"])
        row.files, row.baseline = [("model.zip", view["sha256"])], row.baseline | {"size": 2}
    model = f"{path}/evaluations/{baseline['id']}/model"
    assert manager.call("GET", model).content == b"PK"
    link = manager.ok("POST", f"{path}/tokens", {})["url"]
    assert manager.http.get(link, headers={"Range": "bytes=0-1"}).status_code == 206
    send_all(
        manager,
        *(f"GET {path}/{part}" for part in ("gallery", "gallery/0", "baselines", "evaluations")),
        f"DELETE {path}/evaluations/{result['id']}",
        f"DELETE {path}/tokens",
        (f"PUT {path}/withdrawal", {"reason": "Wrong"}),
        "GET ~/releases",
        f"DELETE {path}/withdrawal",
        f"DELETE {path}",
    )


def use_studies(admin):
    study = admin.with_dataset(stars(1), source="object", is_study=True)
    study.ok("PUT", "~/study/round", {"number": 2})  # in which the first group sees the object
    path = f"~/study/targets/{study.ok('POST', '~/study/sheet')['lines'][0]['target_id']}"
    pick = {"round": 2, "endpoints": len(study.ok("GET", path)["candidates"][0])}
    send_all(
        study,
        f"GET {path}/picture",
        (f"PUT {path}/pick", pick),
        *(f"GET ~/study/{part}" for part in ("round", "report", "report.csv")),
    )


def test_every_route_succeeds_with_the_reply_that_is_described(
    site, checker, admin, monkeypatch, tmp_path
):
    with announce_worker(site.database, ["previews", "clicks", "gpu"]):
        use_accounts(admin)
        use_uploads(admin)
        use_datasets(use_tasks(admin))
        use_training(admin)
        use_outlining(admin, monkeypatch)
        use_items(admin.with_dataset({"a.png": png(PIERCED)}, source="object", holes="keep"))
        use_fixes(admin)
        use_models(site, admin)
        use_releases(site, admin)
        use_studies(admin)
    use_rereading(tmp_path / "earlier", checker)
    for structure in ("network", "tree"):  # their tasks and items have other schemas
        manager = admin.with_dataset(stars(1), structure=structure, votes_needed=1)
        task = manager.next_task()
        send_all(
            manager,
            (f"PUT /tasks/{task['id']}/submission", {"targets": [as_opened(task["targets"][0])]}),
        )
        assert manager.item()["state"] == "final"
    assert not checker.faults, "\n".join(checker.faults)
    assert checker.without_success() == []


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (httpx.Response(200, json={"status": "asleep"}), "does not fit"),
        (httpx.Response(200, json={"status": "ready", "extra": 1}), "does not fit"),
        (httpx.Response(200, text="ready"), "is 'text/plain'"),
        (httpx.Response(201, json={"status": "ready"}), "not a described status"),
        (httpx.Response(404, json={}), "is 'application/json'"),
    ],
)
def test_a_reply_that_differs_from_the_description_is_noticed(checker, reply, fault):
    hooks = {"response": [checker]}
    with httpx.Client(transport=httpx.MockTransport(lambda _: reply), event_hooks=hooks) as client:
        client.get("http://testserver/api/v1/health")
    (found,) = checker.faults
    assert fault in found


def test_generated_requests_get_described_replies(site, http, description, checker, admin):
    manager = admin.with_dataset(stars(3), source="object", votes_needed=1)
    manager.invite("other").vote()
    manager.curate("first")
    manager.ok("POST", "~/illustrations", content=png(star()))
    manager.release("1")
    real = {"task_id": manager.next_task()["id"], "user_id": 2, "member_id": 2, "number": 0}
    real |= {"code": invite(manager), "extension": "png"}
    study = admin.with_dataset(stars(1), source="object", is_study=True)
    in_study = {"dataset_id": study.dataset}
    in_study["target_id"] = study.ok("POST", "~/study/sheet")["lines"][0]["target_id"]
    schema = schemathesis.openapi.from_dict(description)
    operations = [result.ok() for result in schema.get_all_operations()]
    checker.succeeded.clear()

    def send(case, *, to_real_rows):
        if to_real_rows:
            values = real | (in_study if "/study/" in case.path else {})
            case.path_parameters = {name: values.get(name, 1) for name in case.path_parameters}
        request = requests.Request(**case.as_transport_kwargs("http://testserver")).prepare()
        headers = dict(request.headers) | {"Authorization": f"Bearer {admin.token}"}
        response = http.request(request.method, request.url, headers=headers, content=request.body)
        assert response.status_code < 500, (request.url, request.body, response.text)

    turns = {label: turn for turn, label in enumerate(_LAST, 1)}
    # Reading comes first, while every row is still there.
    for operation in sorted(
        operations, key=lambda op: (turns.get(op.label, 0), op.method != "get")
    ):
        modes = (GenerationMode.POSITIVE, GenerationMode.NEGATIVE)

        @settings(
            max_examples=_EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes))
        def try_cases(case):
            send(case, to_real_rows=False)
            send(case, to_real_rows=True)

        try_cases()
        manager.call("POST", "~/restore")
        run_all_jobs(site)
    assert not checker.faults, "\n".join(checker.faults)
    assert len(checker.succeeded) > len(operations) * 0.6
