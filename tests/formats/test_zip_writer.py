import io
import zipfile

from midrib.formats.files import zip_writer
from midrib.formats.files.zip_writer import ZipStream


def test_after_starting_over_only_changed_files_are_sent_again(monkeypatch):
    monkeypatch.setattr(zip_writer, "_CHUNK", 1)  # so that each file goes out at once
    stream = ZipStream()
    first = {"same.png": b"unchanged", "changed.png": b"before", "gone.png": b"deleted"}
    sent = b"".join(stream.add(first.items(), {"same.png": "a", "changed.png": "b"}))
    stream.start_over()
    second = {"same.png": b"unchanged", "changed.png": b"after"}
    sent += b"".join(stream.add(second.items(), {"same.png": "a", "changed.png": "c"}))
    sent += stream.finish()
    with zipfile.ZipFile(io.BytesIO(sent)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == second
    assert sent.count(b"unchanged") == 1
