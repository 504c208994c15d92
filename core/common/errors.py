"""The two ways in which work ends early."""

from __future__ import annotations


class StudyError(ValueError):
    """A fault that the user can mend: a short cause, what to do about it, and optional details."""

    def __init__(self, cause: str, remedy: str, details: str = "") -> None:
        super().__init__(f"{cause} {remedy}\n{details}".strip())
        self.cause = cause
        self.remedy = remedy
        self.details = details


class Cancelled(Exception):  # noqa: N818
    """The user stopped the work."""
