"""The command line's explanations, in Python's terms."""

import re

_SWITCHES = {"force", "from-zero"}

# The word ahead of a flag tells it from one in a user's own `cmd:` spec.
_FLAG = re.compile(
    r"(?P<lead>\b(?:add|after|and|give|given;|limit:|lower|[Rr]aise|set|that|use|with)\s)"
    r"--(?P<flag>against|alpha|beta|column|elo[01]|force|from-zero|games|max-games|move-time|out"
    r"|seed|table)\b(?: (?P<value>\d+|DIR))?"
)


def in_python_terms(text: str) -> str:
    """`text` with each flag as a keyword argument."""
    return _FLAG.sub(_keyword, text)


def _keyword(found: re.Match[str]) -> str:
    value = "True" if found["flag"] in _SWITCHES else found["value"] or ""
    return f"{found['lead']}{found['flag'].replace('-', '_')}={value}"
