"""The named choices that commands, routes and functions share."""

from typing import Literal

Method = Literal["autoske", "dce", "bpr", "grafting"]
Holes = Literal["small", "keep", "fill", "pinholes"]
Foreground = Literal["auto", "light", "dark"]
Structure = Literal["shape", "network", "tree"]
Rule = Literal["hints", "median", "merged", "majority", "repaired", "review", "suggested"]
Integration = Literal["paper", "majority"]
MadeIn = Literal["grid", "editor"]
Workspace = Literal[MadeIn, "choice"]
Flaw = Literal["hole", "speck"]
FixTool = Literal["knife", "bridge", "fill", "drop"]
Source = Literal["shape", "image", "image_and_shape", "object", "skeleton"]
PHOTOGRAPHS: tuple[Source, ...] = ("image", "image_and_shape", "object")
MaskMode = Literal["auto", "binary", "labels", "all"]
ONE_SHAPE: tuple[MaskMode, ...] = ("binary", "all")  # `all` also keeps what is faint or hidden
# The version of the rules by which masks are read and cleaned. An item keeps the one that it was
# imported with, so that its files always give the same shapes.
READING_VERSION = 2
MaskOrientation = Literal["auto", "upright", "stored"]
TracingUnit = Literal["auto", "px", "um"]
LabelOrigin = Literal["folders", "none"]
SplitOrigin = Literal["names", "none"]
# What an upload's files become: new items, or the proposals or new shapes of existing ones.
UploadUse = Literal["items", "proposals", "replacements"]
Split = Literal["train", "val", "test"]
# Each has a row in `formats/gt/parts/table.py`. A manifest lists them in this order.
Part = Literal[
    "image",
    "object",
    "boundary",
    "thumb",
    "radius",
    "mat",
    "lists",
    "history",
    "parquet",
    "branches",
    "graphml",
    "svg",
    "swc",
    "rsml",
    "ignore",
    "coco",
]
Metric = Literal["aep", "f1"]
Grouping = Literal["label", "size"]
ModelName = Literal["midrib", "hed", "srn", "hifi", "deepflux", "adalsn", "blumnet", "unet", "thin"]
# Those that a server builds. The commands take any of timm's.
OfferedBackbone = Literal["convnext_atto", "resnet18", "resnet50", "vgg16", "inception_v3"]
Matcher = Literal["ps", "sc", "ho", "dc"]
Retriever = Literal[Matcher, "midrib"]


def default_rule(structure: Structure) -> Integration:
    """No two votes on a network are alike, so the paper's rule would pick one person's."""
    return "paper" if structure == "shape" else "majority"


def default_masks(structure: Structure) -> MaskMode:
    """A network's mask is one target, because its values tell its parts apart and not objects."""
    return "auto" if structure == "shape" else "binary"
