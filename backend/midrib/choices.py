"""The named choices that commands, routes and functions share."""

from typing import Literal

Method = Literal["autoske", "dce", "bpr"]
Holes = Literal["small", "keep", "fill"]
Foreground = Literal["auto", "light", "dark"]
Rule = Literal["hints", "median", "merged", "majority"]
Part = Literal["mat", "thumb"]
