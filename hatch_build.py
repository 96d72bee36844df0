"""Builds the pages and puts the migrations into the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PagesAndMigrations(BuildHookInterface):  # type: ignore[misc,type-arg,unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError(
                "Building Midrib's pages needs npm, and there is none on PATH. "
                "Install Node.js 20 or later, or install Midrib from a wheel."
            )
        frontend = Path(self.root, "frontend")
        subprocess.run([npm, "ci", "--include=dev"], cwd=frontend, check=True)
        subprocess.run([npm, "run", "build"], cwd=frontend, check=True)
        # An editable install reads migrations/ in place, where a copy would go stale.
        if version != "editable":
            for script in Path(self.root, "migrations").rglob("*.py"):
                name = script.relative_to(self.root).as_posix()
                build_data["force_include"][str(script)] = f"midrib/{name}"
