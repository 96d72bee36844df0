from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, EditorPage, enter_credentials
from tests.support.page_actions import (
    return_to_tab,
    try_api_route,
)
from tests.support.people import Export
from tests.support.servers import free_port, serving
from tests.support.services import Service, program
from tests.support.shapes import png, star

EXAMPLE = Path(__file__).parents[2] / "docs/operators/nginx.conf"


def nginx(folder, port, upstream):
    """With the documented block, and nothing else that bears on Midrib."""
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    location = EXAMPLE.read_text().replace(":8000", f":{upstream}")
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port};\n{location} }} }}"
    )
    command = [program("nginx", "/usr/sbin"), "-e", "stderr", "-c", folder / "nginx.conf"]
    return Service(command, lambda: httpx.get(f"http://127.0.0.1:{port}", trust_env=False))


@pytest.mark.full
def test_the_main_job_works_under_a_path_behind_nginx(browser, tmp_path):
    port, upstream, asked = free_port(), free_port(), []
    base = f"http://127.0.0.1:{port}/midrib"

    def visit(url):
        page = browser.new_page(**DESKTOP)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(url)
        return page

    # Past nginx's own limit of 1 MB.
    (tmp_path / "a.png").write_bytes(png(star()) + bytes(2**21))
    with nginx(tmp_path, port, upstream), serving(tmp_path, port=upstream, base_url=base):
        page = visit(base)
        enter_credentials(page, "admin", "Sign in")
        page.get_by_role("link", name="New dataset").click()
        page.get_by_label("Choose files").set_input_files(tmp_path / "a.png")
        page.get_by_label("Name", exact=True).fill("Stars")
        page.get_by_label("Votes").fill("1")
        page.get_by_label("Where people prune").select_option("editor")
        page.get_by_role("button", name="Create dataset").click()
        page.get_by_role("button", name="Import 1 item").click()
        expect(page.get_by_text("0/1")).to_be_visible()
        page.get_by_role("button", name="Invite").click()
        page.get_by_role("button", name="Create a link").click()

        editor = EditorPage(visit(page.get_by_label("Invite link").input_value()), None)
        enter_credentials(editor.page, "volunteer", "Join")
        editor.page.get_by_role("link", name="Start pruning").click()
        editor.expect_item("a")
        editor.page.reload()
        editor.expect_item("a")
        editor.press("Enter")
        expect(editor.page.get_by_text("You have done 1 item")).to_be_visible()

        page.keyboard.press("Escape")
        return_to_tab(page)
        expect(page.get_by_role("region", name="Progress")).to_contain_text("1 of 1")
        page.get_by_role("button", name="Download GT").click()
        with page.expect_download() as started:
            page.get_by_role("link", name="Download zip").click()
        assert list(Export(started.value.path()).rows) == ["a"]
        assert [cookie["path"] for cookie in page.context.cookies()] == ["/midrib/"]

        page.goto(f"{base}/api/docs")
        expect(try_api_route(page, "accounts", "Read account")).to_contain_text('"admin"')
        for open_page in (page, editor.page):
            open_page.close()
    assert [url for url in asked if not url.startswith(base)] == []
