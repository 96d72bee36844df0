"""The part `svg`: a polyline for each branch, in its strand's colour and at its width."""

from xml.etree.ElementTree import Element

import numpy as np

from midrib.formats.gt.parts.branches import branch_rows
from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.gt.parts.polyline import sample_indices
from midrib.formats.gt.parts.xml import add_element, encode_xml
from midrib.skeleton.network.length_and_width import width_factors

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def write_svg(item: PartInput) -> dict[str, bytes]:
    networks, scale = item.networks, item.scale
    width, height = map(str, item.size)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=width, height=height)
    root.set("viewBox", f"-0.5 -0.5 {width} {height}")
    pen = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
    edges, nodes = (
        add_element(root, "g", {"id": "edges", **pen}),
        add_element(root, "g", {"id": "nodes"}),
    )
    for target, network in enumerate(networks):
        rows = branch_rows(target, network, scale, item.structure)
        for branch, row in zip(network.branches, rows, strict=True):
            is_traced = network.strands[branch.strand].is_traced
            corners = branch.line if is_traced else branch.line[sample_indices(branch.line)]
            # It lies over the picture, whose pixels are drawn square whatever their real shape.
            pen_width = branch.mean_width / width_factors(branch.line, scale.aspect).mean()
            style = {
                "points": " ".join(f"{x:.2f},{y:.2f}" for x, y in corners.tolist()),
                "stroke": _COLOURS[branch.strand % len(_COLOURS)],
                "stroke-width": f"{np.fmax(pen_width, 1):.2f}",
            }
            add_element(
                edges, "polyline", style | {f"data-{name}": value for name, value in row.items()}
            )
        for number, (x, y, radius) in enumerate(network.nodes):
            names = {"data-target": target, "data-node": number}
            drawn = 1 if np.isnan(radius) else round(radius / max(scale.aspect, 1), 2)
            add_element(nodes, "circle", {"cx": x, "cy": y, "r": drawn, **names})
    return {"svg/{}.svg": encode_xml(root)}
