"""The command line's explanations, in Python's terms."""

import re

_KEYWORDS = {"opponent": "opponents"}
_SWITCHES = {"adjust-luck", "force", "from-zero", "rounds"}

# A flag matches only after one of these words, so that flags in a `cmd:` spec are left alone.
_FLAG = re.compile(
    r"(?P<lead>\b(?:add|after|and|give|given;|limit:|lower|or|out|[Rr]aise|set|that|use|with)\s)"
    r"--(?P<flag>adjust-luck|against|alpha|beta|column|discards|drawn|elo[01]|force|from-zero|games?"
    r"|max-games|move-time|opponent|out|rounds|seed|stock|table|top|totals)"
    r"\b(?: (?P<value>\d+|DIR|racko))?"
)


def in_python_terms(text: str) -> str:
    """`text` with each flag as a keyword argument."""
    return _FLAG.sub(_keyword, text)


def _keyword(found: re.Match[str]) -> str:
    value = "True" if found["flag"] in _SWITCHES else found["value"] or ""
    value = '"racko"' if value == "racko" else value
    return f"{found['lead']}{_KEYWORDS.get(found['flag'], found['flag']).replace('-', '_')}={value}"
