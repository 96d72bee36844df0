"""Rewords error messages that were written for a terminal, so that a page can show them.

Library code words each message once, for the command line. The server removes its own file paths,
and the advice about options that neither its pages nor its API have. The options of an import do
exist there, so those messages pass unchanged. The frontend's optionLabels.ts names their controls.
"""

import re

# Matches the folders of an absolute path. A path in quotes may contain spaces.
_ROOT = r"(?:[A-Za-z]:\\|~?/)"
_PATH = re.compile(
    rf"""(?<=['"`]){_ROOT}[^'"`]*[/\\]|(?<![^\s'"`(=]){_ROOT}(?:[^\s'"`]*[/\\]|(?=\w))"""
)
_OPTION = re.compile(r"(?:^|[\s`(])--[a-z][a-z-]*(?:[\s`),]|\.?$)")
# What a page says instead of an option. Any other sentence that names an option is left out.
# Results are stored with their messages, so this also has wordings that earlier versions used.
_PAGE_ADVICE = {
    r"([Cc]hoose) --split\b": r"\1 the split",
    r",? or give --split\.": ", or choose the split.",
    r"--split (\w+) scores it alone\.": r"Choose the split \1 to score it alone.",
    r"Give --variable .*": "Save each prediction as the only array of its file.",
    r"Try another --seed or --backbone\.": "Try another backbone.",
    r"Make it again with `--include (\w+)`\.": r"Make a release with the part \1.",
}


def without_paths(message: str) -> str:
    """Shortens each absolute path to its file name."""
    return _PATH.sub("", message)


def without_options(message: str) -> str:
    """Replaces or removes each sentence that names a command-line option."""
    for pattern, replacement in _PAGE_ADVICE.items():
        message = re.sub(pattern, replacement, message)
    sentences = re.split(r"(?<=[.?]) ", message)
    return " ".join(part for part in sentences if not _OPTION.search(part)) or message
