"""Parses JSON, XML and text files from users, with errors that users can understand."""

import json
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree

from pydantic import AfterValidator, BaseModel, ValidationError

from midrib.errors import InputError
from midrib.formats.files.names import normal_label

NormalLabel = Annotated[str, AfterValidator(normal_label)]
_Document = TypeVar("_Document", bound=BaseModel)


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except UnicodeDecodeError as error:
        raise InputError("It is not Unicode text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid JSON: {error}.") from error


def parse_xml(data: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        if "invalid token" in str(error):  # this is also what the parser calls a wrong encoding
            decode_text(data)
        raise InputError(f"It is not valid XML: {error}.") from error


def decode_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("It is not UTF-8 text. Save it as UTF-8.") from error


def validated(model: type[_Document], document: object, kind: str) -> _Document:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise InputError(f"It is not valid {kind}: {where}: {fault['msg']}.") from error
