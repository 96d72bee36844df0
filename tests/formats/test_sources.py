import gzip
import io
import resource
import tarfile
import zipfile

import psutil
import pytest

from midrib import limits
from midrib.formats.files import file_listing, spool
from tests.support.reading import read, read_listing
from tests.support.shapes import png, star, zipped


@pytest.mark.parametrize(
    ("limit", "words"),
    [("MAX_FILES", "limit of 2 files"), ("MAX_EXPANDED_BYTES", "expands to over the limit")],
)
def test_a_zip_over_a_limit_is_refused_before_any_of_it_is_read(monkeypatch, limit, words):
    archive = zipped({f"{name}.png": png(star()) for name in "abc"})
    monkeypatch.setattr(file_listing, limit, 2)
    monkeypatch.delattr(zipfile.ZipExtFile, "read")
    assert words in read({"many.zip": archive}, "shape").refusals["many.zip"]


def test_one_corrupt_member_costs_only_itself():
    data = png(star())
    archive = zipped({"a.png": data, "b.png": data}).replace(data[50:60], bytes(10), 1)
    result = read({"two.zip": archive}, "shape")
    assert (list(result.targets), list(result.refusals)) == (["b.png"], ["a.png"])


STAR = png(star(5, 41))


def tarred(files, mode="w:gz"):
    """Text in place of bytes is where a link leads."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
            else:
                member.size = len(content)
            archive.addfile(member, io.BytesIO(content) if member.size else None)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"all.TAR.GZ": tarred({"./x/a.png": STAR, "x/._a.png": b"junk"})},
        {"all.tar": tarred({".store/1": STAR, "x/a.png": "../.store/1"}, "w")},
        {"all.tar.xz": tarred({"part.zip": zipped({"x/a.png": STAR})}, "w:xz")},
        {"all.zip": zipped({"part.zip": zipped({"x/a.png": STAR})})},
        {"all.zip": zipped({"part.tgz": tarred({"x/a.png.gz": gzip.compress(STAR)})})},
    ],
)
def test_every_archive_gives_the_same_item(files):
    assert read(files, "shape").areas() == {"x/a.png": [star(5, 41).sum()]}


def test_an_archive_that_cannot_be_read_says_why(monkeypatch):
    nested = zipped({"a.png": STAR})
    for _ in range(4):
        nested = zipped({"inner.zip": nested})
    files = {"deep.zip": nested, "cut.tgz": tarred({"a.png": STAR})[:90], "b.png.gz": STAR}
    files |= {"link.tar": tarred({"c.png": "/etc/hostname", "d.png": STAR})}
    refusals = read(files, "shape").refusals
    assert refusals.keys() == {"inner.zip", "cut.tgz", "b.png", "c.png"}
    assert "4 archives deep" in refusals["inner.zip"]
    monkeypatch.setattr(spool, "MAX_UNPACKED_BYTES", len(STAR))
    assert "Unpack it first" in read({"e.tgz": tarred({"a": STAR, "b": STAR})}).refusals["e.tgz"]


def test_a_member_is_refused_from_its_declared_size(monkeypatch):
    archive = zipped({"a.png": STAR})
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(STAR) - 1)
    monkeypatch.setattr(zipfile.ZipExtFile, "read", lambda *_: pytest.fail("It was read."))
    assert "over the limit" in read({"big.zip": archive}, "shape").refusals["a.png"]


def test_links_to_folders_are_followed_once_and_a_broken_one_is_named(tmp_path):
    for name in ("set/own", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.png").write_bytes(STAR)
    links = {"set/far": "../elsewhere", "set/alias": "own", "set/up": "..", "set/gone.png": "x"}
    for link, target in (links | {"elsewhere/back": "../set", "elsewhere/self": "."}).items():
        (tmp_path / link).symlink_to(target)
    with file_listing.FileListing() as listing:
        result = read_listing(listing.add_path(tmp_path / "set"), "shape")
    assert (list(result.targets), list(result.refusals)) == (
        ["far/a.png", "own/a.png"],
        ["gone.png"],
    )


def test_hundreds_of_zips_need_few_open_files(tmp_path):
    for number in range(200):
        (tmp_path / f"{number}.zip").write_bytes(zipped({f"{number}.png": STAR}))
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (psutil.Process().num_fds() + 64, usual[1]))
    try:
        with file_listing.FileListing() as listing:
            result = read_listing(listing.add_path(tmp_path), "shape")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
    assert len(result.areas()) == 200
    assert {place.label for place in result.named_items.values()} == {""}
