"""Which of a file's callables is the agent, and which arguments it gets."""

from __future__ import annotations

import dis
import inspect
from typing import Any, Callable

from remarks import Remarks

Function = Callable[..., object]


class Agent:
    """The callable called `name`, or else the last, which is the one that Kaggle takes."""

    def __init__(self, namespace: dict[str, Any], name: str | None, remarks: Remarks) -> None:
        callables = {key: value for key, value in namespace.items() if callable(value)}
        if not callables:
            raise LookupError("defines no function; its last one would be the agent")
        if name is not None and name not in callables:
            raise LookupError(f"defines no function {name}; it has {', '.join(callables)}")
        last = list(callables)[-1]
        self.name = name or last
        self.function: Function = callables[self.name]
        self.arity = arity(self.name, self.function, remarks)
        # What to add to a fault, where the author may have meant another function.
        self.hint = ""
        if name is None and len(callables) > 1 and "agent" not in last.lower():
            self.hint = f" (in {last}, the last callable in the file)"

        likeliest = name or rival(callables, last)
        if likeliest is not None and callables[likeliest] is not callables[last]:
            remarks.warn(
                "function",
                f"Kaggle calls {last}, the last callable in the file, and not {likeliest}. "
                f"To have it call {likeliest}, move that to the end of the file.",
            )
        remarks.note("called", f"The function that was called is {self.name}.")

    def __call__(self, observation: object, configuration: object) -> object:
        return self.function(*[observation, configuration][: self.arity])


def rival(callables: dict[str, Function], last: str) -> str | None:
    """The function that is named as an agent, if the last callable looks like a helper."""
    code = getattr(callables[last], "__code__", None)
    is_method_or_object = inspect.ismethod(callables[last]) or not (
        inspect.isroutine(callables[last]) or inspect.isclass(callables[last])
    )
    takes_observation = code and code.co_argcount == 2 and code.co_varnames[0].startswith("obs")
    if "agent" in last.lower() or is_method_or_object or takes_observation:
        return None
    functions = (name for name, value in reversed(callables.items()) if inspect.isfunction(value))
    return next((name for name in functions if "agent" in name.lower() or name == "act"), None)


def arity(name: str, function: Function, remarks: Remarks) -> int:
    """How many arguments to pass: as many as Kaggle does, unless the function needs others."""
    code = getattr(function, "__code__", None)
    on_kaggle = min(2, code.co_argcount) if code else 2
    if code and uses_varargs(function):
        wanted = next((count for count in (2, 1, 0) if takes(function, count, True)), 2)
        if wanted > on_kaggle:
            remarks.refuse(
                "arguments",
                f"{name} takes *args, as a decorator's wrapper does, and Kaggle passes nothing "
                "to *args. Define it with the two parameters (observation, configuration).",
            )
            return wanted
    if takes(function, on_kaggle, False):
        return on_kaggle
    wanted = next((count for count in (2, 1, 0) if takes(function, count, False)), on_kaggle)
    if wanted != on_kaggle:
        remarks.refuse(
            "arguments",
            f"{name} is a callable object or a method that takes {wanted} of the two arguments, "
            f"and Kaggle passes it {on_kaggle}. Have it take (observation, configuration).",
        )
    return wanted


def uses_varargs(function: Any) -> bool:
    """Whether the function has a parameter such as `*args`, and makes any use of it."""
    name = inspect.getargs(function.__code__).varargs
    operands = (instruction.argval for instruction in dis.get_instructions(function.__code__))
    return name is not None and any(name in (it if type(it) is tuple else [it]) for it in operands)


def takes(function: Function, count: int, follow_wrapped: bool) -> bool:
    try:
        inspect.signature(function, follow_wrapped=follow_wrapped).bind(*[None] * count)
    except (TypeError, ValueError):
        return False
    return True
