"""Midrib's own GT folders."""

from collections.abc import Iterator
from functools import partial

from midrib.errors import InputError
from midrib.formats.folder import Manifest, read_manifest
from midrib.formats.graph import decode_graph
from midrib.formats.names import normal_path
from midrib.formats.reading.pool import Pool
from midrib.formats.reading.samples import Files, RawTarget, Report, Sample, encode_outlines
from midrib.formats.sources import Entry


def exported_samples(pool: Pool, report: Report) -> Iterator[Sample]:
    """An item is named as it was, with no folder of the layout before it."""
    for file in pool.named("manifest"):
        try:
            manifest = read_manifest(file.read())
        except InputError:
            continue  # someone else's manifest, which the other readers report
        root = pool.take(file).path.rpartition("manifest.")[0]
        within = {e.path.removeprefix(root): e for e in pool.left() if e.path.startswith(root)}
        files = {p: pool.take(within[p]) for p in map(normal_path, manifest.files) if p in within}
        yield from _samples(manifest, files, report)


def _samples(manifest: Manifest, files: dict[str, Entry], report: Report) -> Iterator[Sample]:
    for name, stem in manifest.stems.items():
        with report.refusing(graph := f"graph/{stem}.json"):
            choices = (f"image/{stem}.jpg", f"image/{stem}.png", f"shape/{stem}.png")
            picture = next((files[path] for path in choices if path in files), None)
            if picture is None or graph not in files:
                raise InputError("The manifest lists it, but it or its shape is missing.")
            load = partial(_load, picture, files[graph])
            named = Entry(f"{name}.json", picture.opener, picture.root)
            yield Sample(named, load, split=manifest.splits.get(name))


def _load(picture: Entry, graph: Entry) -> Files:
    targets = [RawTarget(t.label, t.shape, t.skeleton) for t in decode_graph(graph.read())]
    return {"picture": picture.read(), "outlines": encode_outlines(targets)}
