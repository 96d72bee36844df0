"""Field types that several features' schemas share."""

import unicodedata
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from midrib.formats.files.names import normal_label
from midrib.limits import MAX_LABEL_LENGTH

LARGEST_INTEGER = 2**31 - 1


# A context for validating what is stored already, which must open even if it breaks a later limit.
STORED = object()


def _one_line(value: object, check: ValidatorFunctionWrapHandler, info: ValidationInfo) -> str:
    if info.context is STORED and isinstance(value, str):
        return value
    text = check(value)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise ValueError("must be one line of printable text")
    # The normal form can be longer. It is what gets stored, so it must fit the limits too.
    return str(check(unicodedata.normalize("NFC", text)))


OneLine = WrapValidator(_one_line)
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120), OneLine
]
ItemLabel = Annotated[
    str, StringConstraints(max_length=MAX_LABEL_LENGTH), OneLine, AfterValidator(normal_label)
]
WebAddress = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^https?://[!-~]+$")
]
Username = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64), OneLine
]
Prose = Annotated[str, StringConstraints(max_length=20_000, pattern=r"^[^\x00]*$")]
Count = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
Share = Annotated[float, Field(ge=0, le=1)]


class Schema(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True, allow_inf_nan=False
    )
