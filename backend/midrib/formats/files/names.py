"""Turns the names that files arrive with into safe relative paths."""

import re
import unicodedata
from pathlib import PurePosixPath

from midrib.errors import InputError
from midrib.limits import MAX_NAME_LENGTH, MAX_PART_BYTES

_JUNK = {"__macosx", "thumbs.db", "desktop.ini"}
_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def normal_path(name: str) -> str:
    """Return a printable path in Unicode NFC, with forward slashes and no drive, root or `.`."""
    name = _UNPRINTABLE.sub("\ufffd", unicodedata.normalize("NFC", name)).replace("\\", "/")
    parts = re.sub("^[A-Za-z]:/", "", name).split("/")
    return "/".join(part for part in parts if part not in ("", "."))


def normal_label(text: str) -> str:
    """Return the text in Unicode NFC, on one line, with no space at its ends."""
    text = re.sub("[\ufffe\uffff]", " ", text)  # XML cannot hold these two
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def is_junk(path: str) -> bool:
    """Whether it is a hidden file, or one that a file manager has left behind."""
    return any(
        part.casefold() in _JUNK or (part.startswith(".") and part != "..")
        for part in path.split("/")
    )


def item_name(path: str) -> str:
    """Return the path without its extension. A path that cannot be a name is refused."""
    if not path or ".." in path.split("/"):
        raise InputError("Its path is empty or leads out of its folder.")
    if "\ufffd" in path:
        raise InputError("Its name has a character that is unprintable or in another encoding.")
    if len(path) > MAX_NAME_LENGTH or any(
        len(part.encode()) > MAX_PART_BYTES for part in path.split("/")
    ):
        raise InputError(
            f"Its path is over the limit of {MAX_NAME_LENGTH} characters, "
            f"or {MAX_PART_BYTES} bytes a part."
        )
    return path.removesuffix(PurePosixPath(path).suffix)


def portable_name(name: str) -> str:
    """Replace the characters that Windows forbids with `_`, and add `_` to names it reserves."""
    *folders, last = re.sub(r'[:*?"<>|]', "_", name).split("/")
    parts = [*(re.sub(r"[. ]$", "_", folder) for folder in folders), last]
    return "/".join(_DEVICE.sub(r"\1_", part) for part in parts)


def name_key(name: str) -> str:
    """Two names with the same key would be the same file on Windows and macOS."""
    return name.casefold()


def check_name_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not the name of a text encoding.") from error
