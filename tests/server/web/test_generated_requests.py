"""schemathesis makes requests, valid and not, from the API's own description."""

import os

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support.shapes import stars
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


def test_no_request_meets_a_server_error(site, http, admin):
    manager = admin.with_dataset(stars(3), source="object", votes_needed=1)
    manager.invite("other").vote()
    manager.progress()
    manager.ok("POST", "~/releases", {"name": "1"})
    ids = {"task_id": manager.next_task()["id"], "user_id": 2, "member_id": 2}
    study = admin.with_dataset(stars(1), source="object", is_study=True)
    ids["target_id"] = study.ok("POST", "~/study/sheet")["lines"][0]["target_id"]
    description = schemathesis.openapi.from_dict(http.get("/api/v1/openapi.json").json())
    operations = [result.ok() for result in description.get_all_operations()]
    failures, admitted = [], set()

    def send(case, *, to_real_ids):
        if to_real_ids:
            real = {name: ids.get(name, 1) for name in case.path_parameters if name.endswith("_id")}
            case.path_parameters |= real
            if "/study/" in case.path:
                case.path_parameters["dataset_id"] = study.dataset
        request = requests.Request(**case.as_transport_kwargs("http://testserver")).prepare()
        headers = dict(request.headers) | {"Authorization": f"Bearer {admin.token}"}
        response = http.request(request.method, request.url, headers=headers, content=request.body)
        if response.is_success:
            admitted.add(case.operation.label)
        if response.status_code >= 500:
            failures.append((request.method, request.url, request.body, response.text))

    turns = {label: turn for turn, label in enumerate(_LAST, 1)}
    for operation in sorted(operations, key=lambda operation: turns.get(operation.label, 0)):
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
            send(case, to_real_ids=False)
            send(case, to_real_ids=True)

        try_cases()
        manager.call("POST", "~/restore")
        run_all_jobs(site)
    assert failures == []
    assert len(admitted) > len(operations) / 2
