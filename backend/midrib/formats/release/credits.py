"""Who made a release, from what, and on which terms."""

import re
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, StringConstraints

from midrib.formats.files.names import normal_label

# SPDX identifiers that the schema of CITATION.cff 1.2.0 knows.
LICENCES = (
    *(f"CC-BY{terms}-4.0" for terms in ("", "-SA", "-NC", "-NC-SA", "-ND", "-NC-ND")),
    *("CC0-1.0", "ODC-By-1.0", "ODbL-1.0", "PDDL-1.0", "CDLA-Permissive-1.0", "CDLA-Sharing-1.0"),
    *("MIT", "Apache-2.0", "BSD-3-Clause"),
)


def _spdx(licence: str) -> str:
    typed = licence.casefold().replace(" ", "-")
    return next((known for known in LICENCES if known.casefold() == typed), licence)


def _orcid(text: str) -> str:
    found = re.fullmatch(
        r"(?:(?:HTTPS?://)?ORCID\.ORG/)?((?:[0-9]{4}-){3}[0-9]{3}[0-9X])", text.upper()
    )
    if text and not found:
        raise ValueError("must be in the form 0000-0002-1825-0097")
    return f"https://orcid.org/{found[1]}" if found else ""


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("cannot be blank")
    return text


def _address(text: str) -> str:
    if text and not is_address(text):
        raise ValueError("must be an address that starts with https://")
    return text


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"https?://[\w\-.~:/?#@!$&'()*+,;=%]+", text, re.ASCII))


_CreditLine = Annotated[str, StringConstraints(max_length=300), AfterValidator(normal_label)]
_Markdown = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=20_000, pattern=r"^[^\x00]*$")
]


class Author(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: Annotated[_CreditLine, AfterValidator(_not_blank)] = Field(
        description="A person's family name, or an organisation's name."
    )
    given_names: _CreditLine = Field(default="", description="Empty for an organisation.")
    affiliation: _CreditLine = ""
    orcid: Annotated[_CreditLine, AfterValidator(_orcid)] = ""

    @property
    def full_name(self) -> str:
        return f"{self.given_names} {self.name}".strip()


class Credits(BaseModel):
    authors: list[Author] = Field(default_factory=list, max_length=200)
    licence: Annotated[_CreditLine, AfterValidator(_spdx)] = Field(
        default="",
        validation_alias=AliasChoices("licence", "license"),
        description="An SPDX identifier such as `CC-BY-4.0`, an address, or a few words.",
    )
    description: _Markdown = ""
    sources: _Markdown = Field(default="", description="Who owns the pictures, and on what terms.")
    url: Annotated[_CreditLine, AfterValidator(_address)] = Field(
        default="", description="Where readers will find it, such as its DOI's address."
    )

    @property
    def licence_url(self) -> str | None:
        if self.licence in LICENCES:
            return f"https://spdx.org/licenses/{self.licence}.html"
        return self.licence if is_address(self.licence) else None
