"""Finds the files below a folder on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from midrib.errors import InputError
from midrib.formats.files.names import is_junk, normal_path
from midrib.limits import MAX_FILES


def walk(folder: Path, leave_out: Path | None = None) -> Iterator[Path]:
    """Yield the files in order of path.

    A broken link, or a folder that cannot be listed, counts as a file, so that it is reported.
    Links are followed, except to a folder that is read anyway or that leads back here.
    """
    root, left_out = folder.resolve(), leave_out and leave_out.resolve()

    def below(parent: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        for path in sorted(parent.iterdir()):
            if not (path.is_dir() and os.access(path, os.R_OK | os.X_OK)):
                if path.is_file() or path.is_dir() or not path.exists():  # a pipe would block
                    yield path
                continue
            real = path.resolve()
            is_visited_elsewhere = path.is_symlink() and (
                real.is_relative_to(root) or any(seen.is_relative_to(real) for seen in above)
            )
            if real != left_out and not is_visited_elsewhere and not path.name.startswith("."):
                yield from below(path, (*above, real))

    return below(folder, (root,))


def files_to_send(paths: list[Path]) -> tuple[str, list[tuple[str, Path]]]:
    """Return the name of the folder that the files' names start from, and the named files.

    With several folders that name is empty, and each file's name starts with its own folder.
    """
    is_one_folder, files = len(paths) == 1 and paths[0].is_dir(), []
    for path in map(Path.resolve, paths):
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        for file in walk(path) if path.is_dir() else [path]:
            name = normal_path(file.relative_to(path if is_one_folder else path.parent).as_posix())
            files += [] if is_junk(name) else [(name, file)]
    if not 0 < len(files) <= MAX_FILES:
        raise InputError(f"Found {len(files):,} files. An upload has from 1 to {MAX_FILES:,}.")
    return normal_path(paths[0].resolve().name) if is_one_folder else "", files
