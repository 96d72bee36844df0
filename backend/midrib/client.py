"""A Python client for a Midrib server."""

import hashlib
import io
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any, Self

import httpx

from midrib.errors import ServerError
from midrib.formats.files.folder_walk import files_to_send
from midrib.formats.stored.model_card import CARD, WEIGHTS

_BATCH_FILES, _BATCH_BYTES = 100, 256 * 2**20
_POLL_SECONDS = 0.3
_BUSY = ("running", "undoing")

JsonObject = dict[str, Any]
AnyPath = str | PathLike[str]
StageCallback = Callable[[str, int, int | None], None]  # the stage, the amount done, and the total


def _ignore_progress(stage: str, done: int, total: int | None) -> None:
    pass


class Client:
    """Calls a server's API. Replies are its JSON. An error, or no reply, raises `ServerError`."""

    def __init__(self, url: str, token: str) -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else None
        self._url = url.rstrip("/")
        self._http = httpx.Client(base_url=f"{self._url}/api/v1", headers=headers, timeout=300)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, body: JsonObject | None = None) -> Any:
        """Call any route under /api/v1. A reply with no content gives None."""
        return self._send(method, path, json=body)

    def datasets(self) -> list[JsonObject]:
        return list(self.request("GET", "/datasets"))

    def create_dataset(self, name: str, **settings: Any) -> JsonObject:
        return dict(self.request("POST", "/datasets", {"name": name, **settings}))

    def progress(self, dataset_id: Any) -> JsonObject:
        return dict(self.request("GET", f"/datasets/{dataset_id}/progress"))

    def upload(
        self,
        dataset_id: Any,
        *paths: AnyPath,
        on_progress: StageCallback = _ignore_progress,
        as_: str = "items",
        **options: Any,
    ) -> JsonObject:
        """Import files, folders and archives. Returns the report once the items are ready.

        With `as_` set to `proposals` or `replacements`, the files go to existing items.
        """
        upload_id = self._send_files(dataset_id, paths, {"as": as_} | options, on_progress)
        return self._report(upload_id, on_progress)

    def preview_upload(
        self,
        dataset_id: Any,
        *paths: AnyPath,
        on_progress: StageCallback = _ignore_progress,
        as_: str = "items",
        **options: Any,
    ) -> JsonObject:
        """Send files, and return what they would do. Confirm or discard the `id` afterwards.

        For replacements, the result's `replacements` says what each item's new shape would cost.
        """
        fields = {"as": as_} | options | {"preview": True}
        upload_id = self._send_files(dataset_id, paths, fields, on_progress)
        route, rows = f"/uploads/{upload_id}", list[JsonObject]()
        while (view := self.request("GET", f"{route}/preview"))["state"] == "previewing":
            counts = view["preview"] or {"read": 0, "total": None}
            on_progress("Reading", counts["read"], counts["total"])
            time.sleep(_POLL_SECONDS)
        if view["failure"]:
            self.discard_upload(upload_id)
            raise ServerError(f"The preview failed. {view['failure']}")
        while page := self.request("GET", f"{route}/replacements?limit=200&offset={len(rows)}"):
            rows += page
        return {"id": upload_id, **view["preview"], "replacements": rows}

    def confirm_upload(
        self, upload_id: Any, *, on_progress: StageCallback = _ignore_progress
    ) -> JsonObject:
        """Carry out a previewed upload. Returns the report once the items are ready."""
        self.request("POST", f"/uploads/{upload_id}/confirm")
        return self._report(upload_id, on_progress)

    def discard_upload(self, upload_id: Any) -> None:
        self.request("DELETE", f"/uploads/{upload_id}")

    def undo_upload(self, upload_id: Any) -> JsonObject:
        """Take back proposals or replacements. The report's notes name what had to stay."""
        self.request("POST", f"/uploads/{upload_id}/undo")
        return self._report(upload_id, _ignore_progress)

    def _send_files(
        self,
        dataset_id: Any,
        paths: Iterable[AnyPath],
        options: JsonObject,
        on_progress: StageCallback,
    ) -> Any:
        folder, files = files_to_send([Path(path) for path in paths])
        route, sent = f"/datasets/{dataset_id}/uploads", 0
        for batch in _batches(files):
            sent += len(batch)
            with ExitStack() as stack:
                parts = [("files", (name, stack.enter_context(_open(p)))) for name, p in batch]
                fields = {"folder": folder, **options, "more": sent < len(files)}
                report = self._send("POST", route, files=parts, data=fields)
            route = f"/uploads/{report['id']}/files"
            on_progress("Sending", sent, len(files))
        return report["id"]

    def _report(self, upload_id: Any, on_progress: StageCallback) -> JsonObject:
        while (report := self.request("GET", f"/uploads/{upload_id}"))["state"] in _BUSY:
            on_progress("Importing", report["imported"] + report["unchanged"], report["total"])
            time.sleep(_POLL_SECONDS)
        if report["state"] == "failed":
            raise ServerError(f"The import failed. {report['failure']}")
        while (progress := self.progress(report["dataset_id"]))["preparing"]:
            on_progress("Preparing", progress["items"] - progress["preparing"], progress["items"])
            time.sleep(_POLL_SECONDS)
        return dict(report)

    def export(
        self,
        dataset_id: Any,
        path: AnyPath,
        *,
        include: Iterable[str] = (),
        dilate: int = 0,
        item: str | None = None,
        on_progress: StageCallback = _ignore_progress,
    ) -> Path:
        """Save a zip of the decided items, or of the one named `item`."""
        parts = include if isinstance(include, str) else ",".join(include)
        query = {"include": parts, "dilate": dilate} | ({"item": item} if item else {})
        partial = Path(f"{path}.partial")
        with self._stream("GET", f"/datasets/{dataset_id}/export", params=query) as response:
            _save(response, partial, None, on_progress)
        return partial.replace(path)

    def download_release(
        self, release_id: Any, path: AnyPath, *, on_progress: StageCallback = _ignore_progress
    ) -> Path:
        """Wait until the release is built, download it, and check its checksum.

        A download that was cut short is resumed.
        """
        while (release := self.request("GET", f"/releases/{release_id}"))["state"] == "building":
            on_progress("Building", 0, None)
            time.sleep(_POLL_SECONDS)
        partial = Path(f"{path}.{str(release['sha256'])[:12]}.partial")
        downloaded = partial.stat().st_size if partial.exists() else 0
        if release["size"] is None or downloaded < release["size"]:
            headers = {"Range": f"bytes={downloaded}-"}
            with self._stream(
                "GET", f"/releases/{release_id}/download", headers=headers
            ) as response:
                _save(response, partial, release["size"], on_progress)
        with partial.open("rb") as file:
            is_intact = hashlib.file_digest(file, "sha256").hexdigest() == release["sha256"]
        if not is_intact:
            partial.unlink()
            raise ServerError("The download does not match the release's checksum. Try again.")
        return partial.replace(path)

    def download_model(
        self, dataset_id: Any, path: AnyPath, *, on_progress: StageCallback = _ignore_progress
    ) -> Path:
        """Save a zip of the dataset's model, which `midrib detect` and `midrib segment` take."""
        partial = Path(f"{path}.partial")
        with self._stream("GET", f"/datasets/{dataset_id}/model/download") as response:
            _save(response, partial, None, on_progress)
        return partial.replace(path)

    def upload_model(self, dataset_id: Any, path: AnyPath) -> JsonObject:
        """Give the dataset a trained model, from its folder or its zip."""
        source = Path(path)
        files = [source / name for name in (CARD, WEIGHTS)] if source.is_dir() else [source]
        with ExitStack() as stack:
            parts = [("files", (file.name, stack.enter_context(file.open("rb")))) for file in files]
            return dict(self._send("POST", f"/datasets/{dataset_id}/model/upload", files=parts))

    def give_model(self, dataset_id: Any, *, to: Any) -> JsonObject:
        """Give a copy of the dataset's model to another dataset."""
        return dict(self.request("POST", f"/datasets/{dataset_id}/model/gifts", {"to": to}))

    def _send(self, method: str, path: str, **options: Any) -> Any:
        with self._stream(method, path, **options) as response:
            if not response.read():
                return None
            if "json" not in response.headers.get("Content-Type", ""):
                raise ServerError(f"{self._url} does not answer as a Midrib server would.")
            return response.json()

    @contextmanager
    def _stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **options) as response:
                if not response.is_success:
                    response.read()
                    raise ServerError(_detail(response), response.status_code)
                yield response
        except httpx.TransportError as error:
            raise ServerError(f"{self._url} cannot be reached: {error}") from error


def _detail(response: httpx.Response) -> str:
    if response.headers.get("Content-Type") == "application/problem+json":
        return str(response.json()["detail"])
    return f"{response.url} answered {response.status_code} {response.reason_phrase}."


def _save(
    response: httpx.Response, path: Path, size: int | None, on_progress: StageCallback
) -> None:
    with path.open("ab" if response.status_code == 206 else "wb") as file:
        for chunk in response.iter_bytes():
            file.write(chunk)
            on_progress("Downloading", file.tell(), size)


def _open(path: Path) -> IO[bytes]:
    """A broken link is sent as an empty file, so that the import's report names it."""
    return path.open("rb") if path.is_file() else io.BytesIO()


def _batches(files: list[tuple[str, Path]]) -> Iterator[list[tuple[str, Path]]]:
    batch, size = [], 0
    for name, path in files:
        batch.append((name, path))
        size += path.stat().st_size if path.is_file() else 0
        if len(batch) == _BATCH_FILES or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
