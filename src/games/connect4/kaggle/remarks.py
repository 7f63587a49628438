"""Tells `parlour check` what it could not see from the agent's moves."""

from __future__ import annotations

import json


class Remarks:
    """Appends each remark once to a file, as a line of JSON. Without a file it does nothing."""

    def __init__(self, path: str | None) -> None:
        self.path = path
        self.topics: set[str] = set()

    @property
    def are_wanted(self) -> bool:
        return self.path is not None

    def note(self, topic: str, text: str) -> None:
        self.write(topic, text, is_warning=False)

    def warn(self, topic: str, text: str) -> None:
        self.write(topic, text, is_warning=True)

    def refuse(self, topic: str, why: str) -> None:
        self.warn(topic, f"Kaggle would refuse it: {why}")

    def write(self, topic: str, text: str, is_warning: bool) -> None:
        if self.path is None or topic in self.topics:
            return
        self.topics.add(topic)
        remark = {"topic": topic, "text": text, "is_warning": is_warning}
        with open(self.path, "a", encoding="utf-8", errors="replace") as file:
            print(json.dumps(remark, ensure_ascii=False), file=file)
