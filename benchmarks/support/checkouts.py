"""Another commit of Midrib, to compare with."""

import io
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_REPOSITORY = Path(__file__).parents[2]


@contextmanager
def checked_out(commit: str, *, with_pages: bool = False) -> Iterator[Path]:
    """Its pages are built with this tree's npm packages."""
    command = ["git", "archive", commit, "backend", "workers", "migrations", "frontend"]
    archive = subprocess.check_output(command, cwd=_REPOSITORY)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        if with_pages:
            frontend = Path(folder, "frontend")
            (frontend / "node_modules").symlink_to(_REPOSITORY / "frontend/node_modules")
            subprocess.run(["npm", "run", "build"], cwd=frontend, check=True, capture_output=True)
        yield Path(folder)
