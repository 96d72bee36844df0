import pytest
from sqlalchemy import select

from midrib.server.core.access.accounts import issue_token
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.store.tables import Invite, Token
from tests.support.people import PASSWORD

FROM_A_PAGE = {"X-Requested-With": "midrib"}


@pytest.mark.parametrize(("username", "password"), [("admin", "wrong"), ("nobody", PASSWORD)])
def test_a_failed_sign_in_does_not_say_which_half_was_wrong(http, username, password):
    response = http.post("/api/v1/tokens", json={"username": username, "password": password})
    assert response.status_code == 401
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["detail"] == "Wrong username or password."


def test_a_name_is_the_same_in_any_case_and_form_of_accent(manager, http):
    manager.invite("Zo\u00eb")
    response = http.post("/api/v1/tokens", json={"username": " ZOE\u0308 ", "password": PASSWORD})
    assert response.status_code == 200


def test_a_cookie_is_hidden_from_scripts_and_useless_to_other_sites(http):
    response = http.post("/api/v1/session", json={"username": "admin", "password": PASSWORD})
    assert "HttpOnly" in response.headers["set-cookie"]
    assert http.post("/api/v1/datasets", json={"name": "A"}).status_code == 403
    assert http.post("/api/v1/datasets", json={"name": "A"}, headers=FROM_A_PAGE).status_code == 200


def test_signing_out_revokes_the_token(admin):
    admin.ok("DELETE", "/session")
    assert admin.call("GET", "/me").status_code == 401


def test_a_sign_in_link_works_once_and_is_no_api_token(site, http):
    admin = ensure_admin(site)
    with site.write() as db:
        token = issue_token(db, admin, "link")
    assert http.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    statuses = [http.post("/api/v1/session/exchange", json={"token": token}) for _ in range(2)]
    assert [response.status_code for response in statuses] == [204, 401]
    assert http.get("/api/v1/me").json()["username"] == "admin"


def test_a_changed_password_outlives_the_setting_and_ends_other_sessions(site, http, admin):
    http.post("/api/v1/session", json={"username": "admin", "password": PASSWORD})
    change = {"current_password": "wrong", "new_password": "another password"}
    assert admin.call("PUT", "/me/password", change).status_code == 403
    admin.ok("PUT", "/me/password", change | {"current_password": PASSWORD})
    ensure_admin(site)
    assert http.get("/api/v1/me").status_code == 401
    assert admin.call("GET", "/me").status_code == 200  # an API token, as the page says
    for password, status in [(PASSWORD, 401), ("another password", 200)]:
        response = http.post("/api/v1/tokens", json={"username": "admin", "password": password})
        assert response.status_code == status


def test_secrets_are_not_stored(site, manager):
    code = manager.ok("POST", "~/invites", {})["code"]
    with site.read() as db:
        stored = {*db.scalars(select(Token.digest)), *db.scalars(select(Invite.digest))}
    assert len(stored) == 2
    assert not stored & {manager.token, code}
