"""The RSML that Midrib writes."""

import re
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from midrib.formats.gt.scale import Scale
from tests.support.geometry.tracings import Line, neuron, tracing_of
from tests.support.tree_exports import exported, traced_target

# The children that RootSystemML's schema allows an element, in their order.
CHILDREN = {
    "rsml": "metadata scene ",
    "scene": "(properties )?(plant )+",
    "plant": "(root )+",
    "root": "(properties )?geometry (functions )?(annotations )?(root )*",
    "geometry": "polyline ",
    "polyline": "(point ){2,}",
    "functions": "(function )*",
    "function": "(sample )+",
    "annotations": "(annotation )*",
    "annotation": "(point )+value software ",
    "property-definitions": "(property-definition )*",
    "property-definition": "label type ",
}
ATTRIBUTES = {"point": "x y( z)?", "sample": "(position )?value", "function": "name domain"}
METADATA = "version unit resolution last-modified software user file-key property-definitions"
DECIMAL = r"-?\d+(\.\d+)?"


def valid_document(export):
    document = ElementTree.fromstring(export.file("rsml"))
    assert sorted(child.tag for child in document[0]) == sorted(METADATA.split())
    assert re.fullmatch(DECIMAL, document.findtext("metadata/resolution"))
    assert re.fullmatch(r"\d{4}(-\d\d){2}T\d\d(:\d\d){2}", document.findtext("*/last-modified"))
    for element in document.iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(CHILDREN.get(element.tag, ".*"), children), element.tag
        assert re.fullmatch(ATTRIBUTES.get(element.tag, ".*"), " ".join(element.attrib))
        if element.tag in ("point", "sample"):
            assert all(re.fullmatch(DECIMAL, value) for value in element.attrib.values())
    return document


def values(elements, names):
    return [[float(element.get(name)) for name in names] for element in elements]


@pytest.mark.parametrize(
    ("scale", "unit", "resolution"),
    [
        (None, "pixel", "1"),
        (Scale(0.5, "µm"), "um", "2"),
        (Scale(0.5, "\u03bcm", 2), "um", "2"),
        (Scale(1e6, "nm"), "nm", "0.000001"),
        (Scale(1e-9, "metres"), "m", "1000000000"),
    ],
    ids=str,
)
def test_it_follows_the_schema_in_any_unit(scale, unit, resolution):
    metadata = valid_document(exported(traced_target(neuron()), scale=scale))[0]
    assert (metadata.findtext("unit"), metadata.findtext("resolution")) == (unit, resolution)


def test_it_is_the_same_each_time_and_its_key_follows_its_content():
    first, second = (exported(traced_target(neuron())) for _ in range(2))
    other = exported(traced_target(neuron(), label="another"))
    assert first.file("rsml") == second.file("rsml")
    assert len({valid_document(each).findtext("*/file-key") for each in (first, other)}) == 2


def test_primaries_share_their_seed_and_keep_their_diameters_and_z():
    first = Line([(50, 10), (10, 90, 4)], radius=[2, 1.5])
    export = exported(traced_target(tracing_of(first, Line([(50, 10), (90, 90)], 0, [1, 0.25]))))
    roots = valid_document(export).findall("scene/plant/root")
    assert [values(root.findall("geometry//point"), "xyz")[-2:] for root in roots] == [
        [[50, 10, 0], [10, 90, 4]],
        [[50, 10, 0], [90, 90, 0]],
    ]
    assert [values(root.iter("sample"), ["value"])[-2:] for root in roots] == [
        [[4], [3]],
        [[2], [0.5]],
    ]


def test_only_the_diameters_that_a_tracing_states_are_written():
    partly = Line([(10, 10), (10, 40), (10, 90)], radius=[np.nan, 2, 1])
    lone, unmeasured = Line([(50, 50)], radius=3), Line([(90, 10), (90, 40)])
    roots = valid_document(exported(traced_target(tracing_of(partly, lone, unmeasured))))
    samples = [values(root.iter("sample"), ["position", "value"]) for root in roots.iter("root")]
    assert sorted(samples) == [[], [[0, 6]], [[30, 4], [80, 2]]]


def test_oblong_pixels_give_other_programs_the_right_length():
    export = exported(
        traced_target(tracing_of(Line([(0, 0), (30, 20)]))), scale=Scale(0.1, "mm", 2)
    )
    document = valid_document(export)
    start, end = np.array(values(document.findall(".//polyline/point"), "xy"))
    length = np.linalg.norm(end - start) / float(document.findtext("*/resolution"))
    assert length == export.length == 5


def test_labels_stay_text():
    text = "<b a=\"1\">&amp; 'µ' ]]>"
    line = Line([(10, 10), (10, 90), (10, 99)], label=[text, text + "2"])
    export = exported(traced_target(tracing_of(line), label=text + "\x01\uffff"))
    document = valid_document(export)
    assert {document.find(f".//{tag}").get("label") for tag in ("plant", "root")} == {text}
    assert [row["label"] for row in export.imported("rsml").rows] == [text, text + "2"]


def test_roots_nest_deeper_than_python_can_recurse():
    depth = sys.getrecursionlimit() + 100
    places = [(5 + n % 180, 5 + n // 180 * 8 + n % 2 * 3) for n in range(depth + 1)]
    lines = [Line(places[:2]), *(Line([places[n + 1]], n) for n in range(1, depth))]
    export = exported(traced_target(tracing_of(*lines)))
    valid_document(export)
    for kind in ("rsml", "swc"):
        assert [row["order"] for row in export.imported(kind).rows] == list(range(depth))


def test_an_item_with_no_target_has_no_file_since_a_scene_needs_a_plant():
    assert not any(path.startswith("rsml") for path in exported().files)
