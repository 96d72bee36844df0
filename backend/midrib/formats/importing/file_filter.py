"""Narrows an upload to the files that a person's patterns name."""

import posixpath
from collections import Counter
from dataclasses import dataclass

from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.annotations.yolo import NAME_FILES
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.patterns import Pattern, PatternMatch
from midrib.formats.importing.samples import ImportReport


@dataclass(frozen=True)
class PatternMatches:
    pictures: dict[FileEntry, PatternMatch]
    annotations: dict[FileEntry, PatternMatch]
    entries: list[FileEntry]  # both of those, and any lists of class names


def match_patterns(pool: FilePool, options: ImportOptions, report: ImportReport) -> PatternMatches:
    entries = pool.remaining()
    patterns = [Pattern(text) for text in (options.pictures, options.annotations) if text]
    matches = [_matches(pattern, entries) for pattern in patterns]
    pictures, annotations = matches[0], matches[1] if options.annotations else {}
    for entry in pictures.keys() & annotations.keys():  # it goes to the more exact pattern
        del (annotations if patterns[0].fixed_length > patterns[1].fixed_length else pictures)[
            entry
        ]
    for flag, pattern, matched in zip(
        ("--pictures", "--annotations"), patterns, matches, strict=False
    ):
        # Files that match only in deeper folders, such as a backup, are another dataset.
        depth = min(
            (len(match.lead) and match.lead.count("/") + 1 for match in matched.values()), default=0
        )
        for entry in [e for e, m in matched.items() if m.lead and m.lead.count("/") >= depth]:
            del matched[entry]
        if not matched and entries:
            report.refuse(pattern.text, f"No file fits {flag}. One is {entries[0].path}.")
    if options.annotations:
        for pattern, matched, others in (
            (patterns[1], annotations, pictures),
            (patterns[0], pictures, annotations),
        ):
            names = {match.name for match in others.values()}
            matched |= {
                entry: pattern.shortened(entry.path, match, names)
                for entry, match in matched.items()
            }
    has_yolo = any(entry.path.casefold().endswith(".txt") for entry in annotations)
    kept, left_out = [], Counter[str]()
    for entry in entries:
        is_list = has_yolo and entry.path.casefold().endswith(NAME_FILES)
        if entry in pictures or entry in annotations or is_list:
            kept.append(entry)
        else:
            left_out[posixpath.dirname(entry.path) or "."] += 1
    for folder, count in left_out.items():
        report.note(folder, f"Files that fit no pattern are left out: {count:,}.")
    return PatternMatches(pictures, annotations, kept)


def _matches(pattern: Pattern, entries: list[FileEntry]) -> dict[FileEntry, PatternMatch]:
    """If the pattern matches nothing below the uploaded folder, try it with that folder's name."""
    return {entry: match for entry in entries if (match := pattern.match(entry.path))} or {
        entry: match
        for entry in entries
        if entry.root and (match := pattern.match(f"{entry.root}/{entry.path}"))
    }
