"""The part `graphml`: a graph for each item, with nodes in pixels and edges in the item's unit."""

from collections.abc import Mapping
from math import isnan
from xml.etree.ElementTree import Element

from midrib.formats.gt.parts.branches import branch_columns, branch_rows
from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.gt.parts.xml import add_element, encode_xml

_KEYS = {
    "graph": {"pixel_size": "double", "pixel_height": "double", "unit": "string"},
    "node": {"target": "int", "x": "double", "y": "double", "radius": "double"},
}


def write_graphml(item: PartInput) -> dict[str, bytes]:
    networks, scale = item.networks, item.scale
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in (_KEYS | {"edge": branch_columns(item.structure)}).items():
        for name, kind in keys.items():
            key = {"id": f"{owner}_{name}", "for": owner, "attr.name": name, "attr.type": kind}
            add_element(root, "key", key)
    graph = _add_data(add_element(root, "graph", {"edgedefault": "undirected"}), scale.as_fields())
    for target, network in enumerate(networks):
        for number, (x, y, radius) in enumerate(network.nodes):
            node = add_element(graph, "node", {"id": f"{target}.{number}"})
            stated = None if isnan(radius) else round(radius, 4)
            _add_data(node, {"target": target, "x": x, "y": y, "radius": stated})
        for row in branch_rows(target, network, scale, item.structure):
            ends = {"source": f"{target}.{row['from']}", "target": f"{target}.{row['to']}"}
            _add_data(add_element(graph, "edge", {"id": f"{target}.b{row['branch']}", **ends}), row)
    return {"graphml/{}.graphml": encode_xml(root)}


def _add_data(element: Element, values: Mapping[str, object]) -> Element:
    for name, value in values.items():
        if value not in (None, ""):
            add_element(element, "data", {"key": f"{element.tag}_{name}"}, value)
    return element
