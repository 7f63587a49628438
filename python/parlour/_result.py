"""What an experiment gives."""

import html
import json
from typing import TYPE_CHECKING, Any

from parlour._tables import Tables
from parlour._wording import in_python_terms

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """The result of an experiment. It prints as the command line's table.

    Each key of the command line's `--format json` is an attribute, such as `games`, `players`,
    `warnings`, or a comparison's `verdict`. A notebook shows it as the report, with its charts.
    """

    def __init__(self, forms: tuple[str, str, str | None], tables: Tables) -> None:
        self._json, self._text, self._page = forms
        self._tables = tables
        vars(self).update(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return dict(json.loads(self._json))

    def frame(self, name: str = "summary") -> "pd.DataFrame":
        """One of the result's CSV files, such as `"games"` or `"ratings"`. It needs pandas."""
        return self._tables.frame(name, self.to_dict().get("games"))

    def __repr__(self) -> str:
        return in_python_terms(self._text).rstrip()

    def _repr_html_(self) -> str | None:
        # A frame keeps the page's styles and the notebook's apart.
        style = "width: 100%; height: 40em; border: 0"
        return (
            self._page and f'<iframe srcdoc="{html.escape(self._page)}" style="{style}"></iframe>'
        )

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
