"""Reads what the comments of an SWC file say of its unit, its types and its writer."""

import re
from dataclasses import dataclass, field
from math import isclose

from midrib.errors import InputError
from midrib.formats.files.names import normal_label
from midrib.formats.gt.length_units import length_unit, micrometres_per
from midrib.formats.gt.scale import Scale, parse_scale
from midrib.formats.importing.tracings.midrib_comments import MidribComments, read_midrib_comments
from midrib.formats.importing.tracings.tracing import is_unit, parse_number, parse_positive

_PIXEL_SIZE = re.compile(r"pixel[_ ]size\b[\s:=]*(.*\d.*)", re.IGNORECASE)
_SIZES_AND_UNIT = re.compile(r"(.*?[\d.])\s*([^\W\d_]+)(?: ?(?:/|per) ?(?:px|pixel|voxel))?\.?")
# Janelia's programs store the points relative to this offset.
_OFFSET = re.compile(r"OFFSET (\S+) (\S+) (\S+)")
# Programs disagree on what a SCALE means, but nearly all write ones.
_OTHER_SCALE = re.compile(r"SCALE (?!1(\.0*)?( 1(\.0*)?){2}( |$))\d")
_UNIT = re.compile(
    r"(?:(?:all )?(?:positions|coordinates)(?: and radii)?(?: are)? in "
    r"|units?(?: ?[:=] ?| (?=\S+$))"
    r"|.*\bx ?[(\[](?=\w+[)\]][ ,;]+y\b)"  # as in the names of columns: x(um) y(um)
    r'|Meta: .*"units": "1(?:\.0)? )([^\s.,;")\]]+)',  # navis writes the last form
    re.IGNORECASE,
)
# navis states so that its points count voxels, as a connectome's do. A size of 1 only names a unit.
_VOXELS = re.compile(r'Meta: .*"units": "(?!1(?:\.0)? )(\d[\d.]* \w+meter)"')
# SNT, which was called Simple Neurite Tracer, names its unit so, and writes these two lines.
_SNT = re.compile(r'Exported from "?(SNT|Simple Neurite Tracer)')
_SNT_SPACING = re.compile(r"Voxel separation \(x, ?y, ?z\):(.*)", re.IGNORECASE)
# Midrib's first exports did not name their writer. They begin with the pixel size and this line.
_FIRST_EXPORTS = "id type x y z radius parent"
_LONGEST_COMMENT = 400


@dataclass
class SwcHeader:
    unit: str | None = None  # of the coordinates; "px" for pixels
    scale: Scale | None = None  # a pixel's size: in that unit, unless that is "px"
    slice_distance: float | None = None  # in pixel widths, where z counts slices
    is_scale_a_default: bool = False  # SNT states voxels of 1 if it had no picture open
    offset: tuple[float, ...] = (0, 0, 0)  # to add to each point
    comments: MidribComments = field(default_factory=MidribComments)
    is_by_paths: bool = False  # the row after a point continues its strand
    is_midribs: bool = False  # a repeated point starts a new strand
    has_somas: bool = True  # if not, rows of type 1 only stand for roots


def read_header(comments: dict[int, str], notes: list[str]) -> SwcHeader:
    """`comments` holds the text after the # of each line that has nothing else, by its number."""
    texts = {line: _cleaned(text) for line, text in comments.items()}
    header, lines = SwcHeader(), list(texts.values())
    header.is_midribs = "written by Midrib" in lines
    if header.is_midribs:
        header.comments = read_midrib_comments(comments.values())
    elif lines[1:] == [_FIRST_EXPORTS] and _PIXEL_SIZE.match(lines[0]):
        header.is_midribs, header.has_somas = True, False
        header.comments.type_labels = {3: ""}
    header.is_by_paths = header.is_midribs or any(map(_SNT.match, lines))
    for line, text in texts.items():
        if found := _OFFSET.fullmatch(text):
            what = f"The offset on line {line}"
            header.offset = tuple(parse_number(word, what) for word in found.groups())
        elif _OTHER_SCALE.match(text):
            notes.append(f"The SCALE on line {line} of its tracing is not applied.")
    _read_units(header, texts, notes)
    return header


def _read_units(header: SwcHeader, texts: dict[int, str], notes: list[str]) -> None:
    if unit := next((found[1] for found in map(_UNIT.match, texts.values()) if found), None):
        header.unit = _symbol(unit) if length_unit(unit) or not is_unit(unit) else None
    for line, text in texts.items():
        if found := _PIXEL_SIZE.match(text):
            _read_pixel_size(header, found[1], line)
            return
    for line, text in texts.items():
        if found := _VOXELS.match(text):
            header.unit = "px"
            _read_pixel_size(header, found[1], line)
            header.slice_distance = 1
        if (found := _SNT_SPACING.match(text)) and header.unit != "px":
            header.unit, header.scale = _voxel_separation(found[1], unit, line, notes)
            header.is_scale_a_default = header.scale == Scale(1, header.unit)


def _cleaned(text: str) -> str:
    """A micro sign arrives as other marks if it has been through another encoding."""
    return re.sub(
        r"([?\ufffd]+|\xc2[\xb5\u03bc]|\\u00[bB]5)m\b", "um", normal_label(text[:_LONGEST_COMMENT])
    )


def _symbol(word: str) -> str:
    if not is_unit(word):
        return "px"
    return unit.symbol if (unit := length_unit(word)) else word


def _sizes(text: str, line: int) -> list[float]:
    # A comma parts two sizes only beside a space or a decimal point. Elsewhere it is a decimal one.
    words = re.split(r"[\sx\xd7;,]+" if "." in text else r",?[\sx\xd7;]+", text.strip(" ,;"))
    if len(words) > 3:
        raise InputError(f"Line {line} has more than three sizes for a pixel.")
    what = f"The pixel size on line {line}"
    # The third is the distance between slices, which may be 0 for a flat picture.
    return [
        (parse_positive if at < 2 else parse_number)(word, what) for at, word in enumerate(words)
    ]


def _scale(sizes: list[float], unit: str) -> Scale | None:
    is_oblong = len(sizes) > 1 and not isclose(sizes[0], sizes[1], rel_tol=1e-6)
    return parse_scale(sizes[0], unit, sizes[1] if is_oblong else None)


def _read_pixel_size(header: SwcHeader, text: str, line: int) -> None:
    """The points are in this line's unit, unless another line has named theirs."""
    if not (found := _SIZES_AND_UNIT.fullmatch(text.rstrip(" ,;"))):
        raise InputError(f"Line {line} needs a size and a unit: # pixel_size 0.05 mm")
    sizes, unit = _sizes(found[1], line), _symbol(found[2])
    if header.unit == "px":
        header.slice_distance = sizes[2] / sizes[0] if len(sizes) == 3 else None
    elif (
        header.unit and (wanted := micrometres_per(header.unit)) and (has := micrometres_per(unit))
    ):
        sizes, unit = [size * has / wanted for size in sizes], header.unit
    else:
        header.unit = unit
    scale = _scale(sizes, unit)
    header.scale = None if unit == "px" else scale


def _voxel_separation(
    text: str, unit: str | None, line: int, notes: list[str]
) -> tuple[str, Scale | None]:
    """SWC's unit is the micrometre, unless the file names another."""
    sizes = _sizes(text, line)
    if unit is None or length_unit(unit):
        return (symbol := _symbol(unit or "um")), _scale(sizes, symbol)
    if set(sizes[:2]) != {1}:
        raise InputError(
            f"Its unit is {unit!r}, which is no unit of length. Give a pixel's size in a first "
            f"line such as: # pixel_size {sizes[0]:g} um"
        )
    notes.append(f"Its tracing's unit is {unit!r}, so it is read in pixels.")
    return "px", None
