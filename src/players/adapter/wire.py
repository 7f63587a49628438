"""JSON without the `json` package, whose import takes a quarter of a short sealed game."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner
from types import SimpleNamespace

from parlour._turn import Json

DEFAULTS = SimpleNamespace(
    strict=True,
    object_hook=None,
    object_pairs_hook=None,
    parse_float=float,
    parse_int=int,
    parse_constant=float,
)
scan = make_scanner(DEFAULTS)  # type: ignore[arg-type]


def loads(line: str) -> Json:
    message: Json = scan(line, 0)[0]
    return message


def dumps(answer: Json) -> str:
    """An object whose values are strings, numbers, `True` or `None`."""
    pairs = (f'"{key}": {scalar(value)}' for key, value in answer.items() if value is not None)
    return "{" + ", ".join(pairs) + "}"


def scalar(value: object) -> str:
    return encode_basestring_ascii(value) if isinstance(value, str) else str(value).lower()
