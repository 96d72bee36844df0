"""The part `rsml`: each strand as a root inside its parent, in pixels.

It is valid by `rsml.xsd` of https://github.com/RootSystemML/RSMLValidator. It is written as text,
because ElementTree writes by recursion, and roots nest to any depth.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from midrib.formats.files.names import normal_label
from midrib.formats.gt.length_units import length_unit
from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.gt.parts.tree_lines import TreeLine, decimal_text, root_points, tree_lines
from midrib.formats.gt.scale import Scale
from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.network.results import MeasuredNetwork, MeasuredStrand

_DECIMALS = 4  # of a pixel, as a tracing is stored
_NO_DATE = "1980-01-01T00:00:00"  # the schema needs one, and an export must come out the same twice


def write_rsml(item: PartInput) -> dict[str, bytes]:
    if not item.networks:  # the schema has no scene without a plant
        return {}
    scene = "\n".join(_scene(item))
    metadata = "\n".join(_metadata(item.scale, hashlib.sha256(scene.encode()).hexdigest()[:32]))
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n<rsml>\n{metadata}\n{scene}\n</rsml>\n'
    return {"rsml/{}.rsml": text.encode()}


def _metadata(scale: Scale, key: str) -> Iterator[str]:
    known = length_unit(scale.unit)
    fields = {
        "version": "1",
        "unit": known.symbol if known else "pixel" if scale.unit == "px" else scale.unit,
        "resolution": _significant(1 / scale.pixel_size),
        "last-modified": _NO_DATE,
        "software": "Midrib",
        "user": "anonymous",
        "file-key": key,
    }
    definitions = [("diameter", "real"), ("parent-node", "integer")]
    definitions += [("pixel-aspect", "real")] if scale.aspect != 1 else []
    yield "<metadata>"
    yield from (_element(name, value) for name, value in fields.items())
    yield "<property-definitions>"
    for label, kind in definitions:
        content = _element("label", label) + _element("type", kind)
        yield f"<property-definition>{content}</property-definition>"
    yield "</property-definitions>"
    yield "</metadata>"


def _scene(item: PartInput) -> Iterator[str]:
    yield "<scene>"
    if (aspect := item.scale.aspect) != 1:  # RSML has one resolution, so y has been stretched
        yield f'<properties><pixel-aspect value="{_significant(aspect)}"/></properties>'
    for number, (label, network) in enumerate(zip(item.target_labels, item.networks, strict=True)):
        yield f'<plant id="{number}" label={_quoted(label)}>'
        yield from _roots(number, network, aspect)
        yield "</plant>"
    yield "</scene>"


def _roots(target: int, network: MeasuredNetwork, aspect: float) -> Iterator[str]:
    lines, seeds = tree_lines(network, aspect), root_points(network, aspect)
    has_z = any(strand.z.any() for strand in network.strands)
    children = defaultdict[int | None, list[int]](list)
    for index, strand in enumerate(network.strands):
        children[strand.parent].append(index)
    waiting: list[int | None] = [*children[None][::-1]]  # None closes the root that is open
    while waiting:
        if (next_index := waiting.pop()) is None:
            yield "</root>"
            continue
        strand, line = network.strands[next_index], lines[next_index]
        yield f'<root id="{target}.{next_index}" label={_quoted(strand.label)}>'
        if line.fork is not None:
            yield f'<properties><parent-node value="{line.fork}"/></properties>'
        # The schema needs two points, so a lone one is repeated.
        points = _points(line.points.repeat(2 if len(line.points) == 1 else 1, axis=0), has_z)
        yield from ("<geometry><polyline>", *points, "</polyline></geometry>")
        yield from _diameters(line)
        if annotations := [*_annotations(strand, line, points, seeds, has_z)]:
            yield from ("<annotations>", *annotations, "</annotations>")
        waiting += [None, *children[next_index][::-1]]


def _points(points: Floats, has_z: bool) -> list[str]:
    pattern = '<point x="{}" y="{}" z="{}"/>' if has_z else '<point x="{}" y="{}"/>'
    return [pattern.format(*map(_pixels, point)) for point in points.tolist()]


def _diameters(line: TreeLine) -> Iterator[str]:
    is_stated = ~np.isnan(line.widths)
    if not is_stated.any():
        return
    if is_stated.all() and len(line.widths) > 1:
        domain, samples = "polyline", [f'value="{_pixels(w)}"' for w in line.widths.tolist()]
    else:
        along = distances_along(line.points)
        stated = np.column_stack([along, line.widths])[is_stated].tolist()
        domain = "length"
        samples = [f'position="{_pixels(at)}" value="{_pixels(width)}"' for at, width in stated]
    yield f'<functions><function name="diameter" domain="{domain}">'
    yield from (f"<sample {sample}/>" for sample in samples)
    yield "</function></functions>"


def _annotations(
    strand: MeasuredStrand, line: TreeLine, points: list[str], seeds: Floats, has_z: bool
) -> Iterator[str]:
    """They hold what RSML has no element for, so that an import gives the same strands again."""
    if strand.root is not None:
        yield _annotation("seed", _points(seeds[[strand.root]], has_z), str(strand.root))
    if not (is_unstated := np.isnan(line.widths)).all():  # a reader would interpolate there
        runs = np.flatnonzero(np.diff(is_unstated, prepend=False, append=False)).reshape(-1, 2)
        for first, stop in runs.tolist():
            yield _annotation("no-diameter", [points[first], points[stop - 1]], "")
    label = strand.label
    for at in range(1, len(line.points)):
        if line.labels[at] != label:
            yield _annotation("label", points[at - 1 : at + 1], label := line.labels[at])
        if line.is_after_gap[at]:
            yield _annotation("gap", points[at - 1 : at + 1], "")


def _annotation(name: str, points: list[str], value: str) -> str:
    content = "".join(points) + _element("value", value) + _element("software", "Midrib")
    return f'<annotation name="{name}">{content}</annotation>'


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(normal_label(text))}</{tag}>"


def _quoted(text: str) -> str:
    return quoteattr(normal_label(text))


def _pixels(value: float) -> str:
    return decimal_text(value, _DECIMALS)


def _significant(value: float) -> str:
    return np.format_float_positional(value, precision=12, fractional=False, trim="-")
