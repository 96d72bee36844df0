"""Every route, tried by every kind of caller."""

from dataclasses import replace

from tests.support.people import answer
from tests.support.shapes import stars

ANYONE = {
    "GET /health",
    "POST /tokens",
    "POST /session",
    "POST /session/exchange",
    "GET /invites/{code}",
    "POST /invites/{code}/accept",
}
ANY_ACCOUNT = {
    "GET /me",
    "PUT /me/password",
    "DELETE /session",
    "GET /datasets",
    "POST /invites/{code}/join",
}
ANY_MANAGER = {"POST /datasets"}
MEMBERS = {
    "GET /datasets/{dataset_id}",
    "GET /datasets/{dataset_id}/progress",
    "GET /datasets/{dataset_id}/workload",
    "GET /datasets/{dataset_id}/tasks",
    "POST /datasets/{dataset_id}/tasks/next",
    "DELETE /datasets/{dataset_id}/skips",
}
MANAGERS = {
    "GET /datasets/{dataset_id}/members",
    "POST /datasets/{dataset_id}/members",
    "POST /datasets/{dataset_id}/invites",
    "GET /datasets/{dataset_id}/uploads",
    "POST /datasets/{dataset_id}/uploads",
    "GET /uploads/{upload_id}",
    "GET /datasets/{dataset_id}/items",
    "GET /items/{item_id}",
    "POST /items/{item_id}/prepare",
    "GET /datasets/{dataset_id}/export",
    "PATCH /datasets/{dataset_id}",
    "POST /datasets/{dataset_id}/prepare",
    "POST /uploads/{upload_id}/files",
    "GET /items/{item_id}/preview",
    "GET /datasets/{dataset_id}/proposals",
    "POST /datasets/{dataset_id}/proposals",
    "POST /items/{item_id}/outline",
    "GET /datasets/{dataset_id}/releases",
    "POST /datasets/{dataset_id}/releases",
    "GET /releases/{release_id}",
    "GET /releases/{release_id}/download",
    "POST /releases/{release_id}/tokens",
    "DELETE /releases/{release_id}/tokens",
}
ITS_HOLDER = {
    "GET /tasks/{task_id}",
    "GET /tasks/{task_id}/picture",
    "GET /tasks/{task_id}/assistance",
    *(
        f"POST /tasks/{{task_id}}/{part}"
        for part in ("proposals", "embedding", "clicks", "preview")
    ),
    *(
        f"PUT /tasks/{{task_id}}/{part}"
        for part in ("lease", "draft", "submission", "skip", "flag")
    ),
}


def test_every_route_is_in_the_table(http):
    paths = http.get("/api/v1/openapi.json").json()["paths"]
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods
    }
    assert routes == ANYONE | ANY_ACCOUNT | ANY_MANAGER | MEMBERS | MANAGERS | ITS_HOLDER


def test_each_route_admits_only_those_that_it_should(admin):
    manager = admin.with_dataset(stars(2), source="object", votes_needed=1)
    manager.vote()
    manager.progress()
    manager.ok("POST", "~/releases", {"name": "1"})
    holder = manager.invite("holder")
    task = holder.next_task()
    ids = {
        "dataset_id": manager.dataset,
        "task_id": task["id"],
        "upload_id": 1,
        "item_id": 1,
        "release_id": 1,
    }
    body = answer(task) | {"name": "A", "username": "holder", "reason": "A hole"}
    body |= {"inside": [[1, 1]], "shape": {"size": [1, 1], "counts": [1]}}
    callers = {
        "stranger": replace(holder, token="unknown"),
        "other manager": admin.with_dataset().invite("outsider", role="manager"),
        "annotator": manager.invite("annotator"),
        "manager": manager.invite("manager", role="manager"),
        "holder": holder,
    }
    yes = "admitted"
    table = [
        (ANY_MANAGER, [401, yes, 403, yes, 403]),
        (MEMBERS, [401, 404, yes, yes, yes]),
        (MANAGERS, [401, 404, 403, yes, 403]),
        (ITS_HOLDER, [401, 404, 404, 404, yes]),
    ]
    for routes, expected in table:
        for route in sorted(routes):
            method, path = route.format(**ids).split()
            statuses = [caller.call(method, path, body).status_code for caller in callers.values()]
            outcomes = [yes if s < 300 or s in (409, 422) else s for s in statuses]
            assert outcomes == expected, route
    for route in ANY_ACCOUNT:
        method, path = route.format(code="x").split()
        assert callers["stranger"].call(method, path, {"new_password": ""}).status_code == 401
