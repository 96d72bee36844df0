"""Reads SWC, which has a line for each point of a tree: https://github.com/INCF/swc-specification"""

import math
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from midrib.errors import InputError
from midrib.formats.files.documents import decode_text
from midrib.formats.files.names import normal_label
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.annotations.tracing import (
    Radii,
    TracedTree,
    Tracing,
    is_unit,
    parse_number,
    parse_positive,
)
from midrib.limits import check_tracing
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.network.traced_strand import TracedStrand

_COLUMNS = ("index", "type", "x", "y", "z", "radius", "parent")
_TYPES = {1: "soma", 2: "axon", 3: "basal dendrite", 4: "apical dendrite"}
_PIXEL_SIZE = re.compile(r"[#\s]*pixel[_ ]size\b[\s:=]*(.*)", re.IGNORECASE)


class _Node(NamedTuple):
    line: int
    kind: int
    point: tuple[float, float]
    radius: float
    parent: int


def read_swc(data: bytes) -> Tracing:
    check_tracing(size=len(data))
    if not (lines := decode_text(data).splitlines()):
        raise InputError("The file is empty.")
    rows = [line.partition("#")[0].strip() for line in lines]
    check_tracing(points=sum(map(bool, rows)))
    scale = _scale(lines)
    nodes = _nodes(rows, scale.pixel_size)
    return Tracing([_tree(nodes)] if nodes else [], scale if is_unit(scale.unit) else None)


def _scale(lines: list[str]) -> Scale:
    for number, line in enumerate(lines, 1):
        if found := _PIXEL_SIZE.match(line):
            size, _, unit = normal_label(found[1]).partition(" ")
            if not unit:
                raise InputError(f"Line {number} needs a size and a unit: # pixel_size 0.05 mm")
            return Scale(parse_positive(size, f"The pixel size on line {number}"), unit)
    return Scale()


def _nodes(rows: list[str], pixel_size: float) -> dict[int, _Node]:
    nodes: dict[int, _Node] = {}
    for line, row in enumerate(rows, 1):
        if not nodes and not re.search(r"\d", row):
            continue  # the columns' names
        if not (fields := _fields(row, line)):
            continue
        index, kind, parent = (_integer(fields, column, line) for column in (0, 1, 6))
        x, y, radius = (_number(fields, column, line) / pixel_size for column in (2, 3, 5))
        if index in nodes:
            raise InputError(f"Lines {nodes[index].line} and {line} both have the index {index}.")
        nodes[index] = _Node(line, kind, (x, y), radius, parent)
    if any(rows) and not nodes:
        raise InputError("It is not SWC, which has seven numbers on each line.")
    return nodes


def _fields(row: str, line: int) -> list[str]:
    """Only one separator counts, so that a decimal comma never passes for two columns."""
    if not row.strip(",; \t"):
        return []
    for separator in (";", None, ","):
        if len(fields := row.split(separator)) >= len(_COLUMNS):
            return [field.strip(' \t,"') for field in fields]
    raise InputError(f"Line {line} lacks some of SWC's columns: {', '.join(_COLUMNS)}.")


def _number(fields: list[str], column: int, line: int) -> float:
    return parse_number(fields[column], f"The {_COLUMNS[column]} on line {line}")


def _integer(fields: list[str], column: int, line: int) -> int:
    if not (number := _number(fields, column, line)).is_integer():
        raise InputError(f"The {_COLUMNS[column]} on line {line} is {number}, which is not whole.")
    return int(number)


def _tree(nodes: dict[int, _Node]) -> TracedTree:
    """At a fork, the longest path continues the strand, and each other path starts a new one."""
    bases, children = _linked(nodes)
    check_tracing(strands=sum(not children[index] for index in nodes))
    tree = TracedTree("", [], [])
    waiting: list[tuple[list[int], int | None]] = [([base], None) for base in bases]
    for path, parent in waiting:  # The list grows during the loop.
        while below := children[path[-1]]:
            waiting += [([path[-1], other], len(tree.strands)) for other in below[1:]]
            path.append(below[0])
        points = np.array([nodes[index].point for index in path])
        tree.strands.append(TracedStrand(points, parent, _TYPES.get(nodes[path[-1]].kind, "")))
        tree.radii.append(Radii(distances_along(points), np.array([nodes[i].radius for i in path])))
    return tree


def _linked(nodes: dict[int, _Node]) -> tuple[list[int], dict[int, list[int]]]:
    """Returns the points with no parent, and each point's children, longest subtree first."""
    bases, children = [], defaultdict[int, list[int]](list)
    for index, node in nodes.items():
        if node.parent in nodes:
            children[node.parent].append(index)
        elif node.parent <= 0:  # some programs write 0 for -1
            bases.append(index)
        else:
            raise InputError(f"The parent on line {node.line} is {node.parent}, which no line has.")
    order = bases.copy()
    for index in order:
        order += children[index]
    if len(order) < len(nodes):
        raise InputError(f"The point on line {_in_a_cycle(nodes, order).line} is its own ancestor.")
    lengths: dict[int, float] = {}  # from a point's parent to its farthest tip
    for index in reversed(order):
        node, below = nodes[index], children[index]
        below.sort(key=lambda child: -lengths[child])
        step = math.dist(node.point, nodes.get(node.parent, node).point)
        lengths[index] = step + (lengths[below[0]] if below else 0)
    return bases, children


def _in_a_cycle(nodes: dict[int, _Node], reached: list[int]) -> _Node:
    index, seen = min(nodes.keys() - reached), set()
    while index not in seen:
        seen.add(index)
        index = nodes[index].parent
    return nodes[index]
