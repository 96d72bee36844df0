"""Tells a person which names looked like splits or classes, and were not used as those."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from midrib.choices import Split
from midrib.formats.importing.paths.naming import ItemNamer
from midrib.formats.importing.paths.path_words import split_ending, split_words
from midrib.formats.importing.samples import Note, Sample, as_list


def unused_name_notes(samples: Iterable[Sample], namer: ItemNamer) -> Iterator[Note]:
    """Yields one note for each folder, and one for all files in it that have the same word."""
    notes: dict[tuple[str, str], Note] = {}
    for sample in samples:
        clues = namer.clues_of(sample)
        if clues.split == "" or sample.label or sample.is_from_gt_folder:
            continue
        split = namer.layout.split(clues)
        names = [(folder, folder, folder) for folder in clues.folders]
        for path in map(PurePosixPath, filter(None, (sample.path, sample.annotation))):
            names.append((path.stem, f"{path.parent}/", str(path)))
        for name, group, file in names:
            if text := _unused(name, split):
                notes.setdefault((group, text), Note(file, text))
                break
    yield from notes.values()
    if scenes := namer.layout.scenes:
        yield Note(
            as_list(scenes),
            "These folders look like places, videos or cases, so they give no labels. "
            "If they are classes, put {label} in a pattern.",
        )


def changed_item_notes(namer: ItemNamer) -> Iterator[Note]:
    changes = Counter[Note]()
    for item, split, label in namer.changed_items():
        if label != item.label:
            text = (
                "This folder now gives its name to earlier items, as their label"
                if label
                else "This folder has turned out to be no class. Earlier items lose that label"
            )
            changes[Note(label or item.label, text)] += 1
        if split != item.split:
            text = (
                "Their folder now puts earlier items in this split"
                if split
                else "Their folder has turned out to be a class. Earlier items leave this split"
            )
            changes[Note(str(split or item.split), text)] += 1
    return (Note(file, f"{text}: {count:,}.") for (file, text), count in changes.items())


def _unused(name: str, split: Split | None) -> str:
    if split:
        if (named := split_ending(name)) and named != split:
            return f"Its name says {named}, but another name decides that the split is {split}."
    elif word := next((word for word in split_words(name) if not word.is_short), None):
        return (
            f'The word "{name[word.start : word.end].casefold()}" in its name gives no split. '
            "If it is one, put {split} in its place in a pattern."
        )
    return ""
