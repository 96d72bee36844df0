"""Reads the Root System Markup Language, as https://rootsystemml.github.io/format/ defines it."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element

import numpy as np

from midrib.errors import InputError
from midrib.formats.files.documents import parse_xml
from midrib.formats.files.names import normal_label
from midrib.formats.gt.length_units import length_unit
from midrib.formats.gt.scale import Scale, parse_scale
from midrib.formats.importing.tracings.rsml_graph import Marks, Radii, RsmlRoot, plant_graph
from midrib.formats.importing.tracings.tracing import (
    TracedTarget,
    Tracing,
    has_decimal_commas,
    is_unit,
    parse_number,
    parse_optional,
    parse_positive,
)
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.length_and_width import distances_along

# Terms of the Plant Ontology. PO:0009005 is any root, and so gives no label.
_ACCESSIONS = {
    "PO:0020127": "primary root",
    "PO:0020121": "lateral root",
    "PO:0000042": "shoot-borne root",
    "PO:0000043": "crown root",
    "PO:0000046": "seminal root",
    "PO:0003005": "nodal root",
    "PO:0025002": "basal root",
}
_PICTURE_NAMES = ("image/name", "image/label", "file-key")
_NUMBER_TAGS = ("point", "sample", "resolution", "size", "parent-position")
_RADIUS_SHARES = {"diameter": 0.5, "radius": 1.0}  # by a function's name


def read_rsml(data: bytes, notes: list[str], placed: Scale | None) -> Tracing:
    """If its points are not in pixels, `placed` is the size of a pixel in their unit."""
    document = _parse(data)
    aspect, targets = placed.aspect if placed else _pixel_aspect(document), []
    for plant in _plants(document):
        roots = _roots(plant, notes)
        graph = plant_graph([_in_pixels(root, placed) for root in roots] if placed else roots)
        graph = replace(graph, points=graph.points / (1, aspect, 1))
        targets.append(TracedTarget(normal_label(plant.get("label", "")), graph))
    try:
        scale = _scale(document, aspect)
    except InputError as error:  # the geometry is in pixels, and does not need it
        notes.append(f"Its tracing's scale is left out. {error}")
        return Tracing(targets, None)
    if scale and (dpi := next((n for n in (72, 96) if scale.agrees_with(Scale(1 / n, "inch"))), 0)):
        notes.append(
            f"Its tracing states {dpi} dpi, which programs also write for a picture that was never "
            "calibrated. If that is not its resolution, set the pixel size."
        )
    # Points that were placed by another size have a resolution that only names their unit.
    return Tracing(targets, None if scale and placed and not scale.agrees_with(placed) else scale)


def pictures_named_in(data: bytes) -> list[str]:
    document = _parse(data)
    return [document.findtext(f"metadata/{path}", "").strip() for path in _PICTURE_NAMES]


def points_with_scale(data: bytes) -> tuple[Floats, Scale] | None:
    """Returns x and y as they are written, with the scale, if the file has both."""
    document = _parse(data)
    with suppress(InputError):
        if scale := _scale(document, 1):
            points = [_coordinates(point)[:2] for point in document.iterfind(".//geometry/*/point")]
            return (np.array(points), scale) if points else None
    return None


def _in_pixels(root: RsmlRoot, placed: Scale) -> RsmlRoot:
    size = placed.pixel_size
    radii = Radii(root.radii.positions / size, root.radii.values / size)
    return root._replace(points=root.points / size, radii=radii, parent_position=np.nan)


def _parse(data: bytes) -> Element:
    check_tracing(size=len(data), points=data.count(b"<point"))  # before the slow part
    document = parse_xml(data.lstrip())
    for element in document.iter():  # programs differ in case, as in `point` and `Point`
        element.tag = element.tag.rpartition("}")[2].lower()
        if not all(map(str.islower, element.keys())):
            element.attrib = {name.lower(): value for name, value in element.items()}
    if document.tag != "rsml" or document.find("scene") is None:
        raise InputError("It is not RSML, which has a <scene> inside <rsml>.")
    if b"," in data:
        _replace_decimal_commas([each for each in document.iter() if each.tag in _NUMBER_TAGS])
    return document


def _replace_decimal_commas(elements: list[Element]) -> None:
    """Some programs write numbers as the computer's language does."""
    if has_decimal_commas(text for e in elements for text in (e.text or "", *e.attrib.values())):
        for element in elements:
            element.text = (element.text or "").replace(",", ".")
            element.attrib = {name: text.replace(",", ".") for name, text in element.items()}


def _plants(document: Element) -> list[Element]:
    roots = len(document.findall(".//root"))
    check_tracing(strands=roots, points=len(document.findall(".//geometry/*/point")))
    plants = document.findall("scene/plant")
    if roots != sum(len(plant.findall("root") + plant.findall(".//root/root")) for plant in plants):
        raise InputError("One of its roots is neither in a plant of its scene nor in another root.")
    return plants


def _pixel_aspect(document: Element) -> float:
    """For pixels that are not square, Midrib writes y in widths of a pixel, and this property."""
    element = document.find("scene/properties/pixel-aspect")
    return 1 if element is None else parse_positive(element.get("value", ""), "Its pixel-aspect")


def _scale(document: Element, aspect: float) -> Scale | None:
    unit, resolution, size = (
        normal_label(document.findtext(f"metadata/{name}", ""))
        for name in ("unit", "resolution", "size")
    )
    unit = re.sub(r"^(pixels?|px) ?(/|per) ?", "", unit, flags=re.IGNORECASE)
    if found := re.fullmatch(r"pixels? ?\((.+)\)", unit, re.IGNORECASE):  # RootSystemTracker
        unit, pixel_size = found[1], parse_positive(size, "Its size")
    elif is_unit(unit):
        pixel_size = 1 / parse_positive(resolution, "Its resolution")
    elif re.fullmatch(r"([01]([.,]0*)?)?", resolution):
        return None
    else:
        raise InputError(f"Its resolution is {resolution[:40]!r}, but it names no unit of length.")
    if not (known := length_unit("inch" if unit.casefold() in ("dpi", "ppi") else unit)):
        raise InputError(f"Its unit is {unit[:40]!r}, which is no unit of length.")
    return parse_scale(pixel_size, known.symbol, pixel_size * aspect)


def _roots(plant: Element, notes: list[str]) -> list[RsmlRoot]:
    roots: list[RsmlRoot] = []
    waiting: list[tuple[Element, int | None]] = [(e, None) for e in plant.findall("root")[::-1]]
    while waiting:
        element, parent = waiting.pop()
        if vertices := _vertices(element, notes):
            points = np.array([_coordinates(vertex) for vertex in vertices])
            radii = _radii(element, vertices, distances_along(points))
            node, position = (_property(element, f"parent-{n}") for n in ("node", "position"))
            marks = _marks(element, points)
            roots.append(RsmlRoot(points, radii, _label(element), parent, node, position, marks))
            parent = len(roots) - 1
        else:
            notes.append("A root with no points is left out.")
        waiting += [(child, parent) for child in element.findall("root")[::-1]]
    return roots


def _vertices(root: Element, notes: list[str]) -> list[Element]:
    if vertices := root.findall("geometry/polyline/point"):
        return vertices
    splines = (each for each in root.findall("geometry/*") if each.tag.endswith("spline"))
    if vertices := next((spline.findall("point") for spline in splines), []):
        notes.append("A root with no polyline is drawn straight between its spline's points.")
    return vertices


def _coordinates(vertex: Element) -> list[float]:
    """RootSystemTracker writes `coord_x` for `x`."""
    x, y, z = (vertex.get(axis) or vertex.get(f"coord_{axis}", "") for axis in "xyz")
    depth = parse_optional(z, "A point's z")
    return [
        parse_number(x, "A point's x"),
        parse_number(y, "A point's y"),
        0 if np.isnan(depth) else depth,
    ]


def _label(root: Element) -> str:
    accession = next((value for name, value in root.items() if name.endswith("accession")), "")
    return normal_label(root.get("label", "")) or _ACCESSIONS.get(accession.strip().upper(), "")


def _marks(root: Element, points: Floats) -> Marks:
    """An annotation names a link by its two points. If they have been moved, it is passed over."""
    seed, labels, gaps = None, dict[int, str](), list[int]()
    annotations = root.findall("annotations/annotation[software='Midrib']")
    pairs = pairwise(map(tuple, points.tolist())) if annotations else ()
    links = {pair: at for at, pair in enumerate(pairs)}
    indices = {place: at + side for pair, at in links.items() for side, place in enumerate(pair)}
    without_diameter = []
    for annotation in annotations:
        name, value = annotation.get("name"), normal_label(annotation.findtext("value", ""))
        places = tuple(tuple(_coordinates(point)) for point in annotation.findall("point"))
        if name == "seed" and places:
            seed = value, np.array(places[0], float)
        elif name == "label" and places in links:
            labels[links[places]] = value
        elif name == "gap" and places in links:
            gaps.append(links[places])
        elif name == "no-diameter" and len(places) == 2 and indices.keys() >= set(places):
            without_diameter.append((indices[places[0]], indices[places[1]]))
    return Marks(seed, labels, gaps, without_diameter)


def _value(element: Element, what: str) -> float:
    """The schema has an attribute where most programs write text."""
    return parse_optional(element.get("value", element.text or ""), what)


def _property(root: Element, name: str) -> float:
    element = root.find(f"properties/{name}")
    return np.nan if element is None else _value(element, f"A root's {name}")


def _radii(root: Element, vertices: list[Element], along: Floats) -> Radii:
    """Reads radii in pixels, even where a definition names a unit, as SmartRoot's does."""
    for function in root.findall("functions/function") + root.findall("functions[@name]"):
        if share := _RADIUS_SHARES.get(function.get("name", "").strip().lower()):
            positions, values = _sampled(function, along)
            break
    else:
        share, positions = 0.5, along
        values = np.array([parse_optional(v.get("diameter", ""), "A diameter") for v in vertices])
    is_stated = ~np.isnan(values)
    return Radii(positions[is_stated], share * np.maximum(values[is_stated], 0))


def _sampled(function: Element, along: Floats) -> tuple[Floats, Floats]:
    """Returns the rising positions of a function's samples, and their values."""
    samples = function.findall("sample")
    values = np.array([_value(sample, "A diameter") for sample in samples])
    domain = function.get("domain", "polyline").strip().lower()
    if domain == "polyline":
        return along[: len(values)], values[: len(along)]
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
    return positions[order], values[order]
