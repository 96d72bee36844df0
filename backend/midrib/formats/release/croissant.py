"""`croissant.json`: a release in MLCommons' Croissant 1.0, which dataset search engines read."""

import json
from collections.abc import Mapping
from typing import Any

from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.parquet import PICTURES
from midrib.formats.release.card import Card
from midrib.formats.release.citation import as_bibtex, authors_of
from midrib.formats.release.credits import Author
from midrib.formats.release.target_table import TARGET_COLUMNS, TARGET_TABLE

_TERMS = (
    *("citeAs", "column", "equivalentProperty", "extract", "field", "fileProperty", "fileObject"),
    *("fileSet", "format", "includes", "isLiveDataset", "jsonPath", "key", "md5", "parentField"),
    *("path", "recordSet", "references", "regex", "repeated", "replace", "samplingRate"),
    *("separator", "source", "subField", "transform"),
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: {"@id": f"cr:{term}", "@type": "@json"} for term in ("data", "examples")},
    **{term: f"cr:{term}" for term in _TERMS},
}
_FOLDERS = {
    "shape": ("png", "image/png", "Each item's objects, as 255."),
    "skeleton": ("png", "image/png", "Each item's skeletons, as 255."),
    "graph": ("json", "application/json", "Each item's targets, with their branches and radii."),
}


def encode_croissant(card: Card, manifest: Manifest, tables: Mapping[str, str]) -> bytes:
    """`tables` has the paths of the release's Parquet files, by split."""

    def file(path: str, media_type: str) -> dict[str, Any]:
        fields = {"contentUrl": path, "encodingFormat": media_type, "sha256": manifest.files[path]}
        return _node("cr:FileObject", path, **fields)

    # In mlcroissant `**/` needs a folder, and in other readers `*` stops at one.
    folders = [
        _node(
            "cr:FileSet",
            name,
            description=text,
            encodingFormat=kind,
            includes=[f"{name}/*.{end}", f"{name}/**/*.{end}"],
        )
        for name, (end, kind, text) in _FOLDERS.items()
    ]
    rows = {"name": TARGET_COLUMNS["name"]} | {
        column: ("ImageObject", f"Its {column}.") for column in PICTURES
    }
    document = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": card.dataset,
        "version": card.release,
        "datePublished": card.date,
        "description": card.summary,
        "creator": list(map(_creator, authors_of(card))),
        "license": card.licence_url or card.licence,
        "url": card.url,
        "creditText": card.sources,
        "citeAs": as_bibtex(card),
        "distribution": [
            file("measures.csv", "text/csv"),
            *(file(path, "application/x-parquet") for path in (TARGET_TABLE, *tables.values())),
            *folders,
        ],
        "recordSet": [
            _records("targets", TARGET_TABLE, TARGET_COLUMNS),
            *(_records(split, path, rows) for split, path in tables.items()),
        ],
    }
    given = {name: value for name, value in document.items() if value}
    return json.dumps(given, indent=1, ensure_ascii=False).encode()


def _creator(author: Author) -> dict[str, str]:
    kind = "sc:Person" if author.given_names else "sc:Organization"
    return {"@type": kind, "name": author.full_name} | (
        {"url": author.orcid} if author.orcid else {}
    )


def _records(name: str, path: str, columns: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    fields = []
    for column, (kind, text) in columns.items():
        source: dict[str, Any] = {"fileObject": {"@id": path}, "extract": {"column": column}}
        source |= {"transform": {"jsonPath": "bytes"}} if kind == "ImageObject" else {}
        properties = {"description": text, "dataType": f"sc:{kind}", "source": source}
        fields.append(_node("cr:Field", f"{name}/{column}", **properties))
    return _node("cr:RecordSet", name, field=fields)


def _node(kind: str, name: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind, "@id": name, "name": name, **properties}
