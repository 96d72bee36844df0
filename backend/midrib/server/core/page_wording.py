"""Messages that were written for a terminal, as the pages must show them.

A page has no command-line options, and the server's paths are none of its readers' business.
"""

import re

# From its root, and with at least one folder. In quotes it may have spaces.
_ROOT = r"(?:[A-Za-z]:\\|~?/)"
_PATH = re.compile(
    rf"""(?<=['"`]){_ROOT}[^'"`]*[/\\]|(?<![^\s'"`(=]){_ROOT}(?:[^\s'"`]*[/\\]|(?=\w))"""
)
_OPTION = re.compile(r"(?:^|[\s`(])--[a-z][a-z-]*(?:[\s`),]|\.?$)")
# What to do on a page in an option's place. Any other sentence that names one is left out.
# Most are found only in results that earlier versions stored.
_INSTEAD = {
    r",? or give --split\.": ", or choose the split.",
    r"--split (\w+) scores it alone\.": r"Choose the split \1 to score it alone.",
    r"Give --variable .*": "Save each prediction as the only array of its file.",
    r"Try another --seed or --backbone\.": "Try another backbone.",
    r"Make it again with `--include (\w+)`\.": r"Make a release with the part \1.",
}


def without_paths(message: str) -> str:
    """Of each absolute path, only the last name stays."""
    return _PATH.sub("", message)


def without_options(message: str) -> str:
    for pattern, replacement in _INSTEAD.items():
        message = re.sub(pattern, replacement, message)
    sentences = re.split(r"(?<=[.?]) ", message)
    return " ".join(part for part in sentences if not _OPTION.search(part)) or message
