import numba

from midrib.skeleton.kernels import compiler


def test_machine_code_is_shared_by_equal_sources_under_one_numba(tmp_path, monkeypatch):
    def folder(install, source):
        (tmp_path / install).mkdir()
        (tmp_path / install / "kernel.py").write_text(source)
        return compiler._cache_for(tmp_path / install)

    first = folder("first", "a = 1")
    assert folder("elsewhere", "a = 1") == first
    assert folder("edited", "a = 2") != first
    monkeypatch.setattr(numba, "__version__", "0.1")
    assert folder("older", "a = 1") != first
