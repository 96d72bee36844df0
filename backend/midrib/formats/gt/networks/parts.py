"""An item's files and rows for the parts of a GT folder that hold measured networks."""

from collections.abc import Callable, Sequence
from typing import Any

from midrib.formats.gt.folder import FolderContents
from midrib.formats.gt.networks.branches import branch_rows
from midrib.formats.gt.networks.graphml import encode_graphml
from midrib.formats.gt.networks.rsml import encode_rsml
from midrib.formats.gt.networks.svg import encode_svg
from midrib.formats.gt.networks.swc import encode_swc
from midrib.formats.gt.scale import Scale
from midrib.skeleton.network.results import MeasuredNetwork


def network_parts(
    networks: Sequence[MeasuredNetwork],
    scale: Scale,
    size: tuple[int, int],
    contents: FolderContents,
) -> tuple[dict[str, bytes], list[dict[str, Any]]]:
    """`networks` has one for each target."""
    writers: dict[str, Callable[[], bytes]] = {
        "graphml": lambda: encode_graphml(networks, scale),
        "svg": lambda: encode_svg(networks, scale, size),
        "swc": lambda: encode_swc(networks, scale),
        "rsml": lambda: encode_rsml(networks, scale),
    }
    files = {f"{p}/{{}}.{p}": write() for p, write in writers.items() if p in contents.parts}
    listed = networks if "branches" in contents.parts else []
    return files, [row for at, own in enumerate(listed) for row in branch_rows(at, own, scale)]
