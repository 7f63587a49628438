"""What an experiment gives."""

import html
import json
from typing import TYPE_CHECKING, Any

from parlour import _checks
from parlour._tables import Tables, import_pandas
from parlour._wording import in_python_terms

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """The result of an experiment. It prints as the command line's table.

    Each key of the command line's `--format json` is an attribute, such as `games`, `players`,
    `warnings`, or a comparison's `verdict`. A notebook shows a run or a grading as its report.
    """

    def __init__(self, forms: tuple[str, str, str | None], tables: Tables | str) -> None:
        """For a result with no folder, `tables` is the JSON key of its main list of rows."""
        self._json, self._text, self._page = forms
        self._tables = tables
        vars(self).update(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return dict(json.loads(self._json))

    def frame(self, name: str | None = None) -> "pd.DataFrame":
        """One of the result's CSV files, such as `"games"` or `"ratings"`. It needs pandas.

        The results of `rate`, `exploit` and `analyse` have no files, and give their lists of rows.
        """
        keys = self.to_dict()
        if isinstance(self._tables, Tables):
            games = keys["games"] if "status" in keys else None
            return self._tables.frame(name or self._tables.default(), games)
        lists = [key for key, it in keys.items() if isinstance(it, list) and key != "warnings"]
        rows = keys[_checks.one_of("name", name or self._tables, lists)]
        frame: pd.DataFrame = import_pandas().DataFrame(rows)
        return frame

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
