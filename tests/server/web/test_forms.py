import pytest

from tests.support.shapes import png, star


@pytest.mark.parametrize(
    "part",
    [
        b'name="files"; filename="caf\xe9.png"\r\n\r\n' + png(star()),
        b'name="categories"\r\n\r\ncaf\xe9',
    ],
    ids=["a file's name", "a field"],
)
def test_text_in_a_form_that_is_not_utf_8_is_refused_and_not_mangled(manager, part):
    body = b"--edge\r\nContent-Disposition: form-data; " + part + b"\r\n--edge--\r\n"
    headers = {
        "Authorization": f"Bearer {manager.token}",
        "Content-Type": "multipart/form-data; boundary=edge",
    }
    path = f"/api/v1/datasets/{manager.dataset}/uploads"
    refused = manager.http.post(path, content=body, headers=headers)
    assert refused.status_code == 422
    assert "caf" in refused.json()["detail"]
    assert "not UTF-8" in refused.json()["detail"]
    assert list(manager.items()) == ["star"]
