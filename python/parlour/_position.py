"""A position of Rack-O, as `analyse` takes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict

from parlour import _checks

LARGEST = 2**32 - 1


class PositionOptions(TypedDict, total=False):
    """The keyword arguments that describe one."""

    rack: Iterable[int]
    top: int | None
    discards: Iterable[int]
    drawn: int | None
    taken: int | None
    declare: bool
    opponents: Iterable[Iterable[int | Literal["x"] | None]]
    stock: Iterable[int]
    totals: Iterable[int]
    table: int
    worlds: int
    seed: int


@dataclass(frozen=True)
class Position:
    """What the compiled module takes."""

    rack: list[int]
    top: int | None
    discards: list[int]
    drawn: int | None
    taken: int | None
    declare: bool
    opponents: list[str]
    stock: list[int]
    totals: list[int]
    table: int | None
    worlds: int | None
    seed: int | None

    @classmethod
    def checked(cls, options: PositionOptions) -> "Position":
        def number(name: str) -> int | None:
            return _checks.whole_or_none(name, options.get(name))

        def numbers(name: str) -> list[int]:
            values = _list(name, options.get(name, []))
            return [_checks.whole(f"each of {name}", value, most=LARGEST) for value in values]

        racks = [
            _list("each of opponents", it)
            for it in _list("opponents", options.get("opponents", []))
        ]
        return cls(
            rack=numbers("rack"),
            top=number("top"),
            discards=numbers("discards"),
            drawn=number("drawn"),
            taken=number("taken"),
            declare=_checks.flag("declare", options.get("declare", False)),
            opponents=[" ".join("." if it is None else str(it) for it in rack) for rack in racks],
            stock=numbers("stock"),
            totals=numbers("totals"),
            table=number("table"),
            worlds=number("worlds"),
            seed=number("seed"),
        )


def _list(name: str, values: object) -> list[object]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise _checks.wrong(name, "a list", values)
    return list(values)
