"""RSML: each strand as a root inside its parent, in pixels."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from midrib.formats.gt.networks.simplify import corners_of
from midrib.formats.gt.networks.xml import add, encode_xml
from midrib.formats.gt.scale import Scale
from midrib.skeleton.network.results import MeasuredNetwork


def encode_rsml(networks: Sequence[MeasuredNetwork], scale: Scale) -> bytes:
    document = Element("rsml")
    unit = "pixel" if scale.unit == "px" else scale.unit
    facts = {"version": 1, "unit": unit, "resolution": f"{1 / scale.pixel_size:.12g}"}
    metadata = add(document, "metadata")
    for name, value in (facts | {"software": "Midrib"}).items():
        add(metadata, name, text=value)
    scene = add(document, "scene")
    for target, network in enumerate(networks):
        roots: dict[int | None, Element] = {None: add(scene, "plant", {"id": target})}
        for at, (line, widths, parent, _, label) in enumerate(network.strands):
            root = roots[at] = add(roots[parent], "root", {"id": f"{target}.{at}", "label": label})
            polyline = add(add(root, "geometry"), "polyline")
            function = {"name": "diameter", "domain": "polyline"}
            diameters = add(add(root, "functions"), "function", function)
            for point in corners_of(line):
                add(polyline, "point", dict(zip("xy", line[point].round(2), strict=True)))
                add(diameters, "sample", {"value": round(widths[point], 2)})
    return encode_xml(document)
