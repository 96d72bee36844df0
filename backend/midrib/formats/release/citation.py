"""Writes a release's citation, as `CITATION.cff` and as BibTeX."""

import re
import unicodedata
from collections.abc import Mapping

import yaml

from midrib.formats.release.card import Card
from midrib.formats.release.credits import LICENCES, Author

_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}  # BibTeX counts escaped ones too
_TEX |= {mark: f"\\{mark}" for mark in "&%$#_"}


def authors_of(card: Card) -> list[Author]:
    """Both formats need at least one author, and CITATION.cff allows no author twice."""
    nameless = Author.model_construct(name=f"The contributors to {card.dataset}")
    return list(dict.fromkeys(card.authors)) or [nameless]


def encode_cff(card: Card) -> bytes:
    is_spdx = card.licence in LICENCES
    document = {
        "cff-version": "1.2.0",
        "message": "If you use this dataset, please cite it as below.",
        "type": "dataset",
        "title": card.dataset,
        "version": card.release,
        "date-released": card.date,
        "authors": list(
            {str(author): author for author in map(_cff_author, authors_of(card))}.values()
        ),
        "abstract": card.summary,
        "license": card.licence if is_spdx else None,
        "license-url": None if is_spdx else card.licence_url,
        "url": card.url,
    }
    return yaml.dump(
        _without_empty(document), Dumper=_QuotingDumper, sort_keys=False, allow_unicode=True
    ).encode()


def as_bibtex(card: Card) -> str:
    authors, year = authors_of(card), card.date[:4]
    fields = {
        "author": " and ".join(map(_bibtex_author, authors)),
        "title": f"{{{_as_tex(card.dataset)}}}",
        "year": year,
        "version": _as_tex(card.release),
        "note": f"Release {_as_tex(card.release)}",
        "url": card.url,
    }
    named = f"{authors[0].name if card.authors else ''}{year}{card.dataset.split()[0]}"
    key = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", named).lower())
    lines = (f"  {name} = {{{value}}}," for name, value in _without_empty(fields).items())
    return "\n".join([f"@misc{{{key},", *lines, "}"])


class _QuotingDumper(yaml.SafeDumper):
    """PyYAML leaves `1e3` and `08` bare, which the YAML 1.2 of CFF's tools reads as numbers."""


_QuotingDumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+.0-9][\w.+-]*$"), list("-+.0123456789")
)


def _cff_author(author: Author) -> dict[str, object]:
    if not author.given_names:
        return _without_empty({"name": author.name, "orcid": author.orcid})
    names = {"family-names": author.name, "given-names": author.given_names}
    return _without_empty({**names, "affiliation": author.affiliation, "orcid": author.orcid})


def _bibtex_author(author: Author) -> str:
    """Braces keep a comma or an `and` within a name from dividing it."""
    name, given = _as_tex(author.name), _as_tex(author.given_names)
    if not given:
        return f"{{{name}}}"
    divides = re.compile(r",|\band\b", re.IGNORECASE).search
    return ", ".join(f"{{{part}}}" if divides(part) else part for part in (name, given))


def _as_tex(text: str) -> str:
    return "".join(_TEX.get(character, character) for character in text)


def _without_empty(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
