"""Matches and suggests patterns of paths, such as `{split}/images/{name}_*.tif`."""

import posixpath
import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.files.names import normal_label, normal_path
from midrib.formats.importing.paths.path_words import (
    ANY_SPLIT,
    is_role,
    split_ending,
    split_named,
    split_words,
)

_WILDCARD = re.compile(r"(\{[^{}/]*\}|\*+)")
_MAX_IN_A_PART = 3  # each further one multiplies the time that a mismatch takes
_LONGEST = 400


class PatternMatch(NamedTuple):
    lead: str  # the folders before the part that matches
    split: str
    name: str  # in lower case
    label: str


class Pattern:
    def __init__(self, text: str) -> None:
        self.text = normal_path(text.strip())
        if len(self.text) > _LONGEST or any(
            len(_WILDCARD.findall(part)) > _MAX_IN_A_PART for part in self.text.split("/")
        ):
            raise InputError(
                f"A pattern has at most {_LONGEST} characters, and {_MAX_IN_A_PART} of "
                "{name}, {split}, {label} and * between two slashes."
            )
        # `a.ppm.gz` is listed as `a.ppm`.
        pieces = _WILDCARD.split(self.text.removesuffix(".gz"))
        self.fixed_length = sum(map(len, pieces[::2]))
        self.fields: list[str] = []
        source = "".join(self._wild(p) if i % 2 else re.escape(p) for i, p in enumerate(pieces))
        # With nothing after it to end it, as in `{label}{name}.png`, a label ends at a digit.
        source = re.sub(r"(?<=<label>)\[\^/\](?=\+\)(\(|\[))", "[^/0-9]", source)
        self._expression = re.compile(source, re.IGNORECASE)

    def _wild(self, piece: str) -> str:
        if piece.startswith("*"):
            return "[^/]*"
        if (field := piece[1:-1]) not in ("name", "split", "label"):
            raise InputError(
                f"A pattern can hold {{name}}, {{split}}, {{label}} and *, but not {piece}."
            )
        if field in self.fields:
            return f"(?P={field})"
        self.fields.append(field)
        # A split's word is tried first, so that `{split}_{name}` divides `train_a_1` after it.
        return f"(?P<{field}>{f'{ANY_SPLIT}|' if field == 'split' else ''}[^/]+)"

    def match(self, path: str) -> PatternMatch | None:
        """Matches the last parts of a path, so that a folder and its zip match alike."""
        parts, count = path.split("/"), self.text.count("/") + 1
        if not (found := self._expression.fullmatch("/".join(parts[-count:]))):
            return None
        fields = found.groupdict()
        split, name, label = (fields.get(field, "") for field in ("split", "name", "label"))
        return PatternMatch("/".join(parts[:-count]), split, name.casefold(), normal_label(label))

    def shortened(self, path: str, match: PatternMatch, names: Container[str]) -> PatternMatch:
        """Shortens a greedy match of `{name}` to the longest name that is in `names`."""
        if match.name in names or "*" not in self.text:
            return match
        tail = "/".join(path.split("/")[-self.text.count("/") - 1 :])
        for name in (match.name[:end] for end in range(len(match.name) - 1, 0, -1)):
            exact = self._expression.pattern.replace("<name>[^/]+", f"<name>{re.escape(name)}")
            if name in names and re.fullmatch(exact, tail, re.IGNORECASE):
                return match._replace(name=name)
        return match


def merge_patterns(patterns: Sequence[str]) -> str | None:
    """Returns one pattern that fits the files of all, if they lie in or below one folder."""
    paths = [pattern.split("/") for pattern in patterns]
    if len({(len(parts), posixpath.splitext(parts[-1])[1]) for parts in paths}) > 1:
        return None
    *folders, files = ({*parts} for parts in zip(*paths, strict=True))
    if folders and len(folders[0]) > 1:
        return None
    stem, extension = posixpath.splitext(min(files))
    starts = {re.findall(r"^.*\{name\}[ _.-]?|", file)[0] for file in files}
    file = stem if len(files) == 1 else f"{min(starts)}*"
    if len(starts) > 1:
        return None
    return "/".join(
        [*(min(names) if len(names) == 1 else "*" for names in folders), file + extension]
    )


def patterns_for(picture: str, annotation: str, name: str) -> tuple[str, str]:
    """Returns the patterns that would pair these two files, and all files in the same layout."""
    paths = [path.split("/") for path in (picture, annotation)]
    common = [folder for folder in paths[0][:-1] if folder in paths[1][:-1]]
    split = next(filter(split_named, common), None)
    is_in_folder = name.endswith("/")
    name = posixpath.basename(name.rstrip("/"))

    # Where they share no split's folder, each may have the split in a name of its own.
    word = "" if split else _split_word([*paths[0][:-1], *paths[1][:-1]], common)

    def general(parts: list[str]) -> Iterable[str]:
        for folder in parts[:-1]:
            if is_in_folder and folder.casefold() == name:
                yield "{name}"
            else:
                other = "*" if folder in common else _with_split(folder, word)
                yield "{split}" if folder == split else other
        stem, extension = posixpath.splitext(parts[-1])
        if is_in_folder and not is_role(stem):
            stem = "{name}" if stem.casefold() == name else "*"
        elif name and not is_in_folder:
            stem = re.sub(_as_a_word(name), "{name}", stem, count=1, flags=re.IGNORECASE)
        if "{name}" not in stem and not is_in_folder:  # a file for many pictures
            stem = _with_split(stem, "", "*" if split else "{split}")
        elif split or word:
            stem = re.sub(_as_a_word(split or word), "*", stem, flags=re.IGNORECASE)
        yield stem + extension

    first, second = (list(general(parts)) for parts in paths)
    while first[0] == second[0] == "*":
        del first[0], second[0]
    return "/".join(first), "/".join(second)


def _split_word(folders: list[str], common: list[str]) -> str:
    folder = next((name for name in folders if name not in common and split_ending(name)), "")
    return next((folder[word.start : word.end] for word in split_words(folder)), "")


def _with_split(name: str, known: str, wildcard: str = "{split}") -> str:
    """`known` also counts at the start of a longer word, as in `valannot`."""
    if words := split_words(name):
        return f"{name[: words[-1].start]}{wildcard}{name[words[-1].end :]}"
    return wildcard + name[len(known) :] if known and name.startswith(known) else name


def _as_a_word(text: str) -> str:
    return rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"
