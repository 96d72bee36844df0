"""What stands between the open internet and a route."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import update

from midrib.server.core.access import rate_limits
from midrib.server.features.datasets import actions as datasets
from midrib.server.store.database import now
from midrib.server.store.tables import FailedAttempt
from midrib.server.web import bodies
from tests.support.people import PASSWORD

JSON = {"Content-Type": "application/json"}


def sign_in(http, password, username="admin", address="192.0.2.1", path="/tokens"):
    client = TestClient(http.app, client=(address, 1))
    return client.post(f"/api/v1{path}", json={"username": username, "password": password})


def test_guesses_are_limited_and_the_owner_still_gets_in_from_elsewhere(site, http):
    with ThreadPoolExecutor(8) as pool:
        guesses = pool.map(lambda n: sign_in(http, f"guess {n}", "ADMIN").status_code, range(16))
    assert sorted(guesses) == [401] * 10 + [429] * 6
    refused = sign_in(http, PASSWORD, path="/session")
    assert (refused.status_code, "10 minutes" in refused.json()["detail"]) == (429, True)
    assert 500 < int(refused.headers["Retry-After"]) <= 600
    assert sign_in(http, PASSWORD, address="192.0.2.2").status_code == 200
    with site.write() as db:
        db.execute(update(FailedAttempt).values(created_at=now() - rate_limits.WINDOW))
    assert sign_in(http, PASSWORD).status_code == 200


def fail(site, times, limits):
    with site.write() as db:
        for index in range(times):
            rate_limits.count_failure(db, limits(index))


def test_many_addresses_against_one_account_and_the_reverse_are_limited(site, http, manager):
    manager.invite("other")
    fail(site, 50, lambda n: rate_limits.password_limits("admin", f"198.51.100.{n}"))
    assert [sign_in(http, PASSWORD, name).status_code for name in ("admin", "other")] == [429, 200]
    fail(site, 200, lambda n: rate_limits.password_limits(f"name{n}", "192.0.2.1"))
    assert sign_in(http, PASSWORD, "other").status_code == 429


def test_an_ipv6_network_is_one_address(http):
    statuses = [sign_in(http, "a guess", address=f"2001:db8::{n}").status_code for n in range(11)]
    assert statuses[-2:] == [401, 429]


def test_a_classroom_gets_in_although_its_address_has_many_mistakes(site, http, manager):
    code = manager.ok("POST", "~/invites", {})["code"]
    fail(site, 120, lambda n: rate_limits.password_limits(f"pupil{n % 40}", "192.0.2.1"))
    mistyped = [sign_in(http, PASSWORD, path=f"/invites/{n}/accept") for n in range(21)]
    assert [response.status_code for response in mistyped] == [404] * 20 + [429]
    assert sign_in(http, PASSWORD, "pupil1", path=f"/invites/{code}/accept").status_code == 200
    assert sign_in(http, PASSWORD, "pupil1").status_code == 200


def test_an_invite_is_no_way_around_the_limit(http, manager):
    path = f"/invites/{manager.ok('POST', '~/invites', {})['code']}/accept"
    assert [sign_in(http, "a guess", path=path).status_code for _ in range(11)][-2:] == [409, 429]


@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded", None])
def test_another_sites_form_cannot_sign_a_browser_in(http, media_type):
    body = json.dumps({"username": "admin", "password": PASSWORD})
    headers = {"Content-Type": media_type} if media_type else {}
    response = http.post("/api/v1/session", content=body, headers=headers)
    assert (response.status_code, dict(response.cookies)) == (422, {})


def test_bodies_are_limited_before_they_are_parsed(http, admin):
    signed_in = JSON | {"Authorization": f"Bearer {admin.token}"}
    large = b" " * bodies.MAX_ANONYMOUS_BYTES + b'{"name": "%s"}' % (b'\\"[{' * 40)
    for headers, body, status, words in [
        (JSON, large, 401, "256 KB"),
        (signed_in, large, 200, "[{"),
        (signed_in, b" " * bodies.MAX_BODY_BYTES + b"1", 413, "8 MB"),
        (signed_in, iter([b" " * bodies.MAX_BODY_BYTES, b"1"]), 413, "8 MB"),
        (signed_in, b"[%s]" % (b"[]," * bodies.MAX_CONTAINERS), 413, "lists and objects"),
        (JSON, b"[" * 100_000, 422, "nested"),
        (JSON, ('["\u2200",' + "[" * 50_000).encode("utf-16"), 422, "UTF-8"),
        (JSON, b"[]" * 40 + b'"\\' * 100_000, 422, "not valid JSON"),
    ]:
        response = http.post("/api/v1/datasets", content=body, headers=headers)
        assert (response.status_code, words in response.text) == (status, True), response.text


def test_an_upload_may_be_larger_than_other_bodies(manager):
    files = {"files": ("a.png", bytes(bodies.MAX_BODY_BYTES + 1))}
    assert manager.call("POST", "~/uploads", files=files).status_code == 202


def test_an_error_is_logged_under_its_id_and_shows_nothing(admin, monkeypatch, caplog):
    monkeypatch.setattr(datasets, "create_dataset", lambda *_: {}["the inner works"])
    response = admin.call("POST", "/datasets", {"name": "A"})
    assert (response.status_code, "inner works" in response.text) == (500, False)
    assert response.headers["X-Request-ID"] in response.json()["detail"]
    assert "inner works" in caplog.text
    policy = response.headers["Content-Security-Policy"]
    assert (policy.startswith("default-src 'self'"), "unsafe" in policy) == (True, False)
