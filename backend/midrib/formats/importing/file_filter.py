"""Narrows an upload to the files that a person's patterns name."""

import posixpath
from collections import Counter
from dataclasses import dataclass

from midrib.formats.files.sources import Entry
from midrib.formats.importing.annotations.yolo import NAME_FILES
from midrib.formats.importing.file_pool import Pool
from midrib.formats.importing.options import Options
from midrib.formats.importing.paths.patterns import Pattern, PatternMatch
from midrib.formats.importing.samples import Report


@dataclass(frozen=True)
class Selection:
    pictures: dict[Entry, PatternMatch]
    annotations: dict[Entry, PatternMatch]
    entries: list[Entry]  # those, and the lists of names that may go with them


def select(pool: Pool, options: Options, report: Report) -> Selection:
    entries = pool.left()
    patterns = [Pattern(text) for text in (options.pictures, options.annotations) if text]
    matches = [_matches(pattern, entries) for pattern in patterns]
    pictures, annotations = matches[0], matches[1] if options.annotations else {}
    for entry in pictures.keys() & annotations.keys():  # it goes to the more exact pattern
        del (annotations if patterns[0].fixed_length > patterns[1].fixed_length else pictures)[
            entry
        ]
    for flag, pattern, own in zip(("--pictures", "--annotations"), patterns, matches, strict=False):
        # What fits only deeper down, such as a backup, is another set.
        depth = min(
            (len(match.lead) and match.lead.count("/") + 1 for match in own.values()), default=0
        )
        for entry in [e for e, m in own.items() if m.lead and m.lead.count("/") >= depth]:
            del own[entry]
        if not own and entries:
            report.refuse(pattern.text, f"No file fits {flag}. One is {entries[0].path}.")
    if options.annotations:
        for pattern, own, others in (
            (patterns[1], annotations, pictures),
            (patterns[0], pictures, annotations),
        ):
            names = {match.name for match in others.values()}
            own |= {
                entry: pattern.shortened(entry.path, match, names) for entry, match in own.items()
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
    return Selection(pictures, annotations, kept)


def _matches(pattern: Pattern, entries: list[Entry]) -> dict[Entry, PatternMatch]:
    """If it fits nothing below the dropped folder, it may begin with that folder."""
    return {entry: match for entry in entries if (match := pattern.match(entry.path))} or {
        entry: match
        for entry in entries
        if entry.root and (match := pattern.match(f"{entry.root}/{entry.path}"))
    }
