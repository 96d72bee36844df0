from dataclasses import replace

import pytest
from sqlalchemy import update
from typer.testing import CliRunner

from midrib.cli.main import app
from midrib.server.store.tables import User
from tests.support.people import PASSWORD, Person


def user_path(admin, name):
    return next(f"/users/{u['id']}" for u in admin.ok("GET", "/users") if u["username"] == name)


def reset(http, link, password="another password"):
    body = {"token": link.strip().partition("#")[2], "new_password": password}
    return http.post("/api/v1/session/reset", json=body).status_code


def sign_in(http, password):
    return http.post(
        "/api/v1/tokens", json={"username": "person", "password": password}
    ).status_code


def test_a_reset_link_sets_the_password_once_and_revokes_all_else(admin, http):
    person = admin.with_dataset().invite("person")
    older, link = (
        admin.ok("POST", f"{user_path(admin, 'person')}/reset-link")["url"] for _ in "12"
    )
    assert replace(person, token=link.partition("#")[2]).call("GET", "/me").status_code == 401
    assert [reset(http, older), reset(http, link, "short")] == [401, 422]
    assert [reset(http, link), reset(http, link)] == [204, 401]
    assert [sign_in(http, PASSWORD), sign_in(http, "another password")] == [401, 200]
    assert person.call("GET", "/me").status_code == 401


def test_the_command_line_makes_a_reset_link(admin, http, site, tmp_path):
    admin.with_dataset().invite("person")
    settings = {"MIDRIB_DATABASE_URL": site.settings.database_url, "MIDRIB_DATA_DIR": str(tmp_path)}
    assert (
        reset(http, CliRunner().invoke(app, ["reset-password", "Person"], env=settings).stdout)
        == 204
    )
    assert CliRunner().invoke(app, ["reset-password", "nobody"], env=settings).exit_code == 2
    elsewhere = {"MIDRIB_DATA_DIR": str(tmp_path / "none")}
    assert CliRunner().invoke(app, ["reset-password", "admin"], env=elsewhere).exit_code == 2
    assert not (tmp_path / "none").exists()


def test_a_named_token_can_be_revoked_by_its_owner_alone(admin):
    person = admin.with_dataset().invite("person")
    script = replace(person, token=person.ok("POST", "/me/tokens", {"name": "Nightly"})["token"])
    newest = person.ok("GET", "/me/tokens")[0]
    assert newest["name"] == "Nightly"
    admin.ok("DELETE", f"/me/tokens/{newest['id']}")
    assert script.call("GET", "/me").status_code == 200
    person.ok("DELETE", f"/me/tokens/{newest['id']}")
    assert [who.call("GET", "/me").status_code for who in (script, person)] == [401, 200]


def test_an_admin_can_disable_an_account_and_make_another_admin(admin, http):
    person, path = admin.with_dataset().invite("person"), user_path(admin, "person")
    admin.ok("PATCH", path, {"is_disabled": True})
    assert [person.call("GET", "/me").status_code, sign_in(http, PASSWORD)] == [401, 403]
    admin.ok("PATCH", path, {"is_disabled": False, "is_admin": True})
    person = Person.signed_in(http, "person", admin.wait_for_jobs)
    for protected in (path, user_path(person, "admin")):
        assert person.call("PATCH", protected, {"is_admin": False}).status_code == 409


@pytest.mark.parametrize("is_stored", [False, True], ids=["by an admin", "with its tokens left"])
def test_enabling_revives_no_session_token_or_link(site, admin, http, is_stored):
    person, path = admin.with_dataset().invite("person"), user_path(admin, "person")
    http.post("/api/v1/session", json={"username": "person", "password": PASSWORD})
    link = admin.ok("POST", f"{path}/reset-link")["url"]

    def statuses():
        return [person.call("GET", "/me").status_code, http.get("/api/v1/me").status_code]

    admin.ok("PATCH", path, {"is_disabled": False})
    assert statuses() == [200, 200]
    if is_stored:
        with site.write() as db:
            db.execute(update(User).filter_by(username="person").values(is_disabled=True))
    else:
        admin.ok("PATCH", path, {"is_disabled": True})
    admin.ok("PATCH", path, {"is_disabled": False})
    assert [*statuses(), reset(http, link), sign_in(http, PASSWORD)] == [401, 401, 401, 200]


def test_a_disabled_account_holds_no_item_and_comes_back_by_a_link_alone(admin, manager, http):
    manager.invite("person").next_task()
    path = user_path(admin, "person")
    admin.ok("PATCH", path, {"is_disabled": True})
    assert [manager.member("person")[name] for name in ("is_disabled", "leases")] == [True, 0]
    assert admin.call("POST", f"{path}/reset-link").status_code == 403
    link = admin.ok("POST", f"{path}/reset-link?enable=true")["url"]
    assert [sign_in(http, PASSWORD), sign_in(http, "")] == [401, 401]
    assert [reset(http, link), sign_in(http, "another password")] == [204, 200]
