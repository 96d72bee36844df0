"""Each thing with a time limit works until just before that, and not after."""

from datetime import datetime, timedelta

import pytest

from midrib.server.core.access.accounts import issue_token
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.store import database
from tests.support.people import PASSWORD, answer
from tests.support.shapes import stars

MARGIN = timedelta(minutes=2)  # more than a test takes
DAY = timedelta(days=1)


@pytest.fixture
def pass_time(monkeypatch):
    """Moves the server's clock on."""
    spans = []

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return sum(spans, datetime.now(tz))

    monkeypatch.setattr(database, "datetime", Later)
    return spans.append


@pytest.fixture
def around(pass_time):
    """The statuses of a request just before a limit, and of another just after."""

    def around(limit, request):
        pass_time(limit - MARGIN)
        before = request().status_code
        pass_time(2 * MARGIN)
        return before, request().status_code

    return around


def test_a_sign_in_link_lasts_a_day(site, http, around):
    admin = ensure_admin(site)
    with site.write() as db:
        links = [{"token": issue_token(db, admin, "link")} for _ in range(2)]
    statuses = around(DAY, lambda: http.post("/api/v1/session/exchange", json=links.pop()))
    assert statuses == (204, 401)


def test_a_reset_link_lasts_a_day_and_a_late_one_changes_nothing(admin, http, around):
    manager = admin.with_dataset()
    people = [manager.invite(name) for name in ("late", "early")]
    links = [admin.ok("POST", f"/users/{p.ok('GET', '/me')['id']}/reset-link") for p in people]

    def reset():
        body = {"token": links.pop()["url"].partition("#")[2], "new_password": "another password"}
        return http.post("/api/v1/session/reset", json=body)

    assert around(DAY, reset) == (204, 401)
    assert http.post("/api/v1/tokens", json={"username": "late", "password": PASSWORD}).is_success


def test_an_invite_lasts_its_days_by_every_way_in(admin, around):
    manager, outsider = admin.with_dataset(), admin.with_dataset().invite("outsider")
    path = f"/invites/{manager.ok('POST', '~/invites', {'days': 3})['code']}"
    names = ["late", "early"]

    def accept():
        body = {"username": names.pop(), "password": PASSWORD}
        return manager.call("POST", f"{path}/accept", body)

    assert around(3 * DAY, accept) == (200, 404)
    assert outsider.call("GET", path).status_code == 404
    assert outsider.call("POST", f"{path}/join").status_code == 404
    assert manager.ok("GET", "~/invites") == []
    assert [member["username"] for member in manager.ok("GET", "~/members")] == ["admin", "early"]


def test_a_sign_in_lasts_thirty_days_and_an_api_token_for_good(admin, http, around):
    credentials = {"username": "admin", "password": PASSWORD}
    http.post("/api/v1/session", json=credentials)
    assert around(30 * DAY, lambda: http.get("/api/v1/me")) == (200, 401)
    assert admin.call("GET", "/me").status_code == 200
    http.post("/api/v1/session", json=credentials)
    assert http.get("/api/v1/me").status_code == 200


def test_a_lease_keeps_its_slot_until_its_renewal_has_run_out(site, admin, pass_time, around):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    away, waiting = manager.invite("away"), manager.invite("waiting")
    task = away.next_task()
    pass_time(site.settings.lease - MARGIN)
    away.ok("PUT", f"/tasks/{task['id']}/lease")
    assert around(site.settings.lease, lambda: waiting.call("POST", "~/tasks/next")) == (204, 200)
    assert away.submit(task).json()["code"] == "full"
    assert waiting.vote()
    assert [manager.member(name)["submissions"] for name in ("away", "waiting")] == [0, 1]


def test_an_answer_outlives_both_its_lease_and_its_sign_in(manager, http, pass_time):
    task = manager.invite("person").next_task()
    path, credentials = f"/api/v1/tasks/{task['id']}", {"username": "person", "password": PASSWORD}
    page = {"json": answer(task), "headers": {"X-Requested-With": "midrib"}}
    http.post("/api/v1/session", json=credentials)
    pass_time(31 * DAY)
    assert http.put(f"{path}/submission", **page).status_code == 401
    http.post("/api/v1/session", json=credentials)
    assert http.put(f"{path}/submission", **page).status_code == 200
    assert manager.progress()["submissions"] == 1
