"""The versions of a study that undo and redo move through."""

from __future__ import annotations

from collections import deque

from ..core.study.study import Study

_STEPS = 100


class UndoStack:
    """`present` is the last complete version, which a drag may be ahead of."""

    def __init__(self, present: Study) -> None:
        self.present = present
        self.past: deque[Study] = deque(maxlen=_STEPS)
        self.future: list[Study] = []

    def push(self, study: Study) -> None:
        self.past.append(self.present)
        self.future.clear()
        self.present = study

    def undo(self) -> Study:
        self.future.append(self.present)
        self.present = self.past.pop()
        return self.present

    def redo(self) -> Study:
        self.past.append(self.present)
        self.present = self.future.pop()
        return self.present
