"""Checks of arguments, each of which raises a `ValueError` that names the argument."""

import inspect
import os
import reprlib
from collections.abc import Collection
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

LARGEST = 2**64 - 1
MOST_IN_A_BATCH = 65_536


def wrong(name: str, wanted: str, value: object) -> ValueError:
    return ValueError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def whole(name: str, value: Any, least: int = 0, most: int = LARGEST) -> int:
    """An integer, which may be written as `1e6` is."""
    if not _is_number(value) or value % 1 != 0:
        raise wrong(name, "a whole number", value)
    if not least <= int(value) <= most:
        raise wrong(name, f"at least {least:,}" if value < least else f"at most {most:,}", value)
    return int(value)


def whole_or_none(name: str, value: object, least: int = 0, most: int = LARGEST) -> int | None:
    return None if value is None else whole(name, value, least, most)


def threads(value: object) -> int | None:
    return whole_or_none("threads", value, 1, 1024)


def number(name: str, value: Any) -> float:
    if not _is_number(value) or abs(value) > LARGEST:
        raise wrong(name, "a finite number", value)
    return float(value)


def within(name: str, value: Any, least: float, most: float) -> float:
    if not least <= number(name, value) <= most:
        raise wrong(name, f"{least:,} to {most:,}", value)
    return float(value)


def _is_number(value: Any) -> bool:
    """Whether it is a finite real number. `math.isfinite` would overflow on a huge integer."""
    return isinstance(value, Real) and not isinstance(value, bool) and value - value == 0


def flag(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise wrong(name, "True or False", value)
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, "a string", value)
    return value


def path(name: str, value: object) -> str:
    if not isinstance(value, (str, os.PathLike)) or not os.fspath(value):
        raise wrong(name, "a path", value)
    return os.path.expanduser(os.fsdecode(value))


def one_of(name: str, value: T, choices: Collection[object]) -> T:
    if not isinstance(value, (str, type(None))) or value not in choices:
        raise wrong(name, f"one of {', '.join(map(repr, choices))}", value)
    return value


def array(name: str, value: Any) -> NDArray[Any]:
    """Numbers in any container, PyTorch's tensors among them."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        # NumPy has no type for some of PyTorch's floats.
        value = value.double() if value.is_floating_point() else value
    try:
        numbers = np.asarray(value)
    except ValueError as cause:
        raise wrong(name, "an array, with rows of one length", value) from cause
    if numbers.dtype.kind in "biuf":
        return numbers
    # JAX adds this type to NumPy.
    if numbers.dtype.name == "bfloat16":
        return numbers.astype(np.float32)
    raise wrong(name, "an array of numbers", value)


def arguments(function: Any, counts: list[int], name: str, wanted: str) -> int:
    """The first of `counts` that `function` can be called with."""
    if not callable(function):
        raise wrong(name, f"a function of {wanted}", function)
    try:
        signature = inspect.signature(function)
    except ValueError:
        # A compiled function need not say what it takes.
        return counts[0]
    for count in counts:
        try:
            signature.bind(*range(count))
        except TypeError:
            continue
        return count
    raise ValueError(f"{name} must take {wanted}, but {label_of(function)} takes {signature}")


def label_of(function: Any) -> str:
    """What results call a player that was given no label."""
    function = getattr(function, "func", function)
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
