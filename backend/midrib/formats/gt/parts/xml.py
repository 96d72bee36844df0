"""Builds XML through ElementTree, which escapes users' text."""

from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def add_element(
    parent: Element, tag: str, attributes: Mapping[str, object] = {}, text: object = None
) -> Element:
    """Attributes that are None are left out."""
    given = {name: str(value) for name, value in attributes.items() if value is not None}
    element = ElementTree.SubElement(parent, tag, given)
    element.text = None if text is None else str(text)
    return element


def encode_xml(root: Element) -> bytes:
    ElementTree.indent(root, "")
    encoded: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return encoded
