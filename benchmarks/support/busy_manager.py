"""A manager who imports and exports without a break, on the clients' event loop."""

import asyncio
import io
import json
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp


@dataclass
class TransferTotals:
    imported_items: int = 0
    exports: int = 0
    exported_bytes: int = 0


@asynccontextmanager
async def importing_and_exporting(
    url: str, token: str, exported: int, shapes: bytes, faults: Counter[str]
) -> AsyncIterator[TransferTotals]:
    """An import and an export are under way for as long as the block runs."""
    moved = TransferTotals()

    async def call(method: str, path: str, **options: Any) -> Any:
        async with session.request(method, f"/api/v1{path}", **options) as response:
            return json.loads(await response.read())

    async def import_once() -> None:
        dataset = f"/datasets/{(await call('POST', '/datasets', json={'name': 'More'}))['id']}"
        form = aiohttp.FormData()
        form.add_field("files", io.BytesIO(shapes), filename="shapes.zip")
        upload = f"/uploads/{(await call('POST', f'{dataset}/uploads', data=form))['id']}"
        before, is_done = moved.imported_items, False
        while not is_done:
            await asyncio.sleep(1)
            is_unpacked = (await call("GET", upload))["state"] != "running"
            progress = await call("GET", f"{dataset}/progress")
            moved.imported_items = before + progress["items"] - progress["preparing"]
            is_done = is_unpacked and not progress["preparing"]

    async def export_once() -> None:
        async with session.get(f"/api/v1/datasets/{exported}/export?include=thumb") as response:
            async for chunk in response.content.iter_any():
                moved.exported_bytes += len(chunk)
        moved.exports += 1

    async def repeat(name: str, action: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await action()
            except (aiohttp.ClientError, TimeoutError) as error:
                faults[f"{getattr(error, 'status', type(error).__name__)} in an {name}"] += 1
            await asyncio.sleep(0.1)

    headers = {"Authorization": f"Bearer {token}"}
    async with (
        aiohttp.ClientSession(url, headers=headers, raise_for_status=True) as session,
        asyncio.TaskGroup() as group,
    ):
        actions = {"import": import_once, "export": export_once}
        drivers = [group.create_task(repeat(*named)) for named in actions.items()]
        yield moved
        for driver in drivers:
            driver.cancel()
