"""Reads the Root System Markup Language, as https://rootsystemml.github.io/format/ defines it."""

from xml.etree.ElementTree import Element

import numpy as np

from midrib.errors import InputError
from midrib.formats.files.documents import parse_xml
from midrib.formats.files.names import normal_label
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.annotations.tracing import (
    Radii,
    TracedTree,
    Tracing,
    is_unit,
    parse_number,
    parse_positive,
)
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.network.traced_strand import TracedStrand


def read_rsml(data: bytes, notes: list[str]) -> Tracing:
    document = _parse(data)
    roots = len(document.findall(".//root"))
    check_tracing(strands=roots, points=len(document.findall(".//geometry/*/point")))
    plants = document.findall("scene/plant")
    if roots != sum(len(plant.findall("root") + plant.findall(".//root/root")) for plant in plants):
        raise InputError("One of its roots is neither in a plant of its scene nor in another root.")
    trees = [_tree(plant, notes) for plant in plants]
    return Tracing(trees, _scale(document, notes))


def picture_named_in(data: bytes) -> str:
    return _parse(data).findtext("metadata/image/name", "").strip()


def _parse(data: bytes) -> Element:
    check_tracing(size=len(data), points=data.count(b"<point"))  # before the slow part
    document = parse_xml(data)
    for element in document.iter():  # programs differ in case, as in `point` and `Point`
        element.tag = element.tag.rpartition("}")[2].lower()
        if not all(map(str.islower, element.keys())):
            element.attrib = {name.lower(): value for name, value in element.items()}
    if document.tag != "rsml" or document.find("scene") is None:
        raise InputError("It is not RSML, which has a <scene> inside <rsml>.")
    return document


def _scale(document: Element, notes: list[str]) -> Scale | None:
    if not is_unit(unit := normal_label(document.findtext("metadata/unit", ""))):
        return None
    try:
        resolution = document.findtext("metadata/resolution", "").strip()
        return Scale(1 / parse_positive(resolution, "Its tracing's resolution"), unit)
    except InputError as error:  # the geometry is in pixels, and does not need it
        notes.append(f"{error} Its scale is left out.")
        return None


def _tree(plant: Element, notes: list[str]) -> TracedTree:
    tree = TracedTree(normal_label(plant.get("label", "")), [], [])
    waiting: list[tuple[Element, int | None]] = [
        (child, None) for child in plant.findall("root")[::-1]
    ]
    while waiting:
        root, parent = waiting.pop()
        index = None
        if len(points := _points(root, notes)):
            index = len(tree.strands)
            tree.strands.append(TracedStrand(points, parent, normal_label(root.get("label", ""))))
            tree.radii.append(_radii(root, points))
        else:
            notes.append("A root with no points is left out.")
        waiting += [(child, index) for child in root.findall("root")[::-1]]
    return tree


def _points(root: Element, notes: list[str]) -> Floats:
    points = root.findall("geometry/polyline/point")
    if not points and (points := root.findall("geometry/rootnavspline/point")):
        notes.append("A root with no polyline is drawn straight between its spline's points.")
    return np.array(
        [
            [parse_number(point.get(axis, ""), f"A point's {axis}") for axis in "xy"]
            for point in points
        ]
    )


def _radii(root: Element, points: Floats) -> Radii:
    """Reads radii in pixels, even where a definition names a unit, as SmartRoot's does."""
    for function in root.findall("functions/function"):
        if function.get("name", "").strip().lower() == "diameter":
            return _sampled(function, distances_along(points))
    return Radii(np.empty(0), np.empty(0))


def _sampled(function: Element, along: Floats) -> Radii:
    samples = function.findall("sample")
    # The schema has an attribute where most programs write text.
    texts = (sample.get("value", sample.text or "").strip() for sample in samples)
    values = np.array([parse_number(text, "A diameter") for text in texts]) / 2
    domain = function.get("domain", "polyline").strip().lower()
    if domain == "polyline":
        return Radii(along[: len(values)], values[: len(along)])
    if domain == "uniform":
        positions = np.linspace(0, along[-1], len(values))
    elif domain == "length":
        texts = (sample.get("position", "") for sample in samples)
        positions = np.array([parse_number(text, "A diameter's position") for text in texts])
    else:
        raise InputError(f"A diameter's domain is {domain!r}, not polyline, uniform or length.")
    if function.get("origin", "").strip().lower() == "tip":
        positions = along[-1] - positions
    order = np.argsort(positions)
    return Radii(positions[order], values[order])
