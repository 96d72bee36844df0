from dataclasses import replace

from typer.testing import CliRunner

from midrib.cli.main import app
from tests.support.people import PASSWORD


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
    assert [own.call("GET", "/me").status_code for own in (script, person)] == [401, 200]


def test_an_admin_can_disable_an_account_and_make_another_admin(admin, http):
    person, path = admin.with_dataset().invite("person"), user_path(admin, "person")
    admin.ok("PATCH", path, {"is_disabled": True})
    assert [person.call("GET", "/me").status_code, sign_in(http, PASSWORD)] == [401, 403]
    admin.ok("PATCH", path, {"is_disabled": False, "is_admin": True})
    for own in (path, user_path(person, "admin")):
        assert person.call("PATCH", own, {"is_admin": False}).status_code == 409
