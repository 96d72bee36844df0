"""The tools with which others check and load a release."""

import json
import os
import subprocess

_LOAD = """
import json, os, sys
import datasets, mlcroissant

loaded = datasets.load_dataset(sys.argv[1])
rows = {
    split: {
        row["name"]: [row["labels"], row["image"].size, row["skeleton"].histogram()[255]]
        for row in table
    }
    for split, table in loaded.items()
}
described = mlcroissant.Dataset(f"{sys.argv[1]}/croissant.json")
records = {own.id: len(list(described.records(own.id))) for own in described.metadata.record_sets}
print(json.dumps({"rows": rows, "records": records}), flush=True)
os._exit(0)  # Arrow's threads now and then abort a Python that is shutting down
"""


def read_by_outside_tools(tools, release, folder):
    """Validates a release's zip. Returns its citation, and what `datasets` and Croissant load."""
    release.extractall(folder / "release")
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(folder / "cache")}

    def run(program, *arguments):
        done = subprocess.run(
            [tools / program, *arguments],
            cwd=folder / "release",
            env=os.environ | offline | {"CROISSANT_CACHE": str(folder / "cache")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "are valid" in run("cffconvert", "--validate")
    run("mlcroissant", "validate", "--jsonld", "croissant.json")
    loaded = json.loads(run("python", "-c", _LOAD, str(folder / "release")))
    return loaded | {"citation": run("cffconvert", "--format", "apalike")}
