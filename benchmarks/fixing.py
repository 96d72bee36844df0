"""Times fixes on the COCO photographs that have the most targets, through a real server.

A simulated volunteer cuts across the largest targets of each, and undoes each cut. They do so once
on an idle server, and once while an import keeps its job workers busy.
"""

import json
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from tests.support.fixing import fix
from tests.support.servers import serving
from tests.support.shapes import png, star, zipped

_PHOTOGRAPHS = 6
_TARGETS = 3  # of each
_IMPORTED = 1500
_READING_SECONDS = 10  # what a volunteer takes to get from a ready dataset to their first stroke


def busiest(coco: Path) -> dict[str, bytes]:
    document = json.loads(next(coco.rglob("instances*.json")).read_bytes())
    counts = Counter(annotation["image_id"] for annotation in document["annotations"])
    chosen = dict(counts.most_common(_PHOTOGRAPHS))
    document["images"] = [image for image in document["images"] if image["id"] in chosen]
    document["annotations"] = [a for a in document["annotations"] if a["image_id"] in chosen]
    names = [image["file_name"] for image in document["images"]]
    files = {name: next(coco.rglob(name)).read_bytes() for name in names}
    return files | {"instances.json": json.dumps(document).encode()}


def time_fixes(person: Any) -> list[float]:
    seconds = []
    while task := person.next_task():
        areas = [target["axis"]["area"] for target in task["targets"]]
        for position in np.argsort(areas)[-_TARGETS:].tolist():
            y = float(np.median(task["targets"][position]["axis"]["y"]))
            cut = {"tool": "knife", "points": [[-1, y], [task["item"]["width"], y]]}
            for strokes in ([cut], []):
                start = time.perf_counter()
                task = fix(person, task, position, strokes, restores=not strokes)
                seconds.append(time.perf_counter() - start)
        person.ok("PUT", f"/tasks/{task['id']}/skip")
    return seconds


def report(name: str, seconds: list[float]) -> None:
    first, median, most = (1000 * s for s in (seconds[0], np.median(seconds), max(seconds)))
    print(
        f"{name}: {len(seconds)} fixes, first {first:.0f}, median {median:.0f}, most {most:.0f} ms"
    )


def main(coco: Annotated[Path, typer.Argument(help="Photographs and their instances.")]) -> None:
    files = busiest(coco)
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), workers=2) as server:
        admin = server.admin()
        idle, busy = (admin.with_dataset(files, source="image_and_shape") for _ in range(2))
        print("Targets:", sorted(item["target_count"] for item in idle.items().values()))
        time.sleep(_READING_SECONDS)
        report("Idle", time_fixes(idle.invite("first")))

        person, importing = busy.invite("second"), admin.with_dataset()
        shapes = zipped({f"{n}.png": png(star(5 + n % 7, 301 + n // 7)) for n in range(_IMPORTED)})
        importing.ok("POST", "~/uploads", files=[("files", ("shapes.zip", shapes))])
        server.wait_for_jobs(lambda: importing.items(state="open", limit=1))
        report("During an import", time_fixes(person))
        print("Items still being prepared:", importing.ok("GET", "~/progress")["preparing"])


if __name__ == "__main__":
    typer.run(main)
