"""The settings by which a mask is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from midrib.choices import READING_VERSION, Foreground, MaskMode
from midrib.formats.importing.options import ImportOptions, parse_values


@dataclass(frozen=True)
class MaskRules:
    foreground: Foreground = "auto"
    masks: MaskMode = "auto"
    values: Sequence[int] = ()
    # `masks` is only a default, so a picture that looks like a photograph is refused.
    is_masks_implied: bool = False
    min_area: int = 0  # a smaller target is ignored
    is_network: bool = False
    version: int = READING_VERSION

    @classmethod
    def of(cls, options: ImportOptions) -> "MaskRules":
        return cls(
            options.foreground,
            options.masks,
            parse_values(options.values),
            options.is_masks_implied,
            options.min_area,
            is_network=options.structure != "shape",
        )

    @property
    def may_ask(self) -> bool:
        """Whether nobody has said what the mask holds."""
        return self.is_masks_implied or self.masks == "auto"

    @property
    def is_current(self) -> bool:
        """The first version had no `all`, so no stored shape depends on how it would read that."""
        return self.version > 1 or self.masks == "all"
