"""Installs the committed source as users do, far from the checkout."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.servers import serving

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.full


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def clone(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    run("git", "clone", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def from_wheel(clone):
    run(sys.executable, "-m", "build", "--outdir", clone.parent / "dist", clone)
    return next((clone.parent / "dist").glob("*.whl"))


def install(source, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment)
    python = environment / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    # The dependencies are borrowed, to save minutes. A path in a .pth file brings no others along,
    # so the checkout stays out of reach.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    home = run(python, "-c", "import midrib; print(midrib.__file__)", cwd=tmp_path)
    assert home.startswith(str(packages))
    return environment / "bin/midrib"


def asset_statuses(server):
    assets = re.findall(r'"\./(assets/[^"]+)"', server.http.get("/").text)
    assert assets
    paths = [*assets, "api/docs", "assets/api-docs/swagger-ui-bundle.js"]
    return {server.http.get(f"/{path}").status_code for path in paths}


def test_a_wheel_serves_its_pages(tmp_path, clone):
    """`.ci/versions` does a whole job on the wheel, which must first compile its kernels."""
    with serving(tmp_path, program=install(from_wheel(clone), tmp_path)) as server:
        assert asset_statuses(server) == {200}


def test_the_version_is_the_changelogs_newest(clone):
    newest = re.search(r"^## (.+)", (clone / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    code = "from hatchling.build import build_sdist; print(build_sdist('dist'))"
    assert run(sys.executable, "-c", code, cwd=clone).strip() == f"midrib-{newest}.tar.gz"


def test_an_install_from_git_serves_its_pages(tmp_path, clone):
    with serving(tmp_path, program=install(f"git+{clone.as_uri()}", tmp_path)) as server:
        assert asset_statuses(server) == {200}


def test_building_without_npm_says_so(clone, tmp_path):
    code = "from hatchling.build import build_wheel; build_wheel('dist')"
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run(sys.executable, "-c", code, cwd=clone, env={"PATH": str(tmp_path)})
    assert "needs npm" in failure.value.stderr
