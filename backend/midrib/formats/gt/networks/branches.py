"""What is said of each branch, in `branches.csv` and on the edges of the other formats."""

from typing import TYPE_CHECKING, Any

from midrib.formats.gt.scale import Scale

if TYPE_CHECKING:  # the web process needs the columns, and does without numpy
    from midrib.skeleton.network.results import MeasuredNetwork

# After the item's name. Each with its type in GraphML.
COLUMNS = {
    **dict.fromkeys(("target", "branch", "from", "to"), "int"),
    **dict.fromkeys(("length", "mean_width", "min_width", "max_width", "tortuosity"), "double"),
    "unit": "string",
    **dict.fromkeys(("strand", "parent", "order"), "int"),
    "label": "string",
}


def branch_rows(target: int, network: "MeasuredNetwork", scale: Scale) -> list[dict[str, Any]]:
    rows = []
    for number, branch in enumerate(network.branches):
        strand, widths = network.strands[branch.strand], branch.widths
        sizes = map(scale.of, (branch.length, widths.mean(), widths.min(), widths.max()))
        tortuosity = branch.tortuosity and round(branch.tortuosity, 4)
        cells = target, number, *branch.nodes, *sizes, tortuosity, scale.unit
        places = branch.strand, strand.parent, strand.order, branch.label
        rows.append(dict(zip(COLUMNS, (*cells, *places), strict=True)))
    return rows
