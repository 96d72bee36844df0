import zipfile

import pytest

from midrib.formats import sources
from tests.support.reading import read
from tests.support.shapes import png, star, zipped


@pytest.mark.parametrize(
    ("limit", "words"),
    [("MAX_FILES", "limit of 2 files"), ("MAX_EXPANDED_BYTES", "expands to over the limit")],
)
def test_a_zip_over_a_limit_is_refused_before_any_of_it_is_read(monkeypatch, limit, words):
    archive = zipped({f"{name}.png": png(star()) for name in "abc"})
    monkeypatch.setattr(sources, limit, 2)
    monkeypatch.delattr(zipfile.ZipExtFile, "read")
    assert words in read({"many.zip": archive}, "shape").refusals["many.zip"]


def test_one_corrupt_member_costs_only_itself():
    data = png(star())
    archive = zipped({"a.png": data, "b.png": data}).replace(data[50:60], bytes(10), 1)
    result = read({"two.zip": archive}, "shape")
    assert (list(result.targets), list(result.refusals)) == (["b.png"], ["a.png"])
