"""The part `rsml`: each strand as a root inside its parent, in pixels."""

from xml.etree.ElementTree import Element

from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.gt.parts.polyline import sample_indices
from midrib.formats.gt.parts.xml import add_element, encode_xml


def write_rsml(item: PartInput) -> dict[str, bytes]:
    networks, scale = item.networks, item.scale
    document = Element("rsml")
    unit = "pixel" if scale.unit == "px" else scale.unit
    fields = {"version": 1, "unit": unit, "resolution": f"{1 / scale.pixel_size:.12g}"}
    metadata = add_element(document, "metadata")
    for name, value in (fields | {"software": "Midrib"}).items():
        add_element(metadata, name, text=value)
    scene = add_element(document, "scene")
    for target, network in enumerate(networks):
        roots: dict[int | None, Element] = {None: add_element(scene, "plant", {"id": target})}
        for index, (line, widths, parent, _, label, *_) in enumerate(network.strands):
            root = roots[index] = add_element(
                roots[parent], "root", {"id": f"{target}.{index}", "label": label}
            )
            polyline = add_element(add_element(root, "geometry"), "polyline")
            function = {"name": "diameter", "domain": "polyline"}
            diameters = add_element(add_element(root, "functions"), "function", function)
            for point in sample_indices(line):
                add_element(polyline, "point", dict(zip("xy", line[point].round(2), strict=True)))
                add_element(diameters, "sample", {"value": round(widths[point], 2)})
    return {"rsml/{}.rsml": encode_xml(document)}
