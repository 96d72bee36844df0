"""The export parts, by name: how each is written, and what it needs.

The web process reads this table and must not load numpy. So a writer is named by a
`module:name` string, and is imported only where files are written.
"""

from dataclasses import dataclass
from typing import Literal

from midrib.choices import Part

Need = Literal[
    "picture",  # it shows the item's picture, which may be a photograph
    "networks",  # it holds the lengths and widths of branches, which take time to measure
    "trees",  # it can be written only for the structure `tree`
    "history",  # it holds people's submissions, which only a server has
]


@dataclass(frozen=True)
class ExportPart:
    """A part has either writer or both. `interface.py` describes the two kinds."""

    item_writer: str | None = None
    folder_writer: str | None = None
    needs: tuple[Need, ...] = ()
    brings: tuple[Part, ...] = ()  # other parts that are always written with it
    other_folders: tuple[str, ...] = ()  # those that it writes into, besides the one of its name


_HERE = "midrib.formats.gt.parts"

# Files are written in this order. People choose `dilated` by giving a radius, and not by its name.
PARTS: dict[Part | Literal["dilated"], ExportPart] = {
    "branches": ExportPart(folder_writer=f"{_HERE}.branches:BranchTable", needs=("networks",)),
    "graphml": ExportPart(f"{_HERE}.graphml:write_graphml", needs=("networks",)),
    "svg": ExportPart(f"{_HERE}.svg:write_svg", needs=("networks",)),
    "swc": ExportPart(
        f"{_HERE}.swc:write_swc", needs=("networks", "trees"), other_folders=("swc_trees",)
    ),
    "rsml": ExportPart(f"{_HERE}.rsml:write_rsml", needs=("networks", "trees")),
    "image": ExportPart(f"{_HERE}.pictures:write_image", needs=("picture",)),
    "lists": ExportPart(
        folder_writer=f"{_HERE}.lists:PairLists", brings=("image",), other_folders=("pairs",)
    ),
    "parquet": ExportPart(
        folder_writer=f"{_HERE}.parquet:ParquetTables", needs=("picture",), other_folders=("data",)
    ),
    "dilated": ExportPart(f"{_HERE}.pictures:write_dilated"),
    "object": ExportPart(f"{_HERE}.pictures:write_object", needs=("picture",)),
    "boundary": ExportPart(f"{_HERE}.pictures:write_boundary"),
    "radius": ExportPart(f"{_HERE}.pictures:write_radius"),
    "thumb": ExportPart(
        f"{_HERE}.pictures:write_thumbnails", needs=("picture",), other_folders=("thumb_skeleton",)
    ),
    "mat": ExportPart(f"{_HERE}.mat:write_mat", folder_writer=f"{_HERE}.mat:MatPathNotes"),
    "history": ExportPart(f"{_HERE}.history:write_history", needs=("history",)),
    "ignore": ExportPart(f"{_HERE}.ignore:write_ignore"),
    "coco": ExportPart(folder_writer=f"{_HERE}.coco:CocoFile"),
}
