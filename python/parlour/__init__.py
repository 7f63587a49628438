"""Rate any function or model at Connect 4 and Rack-O, and train it in fast environments.

>>> import parlour
>>> def leftmost(turn):
...     return turn.legal[0]
>>> parlour.compare("connect4", leftmost, "hard", seed=1).prefer
'hard'
"""

import importlib
from typing import TYPE_CHECKING

from parlour._native import VERSION as __version__

if TYPE_CHECKING:
    from parlour._benchmark import analyse, exploit, grade, rate
    from parlour._datasets import dataset, selfplay
    from parlour._experiments import compare, load, simulate, tournament
    from parlour._making import aec, make, make_vec
    from parlour._players import Kaggle, Player, Policy
    from parlour._result import Result
    from parlour._search import Search
    from parlour._solver import solve
    from parlour._turn import Turn

__all__ = [
    "Kaggle",
    "Player",
    "Policy",
    "Result",
    "Search",
    "Turn",
    "__version__",
    "aec",
    "analyse",
    "compare",
    "dataset",
    "exploit",
    "grade",
    "load",
    "make",
    "make_vec",
    "rate",
    "selfplay",
    "simulate",
    "solve",
    "tournament",
]

# Each is imported at first use, so that the `parlour` command does not wait for NumPy.
_MODULES = {
    "_turn": ["Turn"],
    "_players": ["Kaggle", "Player", "Policy"],
    "_search": ["Search"],
    "_datasets": ["dataset", "selfplay"],
    "_result": ["Result"],
    "_experiments": ["compare", "load", "simulate", "tournament"],
    "_benchmark": ["analyse", "exploit", "grade", "rate"],
    "_solver": ["solve"],
    "_making": ["aec", "make", "make_vec"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"parlour.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'parlour' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
