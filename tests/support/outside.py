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
records = {s.id: len(list(described.records(s.id))) for s in described.metadata.record_sets}
targets = [
    [row[f"targets/{column}"].decode() for column in ("name", "label")]
    for row in described.records("targets")
]

# No record set reads the folders, so one is added for each, as a user of them would.
document = json.load(open("croissant.json"))
folders = [part["@id"] for part in document["distribution"] if part["@type"] == "cr:FileSet"]
for name in folders:
    source = {"fileSet": {"@id": name}, "extract": {"fileProperty": "fullpath"}}
    field = {"@type": "cr:Field", "@id": f"{name}s/path", "dataType": "sc:Text", "source": source}
    document["recordSet"].append({"@type": "cr:RecordSet", "@id": f"{name}s", "field": [field]})
json.dump(document, open("with_folders.json", "w"))
described = mlcroissant.Dataset(f"{sys.argv[1]}/with_folders.json")
files = [row[f"{name}s/path"].decode() for name in folders for row in described.records(f"{name}s")]
found = {"rows": rows, "records": records, "targets": targets, "files": files}
print(json.dumps(found), flush=True)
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
